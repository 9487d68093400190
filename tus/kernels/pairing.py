"""Pairing: a few long sequences with little in common can be searched as if each stood alone.

Summing their remaining utilities assumes that one pattern could take all of each. Aligning them in
pairs bounds what a pattern held by two or more can really be worth.
"""

from ..native import Array, Record, kernel
from .layout import NONE, Search, entries_of
from .markers import best_utility

MOST_ROWS = 32
_MATCHES_PER_ENTRY = 8  # more means a small alphabet: aligning is then slow, and gains little
_GIVE_UP = -1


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
def _align(search: Search, entries: Array, row: Record, other: Record) -> int:
    """The most that a pattern can be worth in these two rows together: their heaviest common subsequence."""
    markers, scratch = search.stacks.markers, search.scratch
    last_place, place_before, tree = (scratch.slots, scratch.costs, scratch.remaining)  # a Fenwick tree of maxima
    begin, base = markers[row.first].next, markers[other.first].next - 1
    size = other.end - base - 1
    for place in range(1, size + 1):
        item = entries[base + place].item
        place_before[place], last_place[item], tree[place] = last_place[item], place, 0
    budget = _MATCHES_PER_ENTRY * (size + row.end - begin)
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
def rows_are_apart(search: Search, frame: Record, size: int) -> bool:
    """Whether no descendant that two rows hold can reach the cut. `size` counts the entries.

    Put such a pattern's rows in a ring. Its utility is half the sum over neighbouring pairs, and so at
    most half the sum, over all rows, of each row's best pair.
    """
    rows, count, best = search.stacks.rows, frame.row_stop - frame.first_row, search.scratch.heap
    if search.rules.pairing == NONE or not 2 <= count <= MOST_ROWS or size < count * search.rules.pairing:
        return False
    for index in range(count):
        best[index].key = 0
    total = 0
    for first in range(count):
        for second in range(first):
            row, other = rows[frame.first_row + first], rows[frame.first_row + second]
            worth = _align(search, entries_of(search, frame), row, other)
            half = (worth + 1) >> 1
            total += max(half - best[first].key, 0) + max(half - best[second].key, 0)
            best[first].key, best[second].key = max(half, best[first].key), max(half, best[second].key)
            if worth == _GIVE_UP or total >= search.listing.state[0].cut:
                return False
    return True


@kernel
def drop_weak_rows(search: Search, frame: Record) -> int:
    """Among rows that are apart, keep those that can reach the cut alone. Returns how many went."""
    rows, stop = search.stacks.rows, frame.row_stop
    frame.row_stop = frame.first_row
    for index in range(frame.first_row, stop):
        if rows[index].bound >= search.listing.state[0].cut:
            rows[frame.row_stop] = rows[index]
            frame.row_stop += 1
    return stop - frame.row_stop
