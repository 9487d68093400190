"""Markers: where a match of the prefix can end, and the best utility that ends there."""

from numpy import int32, int64

from ...native import Array, Record, kernel, record

NONE = -1
# `next` is the entry after the match, and `link` the match's marker for the previous element.
MARKER = record(utility=int64, peu=int64, itemset=int32, link=int32, next=int32)


@kernel
def set_marker(marker: Record, utility: int, itemset: int, link: int, next_entry: int) -> None:
    marker.utility, marker.itemset, marker.link, marker.next = utility, itemset, link, next_entry


@kernel
def is_too_far(earliest: Array, earlier: int, later: int) -> bool:
    """Whether the gap between two itemsets is past the limit. See `Rules`."""
    return len(earliest) > 0 and earlier < earliest[later]


@kernel
def best_within(markers: Array, first: int, stop: int, earliest: int) -> int:
    """The best of these markers that lies in this itemset or later."""
    best = NONE
    while stop > first and markers[stop - 1].itemset >= earliest:
        stop -= 1
        if best == NONE or markers[stop].utility >= markers[best].utility:
            best = stop
    return best


@kernel
def best_before(
    markers: Array, first: int, stop: int, cursor: int, best: int, itemset: int, earliest: Array
) -> tuple[int, int]:
    """Move the cursor up to `itemset`, keeping the best marker that an item there can follow."""
    while cursor < stop and markers[cursor].itemset < itemset:
        if best == NONE or markers[cursor].utility > markers[best].utility:
            best = cursor
        cursor += 1
    if best != NONE and is_too_far(earliest, markers[best].itemset, itemset):
        best = best_within(markers, first, cursor, earliest[itemset])
    return cursor, best


@kernel
def best_utility(markers: Array, first: int, stop: int) -> int:
    utility = markers[first].utility
    for index in range(first + 1, stop):
        utility = max(utility, markers[index].utility)
    return utility
