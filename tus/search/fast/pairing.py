"""Pairing: a few long sequences with little in common can be searched as if each stood alone.

Summing their remaining utilities assumes that one pattern could take all of each. Aligning them in
pairs bounds what a pattern held by two or more can really be worth.
"""

from typing import NamedTuple

from numpy import int32, int64, uint8

from ...native import Array, Struct, kernel
from ..core.strategy import Strategy
from ..matching.markers import best_utility
from ..state import Search, entries_of, threshold_of
from ..structures.buffers import fixed, per_item, per_position
from ..tuning import MATCHES_PER_ENTRY, MOST_PAIRED_ROWS, REALIGNED_ONE_IN, SHORTEST_PAIRED

_GIVE_UP = -1


class Pairing(NamedTuple):
    shortest: int  # rows with fewer entries, on average, are not aligned
    apart: Array = per_position(uint8)  # by depth: no descendant that two rows hold can reach the threshold
    tried_size: Array = per_position(int64)  # by depth: the entries there were when that was last not so, or 0
    best_pair: Array = fixed(int64, MOST_PAIRED_ROWS)  # by row: half the worth of its best pair
    last_place: Array = per_item(int32)  # in the second row of a pair; all zero between uses
    place_before: Array = per_position(int64)  # by place in that row: the previous one with the same item
    tree: Array = per_position(int64)  # a Fenwick tree of maxima

    @kernel
    def node_started(self, search: Search, frame: Struct) -> None:
        self.apart[frame.depth] = self.apart[frame.depth - 1]
        self.tried_size[frame.depth] = self.tried_size[frame.depth - 1]

    @kernel
    def drops_rows(self, search: Search, frame: Struct, size: int, settled: int) -> bool:
        tried = self.tried_size[frame.depth]
        if settled and not self.apart[frame.depth] and (tried == 0 or size < tried - tried // REALIGNED_ONE_IN):
            self.apart[frame.depth] = _rows_are_apart(self, search, frame, size)
        return self.apart[frame.depth] != 0 and _drop_weak_rows(search, frame)


@kernel
def _best_up_to(tree: Array, position: int) -> int:
    best = 0
    while position > 0:
        best = max(best, tree[position])
        position &= position - 1
    return best


@kernel
def _record_best(tree: Array, size: int, position: int, value: int) -> None:
    while position <= size and tree[position] < value:
        tree[position] = value
        position += position & -position


@kernel
def _align(pairing: Pairing, search: Search, entries: Array, row: Struct, other: Struct) -> int:
    """The most that a pattern can be worth in these two rows together: their heaviest common subsequence."""
    markers, last_place, place_before, tree = search.markers, pairing.last_place, pairing.place_before, pairing.tree
    begin, base = markers[row.first].next, markers[other.first].next - 1
    size = other.end - base - 1
    for place in range(1, size + 1):
        item = entries[base + place].item
        place_before[place], last_place[item], tree[place] = last_place[item], place, 0
    budget = MATCHES_PER_ENTRY * (size + row.end - begin)
    search.state[0].records += size + budget
    for index in range(begin, row.end):
        place = int(last_place[entries[index].item])
        while place > 0 and budget > 0:  # from the last place back, so that the entry is used once
            gain = max(entries[index].utility, 0) + max(entries[base + place].utility, 0)
            _record_best(tree, size, place, _best_up_to(tree, place - 1) + gain)
            place, budget = place_before[place], budget - 1
    search.state[0].records -= budget
    for place in range(1, size + 1):
        last_place[entries[base + place].item] = 0
    if budget == 0:
        return _GIVE_UP
    prefixes = max(best_utility(markers, row.first, row.stop), 0)
    return prefixes + max(best_utility(markers, other.first, other.stop), 0) + _best_up_to(tree, size)


@kernel
def _rows_are_apart(pairing: Pairing, search: Search, frame: Struct, size: int) -> bool:
    """Whether no descendant that two rows hold can reach the threshold. `size` counts the entries.

    Put such a pattern's rows in a ring. Its utility is half the sum over neighbouring pairs, and so at
    most half the sum, over all rows, of each row's best pair.
    """
    rows, count, best = search.rows, frame.row_stop - frame.first_row, pairing.best_pair
    if not 2 <= count <= MOST_PAIRED_ROWS or size < count * pairing.shortest:
        return False
    pairing.tried_size[frame.depth] = size
    for index in range(count):
        best[index] = 0
    total = 0
    for first in range(count):
        for second in range(first):
            row, other = rows[frame.first_row + first], rows[frame.first_row + second]
            worth = _align(pairing, search, entries_of(search, frame), row, other)
            half = (worth + 1) >> 1
            total += max(half - best[first], 0) + max(half - best[second], 0)
            best[first], best[second] = max(half, best[first]), max(half, best[second])
            if worth == _GIVE_UP or total >= threshold_of(search):
                return False
    return True


@kernel
def _drop_weak_rows(search: Search, frame: Struct) -> bool:
    """Among rows that are apart, keep those that can reach the threshold alone. True if any went."""
    rows, stop = search.rows, frame.row_stop
    frame.row_stop = frame.first_row
    for index in range(frame.first_row, stop):
        if rows[index].bound >= threshold_of(search):
            rows[frame.row_stop] = rows[index]
            frame.row_stop += 1
    frame.lost_markers |= frame.row_stop < stop
    return frame.row_stop < stop


# It works between the rounds of the blacklist.
STRATEGY = Strategy(lambda problem: problem.plus(Pairing(SHORTEST_PAIRED)), needs=("sru",))
