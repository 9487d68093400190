"""What one sequence adds to each bound on a pattern's descendants. A bound is the sum over the sequences.

    SWU  the sequence's whole utility
    SPU  the utility of the match at the pivot, plus the remaining utility after the pivot (Definition 5)
    PEU  the most, over all matches, of the match's utility plus the remaining utility after it

SPU is no upper bound, since a later match can be better, so it only orders children. SRU is in `paper/sru`.
"""

from typing import NamedTuple

from numpy import int64

from ...model.limits import UNLIMITED
from ...native import Array, Struct, kernel
from ..matching.limits import has_windows, is_too_far
from ..matching.markers import NONE
from ..state import MatchLimits, Search, after_pivot
from ..structures.buffers import per_position
from ..structures.heap import PAIR, push, replace_least
from ..structures.indexed_database import IndexedDatabase
from ..tuning import SHORT_WINDOW, WINDOW_SLACK


class Remaining(NamedTuple):
    utility: Array = per_position(int64)
    largest: Array = per_position(PAIR)  # a heap


@kernel
def swu(data: IndexedDatabase, sequence: int) -> int:
    return data.sequence_utility[sequence]


@kernel
def spu(utility_at_pivot: int, remaining: int) -> int:
    return utility_at_pivot + remaining


@kernel
def peu(utility: int, remaining: int) -> int:
    """For one match. A descendant may always leave the sequence out, and earn nothing there."""
    return max(utility + remaining, 0)


@kernel
def sum_backwards(sums: Array, base: int, entries: Array, begin: int, end: int) -> None:
    """Set `sums[i - base]` to the positive utility of the entries from `i` to `end`."""
    total = 0
    for index in range(end - 1, begin - 1, -1):
        total += max(entries[index].utility, 0)
        sums[index - base] = total


@kernel
def find_remaining(remaining: Remaining, search: Search, entries: Array, row: Struct, room: int) -> None:
    """Set `remaining.utility[i]` to the most that `room` entries can add to a match, from the row's i-th on."""
    begin, end = after_pivot(search, row), int(row.end)
    remaining.utility[end - begin] = 0
    if has_windows(search.limits) and search.markers[row.first].last != UNLIMITED:
        _find_in_windows(remaining, search, entries, row, room)
    elif room >= end - begin and len(search.limits.first_before) == 0:
        sum_backwards(remaining.utility, begin, entries, begin, end)
    else:
        _sum_largest(remaining, search.limits, entries, begin, (begin, end), end, room)


@kernel
def _sum_largest(
    remaining: Remaining, limits: MatchLimits, entries: Array, base: int, part: tuple[int, int], end: int, room: int
) -> None:
    """For the entries in `part`, from those up to `end`."""
    largest, (first, stop), total, size = remaining.largest, part, 0, 0
    for index in range(end - 1, first - 1, -1):
        if index + 1 < end and is_too_far(limits, entries[index].itemset, entries[index + 1].itemset):
            total = size = 0  # no match crosses this hole
        utility = max(entries[index].utility, 0)
        if room >= end - first:
            total += utility
        elif size < room:
            size = push(largest, size, utility, 0)
            total += utility
        elif size > 0 and utility > largest[0].key:
            total += utility - largest[0].key
            replace_least(largest, size, utility, 0)
        if index < stop:
            remaining.utility[index - base] = total


@kernel
def _find_in_windows(remaining: Remaining, search: Search, entries: Array, row: Struct, room: int) -> None:
    """Markers whose windows end close together share the last one's end, which keeps the work linear."""
    markers, begin = search.markers, after_pivot(search, row)
    first = end = begin
    limit = NONE  # the markers of one part reach no further than this entry
    for index in range(row.first, row.stop):
        marker, shared_end = markers[index], end
        while end < row.end and entries[end].itemset <= marker.last:
            end += 1
        end = max(end, marker.next)
        if end > limit and marker.next > first:
            _sum_part(remaining, search, entries, begin, (first, marker.next), shared_end, room)
            first, limit = int(marker.next), NONE
        if limit == NONE:
            limit = end + max(end - marker.next - SHORT_WINDOW, 0) // WINDOW_SLACK
    _sum_part(remaining, search, entries, begin, (first, int(row.end)), end, room)


@kernel
def _sum_part(
    remaining: Remaining, search: Search, entries: Array, base: int, part: tuple[int, int], end: int, room: int
) -> None:
    for index in range(end, part[1]):
        remaining.utility[index - base] = 0
    search.state[0].records += end - part[0]
    _sum_largest(remaining, search.limits, entries, base, part, end, room)
