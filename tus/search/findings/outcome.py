"""`outcome`: which patterns come before it more often than sequences of their sizes would have it."""

from typing import Any

import numpy as np

from ...model.columns import EXPECTED_CASES, EXPECTED_RATE, EXTRA_CASES, RATE, Column, Exact
from ...model.database import QDatabase
from ...model.findings import Wording
from ...model.outcomes import Outcomes
from ...native import Array
from ..constraints import Constraints
from ..core.problem import Question
from ..measures.support import FirstMatches
from ..state import Search
from ..structures.buffers import fixed
from .finding import Finding, Tests, denominator_for, with_index
from .outcome_test import CELL, COUNT, Outcome
from .significance import least_evidence, most_evidence, spread_in_cell


class BeforeOutcome(Finding):
    words = Wording(
        "come before the most extra cases of {outcome}",
        "come before at least {number} extra cases of {outcome}",
        "{rate} of those have {outcome}, where {expected_rate} would be expected: {excess} extra cases",
    )
    sound = ("rare_items", "lengths", "outcome_bitmaps")

    def __init__(self, outcomes: Outcomes, tests: Tests) -> None:
        super().__init__(outcomes.before, tests, {"outcome": outcomes.stored})
        sizes = np.diff(self.db.sequence_start)
        left = np.flatnonzero(sizes)
        cells = _cells_by_size(sizes[left])
        order = np.lexsort((~outcomes.has_outcome[left], cells))
        self._sorted, self._cell_of = self.db.taking(left[order]), cells[order].astype(np.int32)
        self._cells = _cells(self._cell_of, outcomes.has_outcome[left[order]])
        self.items = int(np.count_nonzero(np.bincount(self.db.entries["item"])))

    def _whole(self, db: QDatabase) -> tuple[int, int]:
        return int(self._cells["cases"].sum()), 0

    def question_of(self, constraints: Constraints) -> Question:
        question, data, sizes = with_index(constraints.question_of(self._sorted), self._sorted)
        cells, denominator = self._cells, denominator_for(len(self._sorted))
        evidence = least_evidence(self.items, self.tests.alpha, sizes.longest)
        self.has_too_few_sequences = bool(cells["cases"] @ cells["most_evidence"] < evidence[1])
        feature = Outcome(
            Search(data, question.limits, keeps_latest=True),
            cells,
            self._cell_of,
            denominator,
            evidence,
            self.tests.productive and self.tests.alpha < 1,
            holds=fixed(np.int64, len(self._sorted)),
            in_cells=fixed(COUNT, 2 * len(cells)),
        )
        features: tuple[Any, ...] = (feature,) if question.limits.has_any else (feature, FirstMatches())
        return question._replace(
            scoring=self._scoring(Exact(0, denominator), features, len(self._sorted) * denominator)
        )

    def _columns(self, verdicts: Array, format: Exact) -> list[Column]:
        holders = np.where(verdicts["support"] > 0, verdicts["support"], np.nan)
        return [
            RATE.holding(verdicts["occasions"] / holders),
            EXPECTED_RATE.holding(verdicts["baseline"] / format.denominator / holders),
            EXPECTED_CASES.holding(verdicts["baseline"], format),
            EXTRA_CASES.holding(verdicts["score"], format),
        ]


def _cells_by_size(sizes: Array) -> Array:
    """Going up, a cell takes one size after another until it holds the square root of the count of all."""
    _, kinds, counts = np.unique(sizes, return_inverse=True, return_counts=True)
    cell_of_kind, cell, held = [], 0, 0
    for count in counts.tolist():
        cell_of_kind.append(cell)
        held += count
        if held * held >= len(sizes):
            cell, held = cell + 1, 0
    return np.array(cell_of_kind, np.int64)[kinds]


def _cells(cell_of: Array, has_outcome: Array) -> Array:
    cells = np.zeros(len(sizes := np.bincount(cell_of)), CELL)
    cells["size"], cells["first"], cells["cases"] = sizes, np.cumsum(sizes) - sizes, np.bincount(cell_of, has_outcome)
    cells["rate"] = cells["cases"] / sizes
    cells["spread"] = list(map(spread_in_cell, sizes.tolist(), cells["cases"].tolist(), strict=True))
    cells["most_evidence"] = [(1 - rate) * most_evidence(rate) for rate in cells["rate"].tolist()]
    return cells
