"""The remaining utility: the most that the rest of a sequence can add to a match."""

from ..native import Array, kernel
from .heap import push, replace_least
from .layout import UNLIMITED, Scratch


@kernel
def remaining_utility(entries: Array, begin: int, end: int, room: int, max_gap: int, scratch: Scratch) -> None:
    """Set `remaining[i]` to the most that `room` of the entries from `begin + i` on can add."""
    remaining, largest = scratch.remaining, scratch.heap
    remaining[end - begin] = total = size = 0
    if room >= end - begin and max_gap == UNLIMITED:
        for index in range(end - 1, begin - 1, -1):
            total += max(entries[index].utility, 0)
            remaining[index - begin] = total
        return
    for index in range(end - 1, begin - 1, -1):
        if index + 1 < end and entries[index + 1].itemset - entries[index].itemset > max_gap:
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
        remaining[index - begin] = total
