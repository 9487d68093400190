"""Grows one pattern: scores every item in every slot, offers what reaches the cut, and lists what may lead there."""

from typing import NamedTuple

import numpy as np
from numpy import int32, int64

from ....model.limits import UNLIMITED
from ....model.steps import item_of, opens_itemset
from ....native import Array, kernel, prefetch, record
from ....native.lanes import LANES, add_lanes, larger, load_lanes, smaller
from ...core import hooks
from ...core.buffers import fixed, growing, per_item, per_position
from ...core.corpus import sequence_entries
from ...core.matching import Matcher
from ...core.offer import evaluate_and_offer, offer
from ...core.problem import Problem
from ...core.spelling import spell_insertion
from ...core.state import HUGE, Search, cut_of, has_room, is_out_of_room
from .shelves import Shelves, lane_type, largest_sum, shelve
from .slots import ROW_WIDTH, Slots, clear_elements, note_element, pass_backward, pass_forward, slots_for

# `weight` bounds its lightest position. `bound` limits the patterns that grow through it from this parent.
GROWN = record(utility=int64, weight=int64, bound=int64)
# The parent; the longest pattern sought; how many items are scored; and how many children have been listed.
NODE = record(length=int64, elements=int64, utility=int64, weight=int64, level=int64, ranks=int64, grown=int64)
_LOOK_AHEAD = 2  # sequences


class Growth(NamedTuple):
    shelves: Shelves
    slots: Slots
    scores_are_true: int  # no loss, and no limit on gaps or time, makes them upper bounds
    node: Array = fixed(NODE)
    parent: Array = per_position(int32)
    element_start: Array = per_position(int32)
    holders: Array = per_position(int32)  # for each step, a cursor in its item's holders
    holder_stop: Array = per_position(int32)
    step_weights: Array = per_position(int64)
    copies: Array = per_item(int32)  # by rank, in the parent; all zero between uses
    item_weights: Array = per_item(int64)  # by rank: the most that all copies earn in a child
    # By rank and slot: the child's utility and support, and the most that its new item earns.
    utilities: Array = growing(int64)
    supports: Array = growing(int32)
    weights: Array = growing(int64)
    grown: Array = growing(GROWN)
    grown_steps: Array = growing(int32)
    matcher: Matcher = Matcher()

    @kernel
    def grow(self, search: Search, length: int, utility: int, weight: int, level: int) -> int:
        """Grow the pattern in `parent`. Returns how many children are in `grown`."""
        node, records, ranks = self.node[0], search.state[0].records, self.shelves.rank_of_item
        node.length, node.utility, node.weight, node.level = length, utility, weight, level
        node.elements = node.grown = 0
        for step in range(length):
            self.element_start[node.elements] = step
            node.elements += opens_itemset(self.parent[step])
            self.copies[ranks[item_of(self.parent[step])]] += 1
            self.step_weights[step] = 0
        self.element_start[node.elements] = length
        if _clear_scores(self, search):
            _score_sequences(self, search)
        for step in range(length):
            copies = self.copies[ranks[item_of(self.parent[step])]]
            node.weight = min(node.weight, self.step_weights[step] // copies)
        for rank in range(0 if is_out_of_room(search) else node.ranks):
            _judge_children(self, search, rank)
        for step in range(length):
            self.copies[ranks[item_of(self.parent[step])]] = 0
        if is_out_of_room(search):
            search.state[0].records = records  # it is grown again, and counts then
        return node.grown


@kernel
def _scores_width(growth: Growth) -> int:
    return (growth.node[0].elements // LANES + 1) * ROW_WIDTH


@kernel
def _clear_scores(growth: Growth, search: Search) -> bool:
    """An item is worth inserting only if all the positions left, at its utility each, would reach the cut."""
    node, own = growth.node[0], growth.shelves.own_utility
    least = -((node.utility - cut_of(search)) // (node.level - node.length))
    node.ranks = 0
    while node.ranks < len(own) and own[node.ranks] >= least:
        growth.item_weights[node.ranks] = 0
        node.ranks += 1
    size = node.ranks * _scores_width(growth)
    if not (
        has_room(search, growth.utilities, size)
        and has_room(search, growth.supports, size)
        and has_room(search, growth.weights, size)
    ):
        return False
    for index in range(size):
        growth.utilities[index] = growth.supports[index] = growth.weights[index] = 0
    search.state[0].records += size >> 2
    return True


@kernel
def _score_sequences(growth: Growth, search: Search) -> None:
    """Visit the sequences that hold all of the parent's items."""
    shelves, length, sequence = growth.shelves, growth.node[0].length, 0
    for step in range(length):
        rank = shelves.rank_of_item[item_of(growth.parent[step])]
        growth.holders[step], growth.holder_stop[step] = shelves.holder_start[rank], shelves.holder_start[rank + 1]
    while not is_out_of_room(search):
        sequence = _next_holder(growth, search, sequence)
        if sequence == len(shelves.group_stop):
            return
        if _fill_slots(growth, search, sequence):
            _score_items(growth, search, sequence)
        sequence += 1


@kernel
def _next_holder(growth: Growth, search: Search, sequence: int) -> int:
    """Move every step's cursor to the first sequence, from this one on, that they all have."""
    holders, length, agreed, step = growth.shelves.holders, growth.node[0].length, 0, 0
    while agreed < length:
        cursor, stop = int(growth.holders[step]), growth.holder_stop[step]
        while cursor < stop and holders[cursor].sequence < sequence:
            cursor += 1
        search.state[0].records += 1 + (cursor - growth.holders[step] >> 2)
        if cursor == stop:
            return len(growth.shelves.group_stop)
        coming = holders[min(cursor + _LOOK_AHEAD, stop - 1)]
        prefetch(growth.shelves.cells, coming.first)
        prefetch(growth.shelves.cells, coming.stop - 1)
        growth.holders[step] = cursor
        agreed = agreed + 1 if holders[cursor].sequence == sequence else 1
        sequence, step = holders[cursor].sequence, step + 1 if step + 1 < length else 0
    return sequence


@kernel
def _fill_slots(growth: Growth, search: Search, sequence: int) -> bool:
    """False if the sequence does not hold the parent."""
    slots, node = growth.slots, growth.node[0]
    rows = search.corpus.sequence_start[sequence + 1] - search.corpus.sequence_start[sequence]
    if rows == 0:
        return False
    blocks = node.elements // LANES + 1
    size = blocks * (rows + 1) * LANES
    if not (
        has_room(search, slots.around, 2 * size)
        and has_room(search, slots.before, size)
        and has_room(search, slots.element_utility, size)
        and has_room(search, slots.after, rows + LANES)
    ):
        return False
    search.state[0].records += blocks * rows
    begin = sequence_entries(search.corpus, sequence)[0]
    for line in range(16):  # these arrive during the passes
        prefetch(growth.shelves.cells, begin + 8 * line)
        prefetch(growth.shelves.groups, begin + 2 * line)
    clear_elements(slots, blocks, rows)
    for element in range(node.elements):
        first, stop = growth.element_start[element], growth.element_start[element + 1]
        note_element(slots, growth.shelves, growth.holders, first, stop, element, rows)
    if not pass_forward(slots, node.elements, rows):
        return False
    pass_backward(slots, node.elements, rows)
    for step in range(node.length):
        holder = growth.shelves.holders[growth.holders[step]]
        copies = growth.copies[growth.shelves.rank_of_item[item_of(growth.parent[step])]]
        growth.step_weights[step] += largest_sum(growth.shelves.cells, holder.first, holder.stop, copies)
    return True


@kernel
def _score_items(growth: Growth, search: Search, sequence: int) -> None:
    """An item's best place for each slot is a maximum over its cells, with a lane for each slot."""
    shelves, around, none = growth.shelves, growth.slots.around, growth.slots.no_match
    rows = search.corpus.sequence_start[sequence + 1] - search.corpus.sequence_start[sequence]
    ranks, width, cells = growth.node[0].ranks, _scores_width(growth), 0
    nothing = smaller(load_lanes(around, 0), none)
    stop = sequence_entries(search.corpus, sequence)[0]
    for place in range(stop, shelves.group_stop[sequence]):
        rank, first, stop = int(shelves.groups[place].rank), stop, int(shelves.groups[place].stop)
        if rank >= ranks:
            break
        prefetch(shelves.cells, stop + 96)
        growth.item_weights[rank] += largest_sum(shelves.cells, first, stop, growth.copies[rank] + 1)
        for lane in range(0, width, ROW_WIDTH):
            in_gap = inside = alone_in_gap = alone_inside = nothing
            for index in range(first, stop):
                at, utility = lane * rows + shelves.cells[index].itemset * ROW_WIDTH, shelves.cells[index].utility
                gaps, insides = load_lanes(around, at), load_lanes(around, at + LANES)
                in_gap, inside = larger(in_gap, gaps + utility), larger(inside, insides + utility)
                alone_in_gap = larger(alone_in_gap, smaller(gaps, 0) + utility)
                alone_inside = larger(alone_inside, smaller(insides, 0) + utility)
            _add_scores(growth, rank * width + lane, in_gap, alone_in_gap)
            _add_scores(growth, rank * width + lane + LANES, inside, alone_inside)
        cells += stop - first + 4
    search.state[0].records += cells * (width // ROW_WIDTH) >> 1


@kernel
def _add_scores(growth: Growth, at: int, utility: Array, alone: Array) -> None:
    add_lanes(growth.utilities, at, larger(utility, 0))
    add_lanes(growth.supports, at, smaller(larger(utility + 1, 0), 1))
    add_lanes(growth.weights, at, larger(alone, 0))


@kernel
def _judge_children(growth: Growth, search: Search, rank: int) -> None:
    node, item = growth.node[0], growth.shelves.item_of_rank[rank]
    room, length = node.level - node.length, node.length + 1
    most = min(node.weight, growth.item_weights[rank] // (growth.copies[rank] + 1))
    if node.utility + _times(room, most) < cut_of(search):
        return
    for slot in range(2 * node.elements + 1):
        element, inside = slot >> 1, slot & 1
        at = rank * _scores_width(growth) + element // LANES * ROW_WIDTH + inside * LANES + element % LANES
        utility, support = growth.utilities[at], growth.supports[at]
        weight = min(most, growth.weights[at], utility // length)
        bound = min(utility + _times(room - 1, weight), node.utility + _times(room, min(most, growth.weights[at])))
        if bound < cut_of(search) or support < search.rules.min_support:
            continue
        first, stop = growth.element_start[element], growth.element_start[element + inside]
        if not spell_insertion(search.path, growth.parent, node.length, item, first, stop):
            continue
        if hooks.rejects_supersets(search, length):
            continue
        search.state[0].candidates += 1
        if growth.scores_are_true:
            offer(search, length, utility, support)
        elif utility >= cut_of(search):
            evaluate_and_offer(growth.matcher, search, length, UNLIMITED)
        if room > 1 and not is_out_of_room(search):
            _list_child(growth, search, utility, weight, bound)


@kernel
def _times(count: int, weight: int) -> int:
    """Clipped, so that adding a utility cannot overflow."""
    return count * weight if weight <= HUGE >> 31 or count <= HUGE // weight else HUGE


@kernel
def _list_child(growth: Growth, search: Search, utility: int, weight: int, bound: int) -> None:
    node = growth.node[0]
    first = node.grown * (node.length + 1)
    if has_room(search, growth.grown, node.grown + 1) and has_room(search, growth.grown_steps, first + node.length + 1):
        child = growth.grown[node.grown]
        child.utility, child.weight, child.bound = utility, weight, bound
        for step in range(node.length + 1):
            growth.grown_steps[first + step] = search.path[step]
        node.grown += 1


def build(problem: Problem) -> Growth:
    slots = slots_for(lane_type(problem), int(np.diff(problem.corpus.sequence_start).max(initial=0)))
    return Growth(shelve(problem), slots, not (problem.has_gap_limit or problem.has_windows or problem.has_losses))
