"""For one pattern and one sequence: the best utility of a match round each slot, at each itemset.

Lane j stands for the gap before element j, and for the inside of element j. The lanes come in blocks, and each block
has a row of its tables for each itemset. A negative value means that no match passes there.
"""

from functools import partial
from typing import NamedTuple

import numpy as np

from .....native import Array, kernel
from .....native.lanes import LANES, larger, load_lanes, shift_down, shift_up, smaller, store_lanes
from ....matching.limits import has_windows, window_end
from ....state import Search
from ....structures.buffers import fixed, growing
from ....structures.indexed_database import IndexedDatabase
from ....tuning import WINDOW_STARTS
from .item_index import ItemIndex, lane_type

ROW_WIDTH = 2 * LANES  # the gaps, then the insides


class Slots(NamedTuple):
    no_match: int  # so far below zero that no sum of utilities makes up for it
    element_utility: Array  # what element j earns at each itemset
    before: Array  # the best match of the elements before lane j, in earlier itemsets
    around: Array  # the best match of the whole pattern that leaves the slot at this itemset
    after: Array  # by itemset, for lane 0 of one block: the best match of the elements from there on; then scratch
    ends: Array  # no match, but for a 0 in the middle: a vector with 0 in any one lane lies somewhere in it
    held: Array  # by itemset: how many items of one element it has
    held_utility: Array  # and their utility


def slots_for(data: IndexedDatabase) -> Slots:
    lane, itemsets = lane_type(data), int(np.diff(data.sequence_start).max(initial=0))
    table, by_itemset = growing(lane), partial(fixed, size=itemsets + 1)
    no_match = np.iinfo(lane).min // 4
    ends = np.where(np.arange(2 * LANES + 1) == LANES, 0, no_match).astype(lane)
    return Slots(no_match, table, table, table, table, ends, by_itemset(np.int32), by_itemset(lane))


@kernel
def clear_elements(slots: Slots, blocks: int, itemsets: int) -> None:
    for index in range(blocks * itemsets * LANES):
        slots.element_utility[index] = slots.no_match


@kernel
def note_element(slots: Slots, by_item: ItemIndex, holders: Array, first: int, stop: int, lane: int, rows: int) -> None:
    """Fill in the utility of one element at each itemset. `holders[first:stop]` are those of its items."""
    base, cells = lane // LANES * rows * LANES + lane % LANES, by_item.cells
    leader = by_item.holders[holders[first]]
    if stop - first == 1:
        for index in range(leader.first, leader.stop):
            slots.element_utility[base + cells[index].itemset * LANES] = cells[index].utility
        return
    for index in range(leader.first, leader.stop):
        slots.held[cells[index].itemset] = slots.held_utility[cells[index].itemset] = 0
    for extension in range(first, stop):
        group = by_item.holders[holders[extension]]
        for index in range(group.first, group.stop):  # only the leader's itemsets are read, so others may overflow
            slots.held[cells[index].itemset] += 1
            slots.held_utility[cells[index].itemset] += cells[index].utility
    for index in range(leader.first, leader.stop):
        itemset = cells[index].itemset
        is_whole = slots.held[itemset] == stop - first
        slots.element_utility[base + itemset * LANES] = slots.held_utility[itemset] if is_whole else slots.no_match


@kernel
def find_around(slots: Slots, search: Search, elements: int, first_itemset: int, rows: int) -> int:
    """Fill in `around`. Returns the pattern's utility in the sequence, which is negative if it is not held.

    Under `within`, both passes run for each window, and each slot keeps its best.
    """
    is_windowed, utility, first, stop = has_windows(search.limits), slots.no_match, 0, 0
    for index in range((elements // LANES + 1) * rows * ROW_WIDTH if is_windowed else 0):
        slots.around[index] = slots.no_match
    while stop < rows:
        stop_before, stop = stop, min(window_end(search.limits, first_itemset + first) - first_itemset + 1, rows)
        starts = max((stop - first) // WINDOW_STARTS, 1)
        if starts > 1 and stop < rows:
            stop = window_end(search.limits, first_itemset + first + starts - 1) - first_itemset + 1
        if stop > stop_before:
            search.state[0].records += (elements // LANES + 1) * (stop - first)
            best = _pass_forward(slots, elements, rows, first, stop)
            if best >= 0:
                _pass_backward(slots, elements, rows, first, stop, is_windowed)
            utility = max(utility, best)
        first += starts
    return utility


@kernel
def _pass_forward(slots: Slots, elements: int, rows: int, first: int, stop: int) -> int:
    """The pattern's utility in these rows. `before` has one more row than the sequence."""
    utility, before, none = slots.element_utility, slots.before, slots.no_match
    for block in range(elements // LANES + 1):
        own, base = block * rows * LANES, block * (rows + 1) * LANES
        best = shift_up(smaller(load_lanes(utility, own), none), none if block else 0)
        for row in range(first, stop):
            store_lanes(before, base + row * LANES, best)
            carried = none
            if block:
                last = (row + 1) * LANES - 1
                carried = before[base - (rows + 1) * LANES + last] + utility[own - rows * LANES + last]
            best = larger(best, shift_up(best + load_lanes(utility, own + row * LANES), carried))
        store_lanes(before, base + stop * LANES, best)
    return before[(elements // LANES * (rows + 1) + stop) * LANES + elements % LANES]


@kernel
def _pass_backward(slots: Slots, elements: int, rows: int, first: int, stop: int, keeps_best: bool) -> None:
    utility, before, around, none = slots.element_utility, slots.before, slots.around, slots.no_match
    blocks = elements // LANES + 1
    for block in range(blocks - 1, -1, -1):
        own, base, is_last = block * rows * LANES, block * (rows + 1) * LANES, block == blocks - 1
        best = load_lanes(slots.ends, LANES - elements % LANES if is_last else LANES + 1)
        for row in range(stop - 1, first - 1, -1):
            ahead = load_lanes(before, base + row * LANES)
            through = load_lanes(utility, own + row * LANES) + shift_down(best, none if is_last else slots.after[row])
            at, in_gap, inside = 2 * own + row * ROW_WIDTH, ahead + best, ahead + through
            if keeps_best:
                in_gap, inside = larger(in_gap, load_lanes(around, at)), larger(inside, load_lanes(around, at + LANES))
            store_lanes(around, at, in_gap)
            store_lanes(around, at + LANES, inside)
            if block:  # lane 0 is carried to the block before
                store_lanes(slots.after, rows, best)
                slots.after[row] = slots.after[rows]
            best = larger(best, through)
