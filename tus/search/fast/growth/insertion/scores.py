"""Scores every item in every slot of one pattern, over one database."""

from typing import NamedTuple

from numpy import int32, int64

from .....model.extensions import item_of, opens_itemset
from .....native import Array, kernel, prefetch, struct
from .....native.lanes import LANES, add_lanes, larger, load_lanes, smaller
from ....state import Search, has_room, is_out_of_room
from ....structures.buffers import fixed, growing, per_item, per_position
from ....tuning import PREFETCHED_SEQUENCES, SEQUENCE_PARTS
from ..levels.expansion import times
from .item_index import ItemIndex, largest_sum, part_of
from .slots import ROW_WIDTH, Slots, clear_elements, find_around, note_element

# The parent: the pattern that items are inserted into.
NODE = struct(
    length=int64,
    elements=int64,
    utility=int64,
    weight=int64,  # a bound on what its lightest position earns
    level=int64,  # the length of the longest pattern sought
    ranks=int64,  # how many items are being scored, from the one of most utility on
    threshold=int64,  # the least utility of a pattern of that length
    unseen=int64,  # its utility in the sequences that are still to be read
)
HOPELESS = -1


class Scores(NamedTuple):
    by_item: ItemIndex
    slots: Slots
    node: Array = fixed(NODE)
    parent: Array = per_position(int32)
    element_start: Array = per_position(int32)
    holders: Array = per_position(int32)  # for each extension, a cursor in its item's holders
    holder_stop: Array = per_position(int32)
    extension_weights: Array = per_position(int64)
    copies: Array = per_item(int32)  # by rank, in the parent
    item_weights: Array = per_item(int64)  # by rank: the most that all copies earn in a child, or HOPELESS
    utilities: Array = growing(int64)  # by rank and slot: the child's utility
    supports: Array = growing(int32)  # and its support
    weights: Array = growing(int64)  # the most that its new item earns
    retained: Array = growing(int64)  # the most that its parent's positions earn in it


@kernel
def score_insertions(scores: Scores, search: Search, parent: Array, length: int, scored: int, least: int) -> None:
    """For the `scored` items of most utility, but giving up on each once no child of it can be worth `least`."""
    node, ranks = scores.node[0], scores.by_item.rank_of_item
    for extension in range(node.length):
        scores.copies[ranks[item_of(scores.parent[extension])]] = 0
    node.length, node.ranks, node.elements = length, scored, 0
    for extension in range(length):
        scores.parent[extension], scores.extension_weights[extension] = parent[extension], 0
        scores.element_start[node.elements] = extension
        node.elements += opens_itemset(parent[extension])
        scores.copies[ranks[item_of(parent[extension])]] += 1
    scores.element_start[node.elements] = length
    if _clear_scores(scores, search) and scored > 0:
        node.unseen = node.utility
        _score_sequences(scores, search, least)


@kernel
def scores_width(scores: Scores) -> int:
    return (scores.node[0].elements // LANES + 1) * ROW_WIDTH


@kernel
def _clear_scores(scores: Scores, search: Search) -> bool:
    node = scores.node[0]
    for rank in range(node.ranks):
        scores.item_weights[rank] = 0
    size = node.ranks * scores_width(scores)
    if not (
        has_room(search, scores.utilities, size)
        and has_room(search, scores.supports, size)
        and has_room(search, scores.weights, size)
        and has_room(search, scores.retained, size)
    ):
        return False
    for index in range(size):
        scores.utilities[index] = scores.supports[index] = scores.weights[index] = scores.retained[index] = 0
    search.state[0].records += size >> 2
    return True


@kernel
def _score_sequences(scores: Scores, search: Search, least: int) -> None:
    """Visit the sequences that hold all of the parent's items."""
    by_item, length, sequence = scores.by_item, scores.node[0].length, 0
    for extension in range(length):
        rank = by_item.rank_of_item[item_of(scores.parent[extension])]
        scores.holders[extension] = by_item.holder_start[rank]
        scores.holder_stop[extension] = by_item.holder_start[rank + 1]
    node, state, part = scores.node[0], search.state[0], 0
    checked_at = state.records
    while node.ranks > 0 and not is_out_of_room(search):
        sequence = _next_holder(scores, search, sequence)
        if sequence == len(by_item.sequences):
            _lower_weight(scores, SEQUENCE_PARTS)
            return
        if least > 0 and part_of(by_item, sequence) > part and state.records - checked_at >= node.ranks:
            part, checked_at = part_of(by_item, sequence), state.records
            _give_up_items(scores, least - node.unseen, node.threshold - node.unseen, part)
        if _fill_slots(scores, search, sequence):
            _score_items(scores, search, sequence)
        sequence += 1


@kernel
def _give_up_items(scores: Scores, least: int, threshold: int, part: int) -> None:
    """In the sequences to come, a child earns at most what its parent and its item do apart."""
    node, width, stop = scores.node[0], scores_width(scores), 0
    room = node.level - node.length
    _lower_weight(scores, part)
    for rank in range(node.ranks):
        if scores.item_weights[rank] != HOPELESS:
            to_come, has_hope = scores.by_item.utility_from[rank * SEQUENCE_PARTS + part], False
            for at in range(rank * width, (rank + 1) * width):
                weight = min(node.weight, scores.weights[at] + to_come)
                has_hope |= (scores.utilities[at] + to_come >= least) & (
                    scores.retained[at] + times(room, weight) >= threshold
                )
            if has_hope:
                stop = rank + 1
            else:
                scores.item_weights[rank] = HOPELESS
    node.ranks = stop


@kernel
def _lower_weight(scores: Scores, part: int) -> None:
    """An item's lightest copy earns at most the mean of its largest cells so far, and the largest to come."""
    node = scores.node[0]
    for extension in range(node.length):
        rank = scores.by_item.rank_of_item[item_of(scores.parent[extension])]
        to_come = scores.by_item.utility_from[rank * SEQUENCE_PARTS + part] if part < SEQUENCE_PARTS else 0
        node.weight = min(node.weight, scores.extension_weights[extension] // scores.copies[rank] + to_come)


@kernel
def _next_holder(scores: Scores, search: Search, sequence: int) -> int:
    """Move every extension's cursor to the first sequence, from this one on, that they all have."""
    holders, length, agreed, extension = scores.by_item.holders, scores.node[0].length, 0, 0
    while agreed < length:
        cursor, stop = int(scores.holders[extension]), scores.holder_stop[extension]
        while cursor < stop and holders[cursor].sequence < sequence:
            cursor += 1
        search.state[0].records += 1 + (cursor - scores.holders[extension] >> 2)
        if cursor == stop:
            return len(scores.by_item.sequences)
        coming = holders[min(cursor + PREFETCHED_SEQUENCES, stop - 1)]
        prefetch(scores.by_item.cells, coming.first)
        prefetch(scores.by_item.cells, coming.stop - 1)
        scores.holders[extension] = cursor
        agreed = agreed + 1 if holders[cursor].sequence == sequence else 1
        sequence, extension = holders[cursor].sequence, extension + 1 if extension + 1 < length else 0
    return sequence


@kernel
def _fill_slots(scores: Scores, search: Search, sequence: int) -> bool:
    """False if the sequence does not hold the parent."""
    slots, node = scores.slots, scores.node[0]
    rows = scores.by_item.sequences[sequence].itemsets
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
    begin = scores.by_item.sequences[sequence].first
    for line in range(16):  # these arrive during the passes
        prefetch(scores.by_item.cells, begin + 8 * line)
        prefetch(scores.by_item.groups, begin + 2 * line)
    clear_elements(slots, blocks, rows)
    for element in range(node.elements):
        first, stop = scores.element_start[element], scores.element_start[element + 1]
        note_element(slots, scores.by_item, scores.holders, first, stop, element, rows)
    utility = find_around(slots, search, node.elements, scores.by_item.sequences[sequence].first_itemset, rows)
    if utility < 0:
        return False
    node.unseen -= utility
    for extension in range(node.length):
        holder = scores.by_item.holders[scores.holders[extension]]
        copies = scores.copies[scores.by_item.rank_of_item[item_of(scores.parent[extension])]]
        scores.extension_weights[extension] += largest_sum(scores.by_item.cells, holder.first, holder.stop, copies)
    return True


@kernel
def _score_items(scores: Scores, search: Search, sequence: int) -> None:
    """An item's best place for each slot is a maximum over its cells, with a lane for each slot."""
    by_item, around, none = scores.by_item, scores.slots.around, scores.slots.no_match
    rows = scores.by_item.sequences[sequence].itemsets
    ranks, width, cells = scores.node[0].ranks, scores_width(scores), 0
    nothing = smaller(load_lanes(around, 0), none)
    stop = int(by_item.sequences[sequence].first)
    for place in range(stop, by_item.sequences[sequence].group_stop):
        rank, first, stop = int(by_item.groups[place].rank), stop, int(by_item.groups[place].stop)
        if rank >= ranks:
            break
        if scores.item_weights[rank] == HOPELESS:
            continue
        prefetch(by_item.cells, stop + 96)
        scores.item_weights[rank] += largest_sum(by_item.cells, first, stop, scores.copies[rank] + 1)
        for lane in range(0, width, ROW_WIDTH):
            in_gap = inside = alone_in_gap = alone_inside = round_gap = round_inside = nothing
            for index in range(first, stop):
                at, utility = lane * rows + by_item.cells[index].itemset * ROW_WIDTH, by_item.cells[index].utility
                gaps, insides = load_lanes(around, at), load_lanes(around, at + LANES)
                in_gap, inside = larger(in_gap, gaps + utility), larger(inside, insides + utility)
                alone_in_gap = larger(alone_in_gap, smaller(gaps, 0) + utility)
                alone_inside = larger(alone_inside, smaller(insides, 0) + utility)
                round_gap, round_inside = larger(round_gap, gaps), larger(round_inside, insides)
            _add_scores(scores, rank * width + lane, in_gap, alone_in_gap, round_gap)
            _add_scores(scores, rank * width + lane + LANES, inside, alone_inside, round_inside)
        cells += stop - first + 4
    search.state[0].records += cells * (width // ROW_WIDTH) >> 1


@kernel
def _add_scores(scores: Scores, at: int, utility: Array, alone: Array, around: Array) -> None:
    add_lanes(scores.utilities, at, larger(utility, 0))
    add_lanes(scores.supports, at, smaller(larger(utility + 1, 0), 1))
    add_lanes(scores.weights, at, larger(alone, 0))
    add_lanes(scores.retained, at, larger(around, 0))
