"""What one sequence adds to each bound on a pattern's descendants. A bound is the sum over the sequences.

    SWU  the sequence's whole utility
    SPU  the utility of the match at the pivot, plus the remaining utility after the pivot (Definition 5)
    PEU  the most, over all matches, of the match's utility plus the remaining utility after it

SPU is no upper bound, since a later match can be better, so it only orders children. SRU is in `paper/sru`.
"""

from typing import NamedTuple

from numpy import int64

from ...native import Array, kernel
from ..matching.limits import is_too_far
from ..state import MatchLimits
from ..structures.buffers import per_position
from ..structures.heap import PAIR, push, replace_least
from ..structures.indexed_database import IndexedDatabase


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
def find_remaining(remaining: Remaining, entries: Array, begin: int, end: int, room: int, limits: MatchLimits) -> None:
    """Set `remaining.utility[i]` to the most that `room` of the entries from `begin + i` on can add to a match."""
    sums, largest = remaining.utility, remaining.largest
    sums[end - begin] = total = size = 0
    if room >= end - begin and len(limits.first_before) == 0:
        sum_backwards(sums, begin, entries, begin, end)
        return
    for index in range(end - 1, begin - 1, -1):
        if index + 1 < end and is_too_far(limits, entries[index].itemset, entries[index + 1].itemset):
            total = size = 0  # no match crosses this hole
        utility = max(entries[index].utility, 0)
        if room >= end - begin:
            total += utility
        elif size < room:
            size = push(largest, size, utility, 0)
            total += utility
        elif size > 0 and utility > largest[0].key:
            total += utility - largest[0].key
            replace_least(largest, size, utility, 0)
        sums[index - begin] = total
