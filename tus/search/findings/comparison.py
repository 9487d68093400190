"""`against` other data, which tests each sequence's total, or against "order", which tests its occasions."""

import math
import warnings
from typing import Any

import numpy as np

from ...model.baselines import ORDER
from ...model.columns import Exact
from ...model.database import QDatabase
from ...model.durations import kind_of_times
from ...model.errors import InputError
from ...model.extensions import NO_ITEM
from ...model.findings import Wording
from ...model.limits import MAX_TOTAL_UTILITY, UNLIMITED
from ...model.ranking import facts_of
from ...model.shuffling import shuffled
from ...model.subsets import named_apart, refuse_other_case
from ..constraints import Constraints
from ..core.problem import Question
from ..state import Search
from ..structures.indexed_database import indexed
from .alignment import are_paired, check_spans, in_codes_of, in_order_of
from .compared import Compared, Side
from .finding import EXCESS_IN_WORDS, Finding, Tests, absolute_total, denominator_for, with_index
from .significance import least_evidence
from .two_samples import Sides, constants_of, least_supports


def aligned(db: QDatabase, other: QDatabase, paired: bool | None) -> tuple[QDatabase, bool]:
    """The baseline, checked and with its sequences in the data's order if the two are paired; and whether they are."""
    if not len(other):
        raise InputError("against: the baseline has no sequences")
    refuse_other_case(db.items, db, other, "the baseline")
    if not are_paired(db, other, paired):
        return other, False
    check_spans(db, other)
    return in_order_of(db, other), True


class Comparison(Finding):
    words = Wording(
        "account for the most {amount} beyond {comparison}",
        "account for at least {worth} beyond {comparison}",
        EXCESS_IN_WORDS,
    )
    sound = ("rare_items", "lengths", "dense_scoring")

    def __init__(self, db: QDatabase, tests: Tests, against: Any, seed: Any, paired: bool | None) -> None:
        self._tests_occasions = not isinstance(against, QDatabase)
        if self._tests_occasions:
            settings: dict[str, Any] = {"against": ORDER, "seed": 0 if seed is None else seed}
            self._other, self._is_paired = shuffled(db, ORDER, settings["seed"]), paired is not False
            super().__init__(db, tests, settings | ({} if self._is_paired else {"paired": False}))
            return
        self._other, self._is_paired = aligned(db, against, paired)
        super().__init__(db, tests, {"against": facts_of(named_apart(against, db)), "paired": self._is_paired})
        self.items += int(np.count_nonzero(db.codes_of(against.items) == NO_ITEM))

    def _sides(self) -> Sides:
        db, other = self.db, self._other
        own, theirs = 10**other.decimals, 10**db.decimals
        if not self._is_paired:
            own, theirs = own * len(other), theirs * max(len(db), 1)
        own, theirs = own // math.gcd(own, theirs), theirs // math.gcd(own, theirs)
        if max(absolute_total(db) * own, absolute_total(other) * theirs) >= MAX_TOTAL_UTILITY // 2:
            raise InputError(
                f"against counts in parts of {own:,} of the finest decimal place, to compare two sizes exactly, "
                "and these utilities would then overflow: round them, for instance to cents"
            )
        constants = constants_of(self._is_paired, len(db), len(other))
        return Sides(self._is_paired, self._tests_occasions, len(db), len(other), own, theirs, constants)

    def question_of(self, constraints: Constraints) -> Question:
        db, other, sides = self.db, self._other, self._sides()
        baseline = in_codes_of(db, other)
        _check(db, baseline, constraints)
        question, data, sizes = with_index(constraints.question_of(db), db)
        own_whole, their_whole, their_losses, denominator = 0, 0, 0, denominator_for(absolute_total(db))
        if not self._tests_occasions:
            utilities, denominator = other.entries["utility"], sides.own_factor
            own_whole = int(db.entries["utility"].sum()) * sides.own_factor
            their_whole, their_losses = (
                int(each.sum()) * sides.their_factor for each in (utilities, -utilities.clip(max=0))
            )
            self.whole_lift = own_whole / their_whole if own_whole >= 0 < their_whole else None
        evidence = least_evidence(self.items, self.tests.alpha, sizes.longest)
        supports = least_supports(sides, evidence, counts_both=their_losses > 0)
        least = int(supports[min(question.cutoffs.min_length, sizes.longest)])
        self.has_too_few_sequences = self.tests.alpha < 1 and least > len(db) + (len(other) if their_losses else 0)
        question = question.limited(min_support=1 if their_losses else least)
        if np.array_equal(other.entries[:100], db.entries[:100]) and other.checksum == db.checksum:
            question = question.limited(min_support=UNLIMITED)  # with no excess anywhere, no threshold would rise
        searches = (data, question.limits), (indexed(baseline)[0], constraints.limits_in(other))
        feature = Compared(
            Side(Search(*searches[0], keeps_latest=True)),
            Side(Search(*searches[1], keeps_latest=True)),
            sides,
            denominator,
            their_losses,
            evidence,
            supports,
            self.tests.productive,
            own_whole,
            their_whole,
        )
        highest = int(data.sequence_utility.sum()) * denominator + their_losses
        return question._replace(scoring=self._scoring(Exact(db.decimals, denominator), (feature,), highest))


def _check(db: QDatabase, baseline: QDatabase, constraints: Constraints) -> None:
    if len(db.entries) and not len(baseline.entries):
        warnings.warn("against: the baseline has none of the items", stacklevel=4)
    if constraints.durations and kind_of_times(db.times) != kind_of_times(baseline.times):
        raise InputError(
            f"against cannot go with {constraints.durations[0]} unless both databases have times of one kind"
        )
