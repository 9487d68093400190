"""Markers: where a match of the prefix can end, and the best utility that ends there."""

from ...native import Array, Struct, kernel
from ..state import MatchLimits
from .limits import first_before, is_too_far, last_before

NONE = -1


@kernel
def set_marker(marker: Struct, utility: int, itemset: int, link: int, next_entry: int) -> None:
    marker.utility, marker.itemset, marker.link, marker.next = utility, itemset, link, next_entry


@kernel
def _best_from(markers: Array, first: int, stop: int, earliest: int) -> int:
    """The best of these markers that lies in this itemset or later."""
    best = NONE
    while stop > first and markers[stop - 1].itemset >= earliest:
        stop -= 1
        if best == NONE or markers[stop].utility >= markers[best].utility:
            best = stop
    return best


@kernel
def best_before(
    markers: Array, first: int, stop: int, cursor: int, best: int, itemset: int, limits: MatchLimits
) -> tuple[int, int]:
    """Move the cursor past the markers that are early enough, keeping the best that an item here may follow."""
    last = last_before(limits, itemset)
    while cursor < stop and markers[cursor].itemset <= last:
        if best == NONE or markers[cursor].utility > markers[best].utility:
            best = cursor
        cursor += 1
    if best != NONE and is_too_far(limits, markers[best].itemset, itemset):
        best = _best_from(markers, first, cursor, first_before(limits, itemset))
    return cursor, best


@kernel
def best_utility(markers: Array, first: int, stop: int) -> int:
    utility = markers[first].utility
    for index in range(first + 1, stop):
        utility = max(utility, markers[index].utility)
    return utility
