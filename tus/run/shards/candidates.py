"""What the shards' lists show of each pattern that any of them has: part of its sums, and a bound on the rest."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from ...model.columns import Averages, Scale
from ...model.extensions import PatternArray
from ...native import HUGE, Array
from ...search.measures.average import check_average, least_utility, score_of
from .tasks import ShardList


def amounts_of(format: Scale, scores: Any, lengths: Array) -> Array:
    """The least sums that have these scores. Only an average is not its own sum."""
    if not isinstance(format, Averages):
        return np.broadcast_to(scores, lengths.shape)
    return np.frompyfunc(least_utility, 3, 1)(format.denominator, scores, lengths)


def scores_of(format: Scale, amounts: Array, lengths: Array) -> Array:
    if not isinstance(format, Averages):
        return amounts
    return np.array(np.frompyfunc(score_of, 3, 1)(format.denominator, amounts, lengths), np.int64)


def check_scores(format: Scale, amounts: Array, lengths: Array) -> None:
    if isinstance(format, Averages):
        check_average(format, (int((amounts // lengths).max(initial=0)) + 1) * format.denominator)


class Candidates:
    def __init__(
        self, lists: list[ShardList], highest: list[int], format: Scale, others: Iterable[ShardList] = ()
    ) -> None:
        """`highest` has, for each shard, a sum that no pattern exceeds there. `others` only name more patterns."""
        numbers: dict[bytes, int] = {}
        self.known = [  # by shard: the patterns whose figures there are in the sums
            np.array([numbers.setdefault(each.tobytes(), len(numbers)) for each in listed.patterns], np.int64)
            for listed in lists
        ]
        for each in (pattern for listed in others for pattern in listed.patterns):
            numbers.setdefault(each.tobytes(), len(numbers))
        self.patterns = PatternArray.of([np.frombuffer(spelling, np.int32) for spelling in numbers])
        self.amounts, self.supports = np.zeros((2, len(numbers)), np.int64)
        lengths, length_of = np.unique(self.patterns.lengths, return_inverse=True)
        unknown, all_caps = np.zeros(len(numbers), np.int64), np.zeros(len(lengths), np.int64)
        self.missing_bound = 0  # on the score of a pattern that no shard has listed
        for listed, known, most in zip(lists, self.known, highest, strict=True):
            self.amounts[known] += amounts_of(format, listed.scores, listed.patterns.lengths).astype(np.int64)
            self.supports[known] += listed.supports
            cap = min(most * format.denominator, HUGE if listed.cap is None else listed.cap)
            caps = np.minimum(amounts_of(format, cap + 1, lengths) - 1, most).astype(np.int64)
            unknown[known] -= caps[length_of[known]]
            all_caps += caps
            self.missing_bound += cap + (format.denominator > 1 and cap > 0)  # an average was rounded down
        self.bounds = scores_of(format, self.amounts + (unknown + all_caps[length_of]), self.patterns.lengths)
