"""The database read one way, laid out for extending a prefix with as few cache misses as can be.

A window counts only as a limit on each gap here, so utilities under `within` are upper bounds.
"""

from typing import NamedTuple

import numpy as np
from numpy import int32, int64

from .....native import Array, bind, kernel, struct
from ....matching.limits import first_after, last_after, window_end
from ....state import MatchLimits
from ....structures.heap import PAIR
from ....structures.indexed_database import IndexedDatabase

# The entries that can follow one itemset.
REACH = struct(
    begin=int32,
    end=int32,
)


class Direction(NamedTuple):
    itemset_start: Array
    sequence_start: Array  # by sequence: its first entry
    offsets: Array  # by sequence: more than the utility of all before it
    reach: Array  # by itemset
    occurrences: Array  # by item, and then by entry
    occurrence_start: Array
    # A table of the entries for each r from 0 on. `bound` adds to the utility the most that r more items can earn.
    cells: Array


def direction_of(data: IndexedDatabase, limits: MatchLimits, tables: int) -> Direction:
    size, lane = len(data.entries), int32 if data.sequence_utility.max(initial=0) < 2**31 else int64
    direction = Direction(
        data.itemset_start,
        data.itemset_start[data.sequence_start],
        np.cumsum(np.append(1, data.sequence_utility + 1)),
        np.empty(len(data.itemset_start) - 1, REACH),
        np.empty(size, struct(entry=int32, itemset=int32, sequence=int32, utility=lane)),
        data.occurrence_start,
        np.empty(tables * size, struct(item=int32, utility=lane, bound=lane)),
    )
    bind(_fill, direction, data, limits, np.empty(np.diff(data.sequence_start).max(initial=0), PAIR))(tables)
    return direction


@kernel
def _fill(direction: Direction, data: IndexedDatabase, limits: MatchLimits, queue: Array, tables: int) -> None:
    size = len(data.entries)
    for index in range(size):
        cell = direction.cells[index]
        cell.item, cell.utility = data.entries[index].item, max(data.entries[index].utility, 0)
        cell.bound = cell.utility
    for index in range(size):
        occurrence, at = direction.occurrences[index], data.occurrences[index].entry
        occurrence.entry, occurrence.sequence = at, data.occurrences[index].row
        occurrence.itemset, occurrence.utility = data.entries[at].itemset, max(data.entries[at].utility, 0)
    for sequence in range(len(data.sequence_start) - 1):
        first, stop = data.sequence_start[sequence], data.sequence_start[sequence + 1]
        for itemset in range(first, stop):
            last = min(last_after(limits, itemset), window_end(limits, itemset), stop - 1)
            direction.reach[itemset].begin = data.itemset_start[min(first_after(limits, itemset), stop)]
            direction.reach[itemset].end = data.itemset_start[last + 1]
        for table in range(1, tables):
            _fill_table(direction, queue, table * size, size, first, stop)


@kernel
def _fill_table(direction: Direction, queue: Array, base: int, size: int, first: int, stop: int) -> None:
    """For one sequence. `queue` holds the later itemsets that may yet be the best to go on to, with what they add."""
    cells, starts, waiting, head, tail = direction.cells, direction.itemset_start, int(stop), 0, 0
    for itemset in range(stop - 1, first - 1, -1):
        while waiting > itemset + 1 and starts[waiting - 1] >= direction.reach[itemset].begin:
            waiting, best = waiting - 1, 0
            for index in range(starts[waiting], starts[waiting + 1]):
                best = max(best, cells[base - size + index].bound)
            while tail > head and queue[tail - 1].key <= best:
                tail -= 1
            queue[tail].key, queue[tail].value = best, starts[waiting]
            tail += 1
        while head < tail and queue[head].value >= direction.reach[itemset].end:
            head += 1
        best = queue[head].key if head < tail else 0
        for index in range(starts[itemset + 1] - 1, starts[itemset] - 1, -1):
            cell, shorter = cells[base + index], cells[base - size + index]
            cell.item, cell.utility, cell.bound = shorter.item, shorter.utility, shorter.utility + best
            best = max(best, shorter.bound)
