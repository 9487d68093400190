"""Which itemset may follow which in a match. Every part of the search asks here."""

from typing import Literal

import numpy as np

from ...model.database import QDatabase
from ...model.limits import UNLIMITED
from ...native import Array, kernel
from ..state import MatchLimits


def longest_gap(db: QDatabase, first_within: Array) -> MatchLimits:
    """`first_within` has, for each itemset, the first of its sequence that is near enough.

    Here and below, a limit that cannot bind is left out, since it would only slow the search.
    """
    return MatchLimits() if np.array_equal(first_within, db.first_itemsets()) else MatchLimits(first_within)


def shortest_gap(first_too_near: Array) -> MatchLimits:
    """The itemsets from `first_too_near` on cannot precede each one."""
    itemsets = np.arange(len(first_too_near), dtype=np.int32)
    if (first_too_near >= itemsets).all():
        return MatchLimits()
    return MatchLimits(last_before=np.minimum(first_too_near, itemsets) - 1)


def longest_span(db: QDatabase, first_within: Array) -> MatchLimits:
    """As `longest_gap`, but from a match's first element to its last."""
    if not longest_gap(db, first_within).has_any:
        return MatchLimits()
    ends = np.searchsorted(first_within, np.arange(len(first_within)), "right") - 1
    return MatchLimits(window_end=ends.astype(np.int32))


def gap_reach(limits: MatchLimits, sequence_start: Array) -> tuple[Array, Array]:
    """`first_before` and `last_before` for every itemset, within its sequence."""
    firsts = (
        limits.first_before if len(limits.first_before) else np.repeat(sequence_start[:-1], np.diff(sequence_start))
    )
    return firsts, limits.last_before if len(limits.last_before) else np.arange(-1, len(firsts) - 1)


def mirrored(limits: MatchLimits) -> MatchLimits:
    """For the same database read backwards."""

    def inverse(by_itemset: Array, side: Literal["left", "right"]) -> Array:
        others = np.searchsorted(by_itemset, np.arange(len(by_itemset)), side) - (side == "right")
        return np.ascontiguousarray((len(by_itemset) - 1 - others)[::-1], np.int32)

    return MatchLimits(
        inverse(limits.first_before, "right"), inverse(limits.last_before, "left"), inverse(limits.window_end, "left")
    )


@kernel
def has_windows(limits: MatchLimits) -> bool:
    return len(limits.window_end) > 0


@kernel
def window_end(limits: MatchLimits, itemset: int) -> int:
    """No match that starts in this itemset can end later."""
    return limits.window_end[itemset] if has_windows(limits) else UNLIMITED


@kernel
def limits_gaps(limits: MatchLimits) -> bool:
    return len(limits.first_before) > 0 or len(limits.last_before) > 0


@kernel
def has_limits(limits: MatchLimits) -> bool:
    return limits_gaps(limits) or has_windows(limits)


@kernel
def first_before(limits: MatchLimits, itemset: int) -> int:
    """No element before one in this itemset can lie earlier."""
    return limits.first_before[itemset] if len(limits.first_before) > 0 else 0


@kernel
def last_before(limits: MatchLimits, itemset: int) -> int:
    """Nor later."""
    return limits.last_before[itemset] if len(limits.last_before) > 0 else itemset - 1


@kernel
def is_too_far(limits: MatchLimits, earlier: int, later: int) -> bool:
    """If so, it is too far from every later itemset as well."""
    return len(limits.first_before) > 0 and earlier < limits.first_before[later]


@kernel
def may_follow(limits: MatchLimits, earlier: int, later: int) -> bool:
    """Whether two consecutive elements of a match can lie in these itemsets of one sequence."""
    return first_before(limits, later) <= earlier <= last_before(limits, later)


@kernel
def first_after(limits: MatchLimits, itemset: int) -> int:
    """The first itemset that is not too near to follow this one."""
    low, high = itemset + 1, len(limits.last_before)
    while low < high:
        middle = (low + high) >> 1
        if limits.last_before[middle] < itemset:
            low = middle + 1
        else:
            high = middle
    return low


@kernel
def last_after(limits: MatchLimits, itemset: int) -> int:
    """The last itemset that is not too far to follow this one, or UNLIMITED."""
    if len(limits.first_before) == 0:
        return UNLIMITED
    last, stride = itemset, 1
    while stride > 0:  # galloping, since it is usually near
        if last + stride < len(limits.first_before) and limits.first_before[last + stride] <= itemset:
            last, stride = last + stride, 2 * stride
        else:
            stride >>= 1
    return last
