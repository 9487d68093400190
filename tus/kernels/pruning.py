"""Drops the markers and rows that no descendant in the answer can need."""

from ..native import Array, Record, kernel
from .layout import HUGE, UNLIMITED, Search, entries_of, new_stamps


@kernel
def _can_qualify(search: Search, entries: Array, begin: int, end: int, length: int) -> bool:
    """Whether these entries can bring the prefix to `min_length` and to every required item."""
    required, stamps = search.rules.required, search.scratch.stamps
    if length + end - begin < search.rules.min_length:
        return False
    if len(required) == 0:
        return True
    stamp = new_stamps(search.state, 1)
    for index in range(length):
        stamps[search.scratch.path[index] >> 1] = stamp
    for index in range(begin, end):
        stamps[entries[index].item] = stamp
    found = 0
    for index in range(len(required)):
        found += stamps[required[index]] == stamp
    return found == len(required)


@kernel
def prune_markers(search: Search, frame: Record, slack: int) -> int:
    """Return how many markers were dropped. `slack` is how far the node's bound is above the cut.

    A marker goes if nothing follows it. With `trim` it also goes if using it wastes more than the slack,
    or if an earlier one is as good and no item can join its itemset.
    """
    entries, markers, rows = entries_of(search, frame), search.stacks.markers, search.stacks.rows
    trim = search.rules.trim
    earlier_serves = trim and search.rules.max_gap == UNLIMITED
    kept_rows, dropped = frame.first_row, 0
    for row_index in range(frame.first_row, frame.row_stop):
        row = rows[row_index]
        kept, best = int(row.first), 0
        for index in range(row.first, row.stop):
            marker = markers[index]
            if marker.next == row.end:
                break
            if trim and slack != HUGE and row.bound - marker.reach > slack:
                continue
            if kept == row.first or marker.utility > best:
                best = marker.utility
            elif earlier_serves and entries[marker.next].itemset != marker.itemset:
                continue
            markers[kept] = marker
            kept += 1
        if kept > row.first and not _can_qualify(search, entries, markers[row.first].next, row.end, frame.length):
            kept = row.first
        dropped += row.stop - kept
        row.stop = kept
        if kept > row.first:
            rows[kept_rows] = row
            kept_rows += 1
    frame.row_stop = kept_rows
    return dropped
