"""The test of one figure of each sequence, in the data against a baseline: paired, or as two groups."""

import math
from typing import NamedTuple

import numpy as np
from numpy import float64, int64

from ...model.limits import UNLIMITED
from ...native import Array, Struct, kernel, struct
from .significance import ROUNDING

# Sums over the sequences, for one pattern.
SUMS = struct(
    occasions=int64,
    total=int64,
    support=int64,
    their_occasions=int64,  # in the baseline, as for the next two
    their_total=int64,
    their_support=int64,
    bound=int64,  # the utility of the data's sequences that hold it
    squares=float64,  # paired: of the differences; otherwise of the holders' figures less `origin`
    origin=float64,  # the first holder's figure. Measuring from there keeps like figures from cancelling
    centred=float64,  # the sum of the holders' figures less `origin`
    holders=int64,  # the sequences on both sides that have added to these
)


class Sides(NamedTuple):
    """The data and the baseline."""

    is_paired: int
    tests_occasions: int  # and not totals
    ours: int  # how many sequences the data has
    theirs: int  # and the baseline
    own_factor: int  # with which the data's figures are in the unit of the excess
    their_factor: int  # likewise; two groups so come to one size
    constants: Array  # of the inequality: the factor of the variance, and the logarithm of the factor of q


def constants_of(is_paired: bool, ours: int, theirs: int) -> Array:
    if is_paired or ours == 0:
        return np.array([1.0, 0.0])  # Hoeffding's inequality
    share = ours / (ours + theirs)  # that of Kearns and Saul
    variance = 1 / 4 if ours == theirs else (1 - 2 * share) / (2 * math.log(theirs / ours))
    return np.array([variance, math.log(8 * ours * theirs / (ours + theirs)) / 2])


def least_supports(sides: Sides, least_evidence: Array, counts_both: bool) -> Array:
    """An excess is clearest if the data's holders all have the same figure, and the baseline has none.

    Losses in the baseline add to it too, and then the holders on both sides count.
    """
    least = (2 * sides.constants[0] * (least_evidence + sides.constants[1])).clip(0)
    if not sides.is_paired:
        everyone = sides.ours + sides.theirs
        weight = (max(sides.ours, sides.theirs) if counts_both else sides.theirs) / everyone
        least = least / (weight**2 + least / everyone)
    return np.ceil(least * ROUNDING).clip(1, UNLIMITED).astype(np.int64)


@kernel
def add_sequence(
    sums: Struct, sides: Sides, occasions: int, total: int, their_occasions: int, their_total: int
) -> None:
    """What the pattern has in the data's and the baseline's sequences of one number."""
    sums.occasions += occasions
    sums.total += total
    sums.support += occasions > 0
    sums.their_occasions += their_occasions
    sums.their_total += their_total
    sums.their_support += their_occasions > 0
    own = (occasions if sides.tests_occasions else total) * sides.own_factor
    other = (their_occasions if sides.tests_occasions else their_total) * sides.their_factor
    if sides.is_paired:
        sums.squares += float(own - other) * float(own - other)
        return
    # The excess scales each side by the other's size, and these factors undo that.
    if own != 0:
        _add_holder(sums, float(own) * sides.ours)
    if other != 0:
        _add_holder(sums, float(other) * sides.theirs)


@kernel
def _add_holder(sums: Struct, figure: float) -> None:
    sums.origin = figure if sums.holders == 0 else sums.origin
    sums.holders += 1
    sums.centred += figure - sums.origin
    sums.squares += (figure - sums.origin) * (figure - sums.origin)


@kernel
def clear_sums(sums: Struct) -> None:
    sums.occasions = sums.total = sums.support = sums.bound = sums.holders = 0
    sums.their_occasions = sums.their_total = sums.their_support = 0
    sums.squares = sums.origin = sums.centred = 0.0


@kernel
def tested(sums: Struct, sides: Sides) -> tuple[int, int]:
    """The data's figure and the baseline's, whose ratio is the lift."""
    if sides.tests_occasions:
        return sums.occasions, sums.their_occasions
    return sums.total * sides.own_factor, sums.their_total * sides.their_factor


@kernel
def evidence_from(sides: Sides, difference: float, squares: float, total: float) -> float:
    """From the sum of squares and, for two groups, the sum, both over all sequences."""
    if difference <= 0:
        return 0.0
    if not sides.is_paired:
        everyone = sides.ours + sides.theirs
        difference, squares = difference * sides.ours * sides.theirs / everyone, squares - total * total / everyone
    if squares <= 0:  # only in a filter, which has allowed for rounding
        return math.inf
    return difference * difference / (2 * sides.constants[0] * squares) - sides.constants[1]


@kernel
def evidence_of(sums: Struct, sides: Sides) -> float:
    own, other = tested(sums, sides)
    others = float(sides.ours + sides.theirs - sums.holders)  # each lies `origin` below the origin
    squares, total = sums.squares + others * sums.origin * sums.origin, sums.centred - others * sums.origin
    return evidence_from(sides, float(own - other), squares, total)
