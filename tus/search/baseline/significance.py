"""The test of `alpha`: how likely it is that chance gives any pattern an excess so clear.

A pattern's statistic bounds its own chance. Its p-value allows for the (2N)^l patterns of its l
items, and gives each length the share 1 / (l (l + 1)) of alpha. docs/findings.md has the formulas.
"""

import math
import sys
from typing import NamedTuple

import numpy as np
from numpy import float64, int64

from ...model.limits import UNLIMITED
from ...native import Array, Struct, kernel, struct

# Sums over the sequences, for one pattern.
SUMS = struct(
    utility=int64,
    baseline=int64,
    squares=float64,  # paired: of the differences; otherwise of the holders' utilities less `origin`
    origin=float64,  # the first holder's utility. Measuring from there keeps like utilities from cancelling
    total=float64,  # of the holders' utilities less `origin`
    holders=int64,  # the sequences on both sides that have added to these
)


class Sides(NamedTuple):
    """The data and the baseline."""

    is_paired: int
    ours: int  # how many sequences the data has
    theirs: int  # and the baseline


@kernel
def add_sequence(sums: Struct, sides: Sides, utility: int, baseline: int) -> None:
    """What the pattern earns in the data's and the baseline's sequences of one number, as scaled for the excess."""
    sums.utility += utility
    sums.baseline += baseline
    if sides.is_paired:
        difference = float(utility - baseline)
        sums.squares += difference * difference
        sums.holders += 1
        return
    # The excess scales each side by the other's size, and these factors undo that.
    if utility != 0:
        _add_holder(sums, float(utility) * sides.ours)
    if baseline != 0:
        _add_holder(sums, float(baseline) * sides.theirs)


@kernel
def _add_holder(sums: Struct, utility: float) -> None:
    sums.origin = utility if sums.holders == 0 else sums.origin
    sums.holders += 1
    sums.total += utility - sums.origin
    sums.squares += (utility - sums.origin) * (utility - sums.origin)


@kernel
def deviation(sides: Sides, excess: float) -> float:
    return excess if sides.is_paired else excess * sides.ours * sides.theirs / (sides.ours + sides.theirs)


@kernel
def variation(sides: Sides, squares: float, total: float) -> float:
    """From the sum of squares and, for two groups, the sum, both over all sequences."""
    return squares if sides.is_paired else squares - total * total / (sides.ours + sides.theirs)


@kernel
def statistic_of(sums: Struct, sides: Sides) -> float:
    """For a pattern that has an excess."""
    others = float(sides.ours + sides.theirs - sums.holders)  # each lies `origin` below the origin
    squares, total = sums.squares + others * sums.origin * sums.origin, sums.total - others * sums.origin
    away = deviation(sides, float(sums.utility - sums.baseline))
    return away * away / variation(sides, squares, total)


@kernel
def clear_sums(sums: Struct) -> None:
    sums.utility = sums.baseline = sums.holders = 0
    sums.squares = sums.origin = sums.total = 0.0


class Significance:
    def __init__(self, sides: Sides, items: int, alpha: float) -> None:
        self._sides, self._items, self._alpha = sides, max(items, 1), alpha
        _, ours, theirs = sides
        self._log_factor, self._variance = 0.0, 1.0  # Hoeffding's inequality
        if not sides.is_paired and ours > 0:  # that of Kearns and Saul
            share = ours / (ours + theirs)
            self._log_factor = math.log(8 * ours * theirs / (ours + theirs)) / 2
            self._variance = 1 / 4 if ours == theirs else (1 - 2 * share) / (2 * math.log(theirs / ours))

    def _log_tries(self, lengths: Array) -> Array:
        lengths = np.maximum(lengths, 1).astype(float)
        return self._log_factor + np.log(lengths * (lengths + 1)) + lengths * math.log(2 * self._items)

    def p_values(self, statistics: Array, lengths: Array) -> Array:
        logs = self._log_tries(lengths) - statistics / (2 * self._variance)
        return np.exp(logs.clip(math.log(sys.float_info.min), 0))  # never 0, which would claim certainty

    def least_statistics(self, lengths: Array) -> Array:
        if self._alpha == 1:
            return np.zeros(len(lengths))
        return 2 * self._variance * (self._log_tries(lengths) - math.log(self._alpha))

    def least_supports(self, lengths: Array) -> Array:
        """An excess is clearest if the data's holders all earn the same, and the baseline has none."""
        least = self.least_statistics(lengths)
        if not self._sides.is_paired:
            everyone = self._sides.ours + self._sides.theirs
            least = least / ((self._sides.theirs / everyone) ** 2 + least / everyone)
        return np.ceil(least * (1 - 1e-9)).clip(1, UNLIMITED).astype(np.int64)
