"""`against` "baskets" or "items": which items are in one basket more often than chance would put them there."""

import numpy as np

from ...model.baselines import ITEMS
from ...model.columns import Exact
from ...model.database import QDatabase
from ...model.errors import InputError
from ...model.findings import Wording
from ...model.limits import UNLIMITED
from ...native import Array
from ..constraints import Constraints
from ..constraints.min_confidence import Confidence
from ..core.problem import Question
from .basket_cells import cells_of
from .basket_test import test_of
from .basket_walk import BasketWalk
from .finding import EXCESS_IN_WORDS, Finding, Tests, absolute_total, denominator_for, with_index
from .significance import ROUNDING, least_evidence, most_evidence


def occasions_needed(evidence: Array, largest_cell: int) -> Array:
    return np.ceil(evidence / most_evidence(1 / max(largest_cell, 2)) * ROUNDING).clip(1, UNLIMITED).astype(np.int64)


class Together(Finding):
    words = Wording(
        "of items in one step account for the most {amount} beyond {comparison}",
        "of items in one step account for at least {worth} beyond {comparison}",
        EXCESS_IN_WORDS,
    )
    sound = ("lengths",)

    def __init__(self, db: QDatabase, tests: Tests, against: str) -> None:
        super().__init__(db, tests, {"against": against})
        self._against = against

    def question_of(self, constraints: Constraints) -> Question:
        db, values = self.db, constraints.values
        if values.get("min_itemsets", 1) > 1 or values.get("max_length") == 1:
            keyword = "max_length=1" if values.get("max_length") == 1 else "min_itemsets"
            raise InputError(
                f"against {self._against} lists single elements of two items or more, and cannot go with {keyword}. "
                "For what follows what, give against order"
            )
        # The confidence is that of a basket rule here, which the test works out.
        question = Constraints(values | {"min_confidence": None}).question_of(db).limited(min_length=2)
        question, data, sizes = with_index(question, db)
        cells, denominator = cells_of(data, is_pooled=self._against == ITEMS), denominator_for(absolute_total(db))
        largest_basket = int(np.diff(db.itemset_start).max(initial=0))
        evidence = least_evidence(self.items, self.tests.alpha, sizes.longest)
        least_occasions = occasions_needed(evidence, int(cells.cells["size"].max(initial=0)))
        least_occasions[largest_basket + 1 :] = UNLIMITED
        self.has_too_few_sequences = largest_basket > 1 and least_occasions[2] > len(db.itemset_start) - 1
        confidence = Confidence.of(values.get("min_confidence", 0))
        is_allowed = np.ones(len(db.items), np.uint8)
        is_allowed[list(question.excluded)] = False
        feature = BasketWalk(
            test_of(cells, denominator, evidence, self.tests.productive, confidence),
            least_occasions,
            is_allowed,
            np.array(sorted(question.required), np.int64),
        )
        highest = int(data.sequence_utility.sum()) * denominator
        return question._replace(scoring=self._scoring(Exact(db.decimals, denominator), (feature,), highest))
