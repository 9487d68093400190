"""The database again, with each sequence's entries grouped by item. The items of most utility come first.

The sequences are numbered anew, shortest first. Those cost least to read and most often lack a child, so they
show soonest which items are hopeless. Losses count as 0 here, so every utility found is an upper bound.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy import int32, int64

from .....native import Array, bind, kernel, struct
from ....structures.heap import PAIR, pop, push
from ....structures.indexed_database import IndexedDatabase, sequence_entries
from ....tuning import SEQUENCE_PARTS

# The cells of one item in one sequence, largest first. They start where those of the group before stop.
GROUP = struct(
    rank=int32,  # of the item
    stop=int32,  # the cell after its last
)
# The same group, as the item finds it.
HOLDER = struct(
    sequence=int32,
    first=int32,  # its first cell
    stop=int32,  # the cell after its last
)
SEQUENCE = struct(
    first=int32,  # its first cell, and its first group
    group_stop=int32,  # the group after its last
    itemsets=int32,  # how many it has
    first_itemset=int32,  # in the database
)
_HEADROOM = 16  # sums of three lanes, of which any may stand for "no match", must not overflow


class ItemIndex(NamedTuple):
    sequences: Array
    cells: Array  # the entries, each with its itemset counted from the sequence's first
    groups: Array
    holders: Array  # the groups again, by rank and then by sequence
    holder_start: Array  # by rank
    item_of_rank: Array
    rank_of_item: Array
    own_utility: Array  # by rank: the utility of the item as a pattern
    utility_from: Array  # by rank and part: the same, in the sequences of that part and later


def lane_type(data: IndexedDatabase) -> Any:
    """The narrowest that holds a sequence's utility, or None."""
    richest = data.sequence_utility.max(initial=0)
    return next((kind for kind in (int32, int64) if richest < np.iinfo(kind).max // _HEADROOM), None)


def index_by_item(data: IndexedDatabase) -> ItemIndex:
    items, lengths = len(data.occurrence_start) - 2, np.diff(data.itemset_start[data.sequence_start])
    order = np.argsort(lengths, kind="stable")
    sequences, new_number = np.empty(len(order), SEQUENCE), np.empty(len(order), int32)
    sequences["first"] = sequences["group_stop"] = np.cumsum(lengths[order]) - lengths[order]
    sequences["itemsets"], new_number[order] = np.diff(data.sequence_start)[order], np.arange(len(order))
    sequences["first_itemset"] = data.sequence_start[order]
    by_item = ItemIndex(
        sequences,
        cells=np.empty(len(data.entries), struct(itemset=int32, utility=lane_type(data))),
        groups=np.empty(len(data.entries), GROUP),
        holders=np.empty(len(data.entries), HOLDER),
        holder_start=np.zeros(items + 1, int32),
        item_of_rank=np.empty(items, int32),
        rank_of_item=np.empty(items, int32),
        own_utility=np.zeros(items, int64),
        utility_from=np.zeros(items * SEQUENCE_PARTS, int64),
    )
    bind(_fill, by_item, data, new_number, np.empty(lengths.max(initial=items), PAIR))()
    return by_item


@kernel
def part_of(by_item: ItemIndex, sequence: int) -> int:
    return int(sequence) * SEQUENCE_PARTS // len(by_item.sequences)


@kernel
def _rank_items(by_item: ItemIndex, data: IndexedDatabase, heap: Array) -> None:
    own, best = by_item.own_utility, heap  # by item for now: its best entry, and in which sequence
    for item in range(len(own)):
        best[item].value = -1
    for sequence in range(len(by_item.sequences)):
        begin, end = sequence_entries(data, sequence)
        for index in range(begin, end):
            entry = data.entries[index]
            counted = best[entry.item].key if best[entry.item].value == sequence else 0
            own[entry.item] += max(entry.utility - counted, 0)
            best[entry.item].key, best[entry.item].value = max(entry.utility, counted), sequence
    for item in range(len(own)):
        push(heap, item, -own[item], item)
    for rank in range(len(own)):
        own[rank] = -heap[0].key
        item = pop(heap, len(own) - rank)
        by_item.item_of_rank[rank], by_item.rank_of_item[item] = item, rank


@kernel
def _fill(by_item: ItemIndex, data: IndexedDatabase, new_number: Array, heap: Array) -> None:
    _rank_items(by_item, data, heap)
    count = 0
    for rank in range(len(by_item.item_of_rank)):
        item, by_item.holder_start[rank + 1] = by_item.item_of_rank[rank], count
        index, stop = int(data.occurrence_start[item]), data.occurrence_start[item + 1]
        while index < stop:
            row, size = data.occurrences[index].row, 0
            while index < stop and data.occurrences[index].row == row:
                entry = data.entries[data.occurrences[index].entry]
                size = push(heap, size, -max(entry.utility, 0), entry.itemset - data.sequence_start[row])
                index += 1
            _add_group(by_item, new_number[row], rank, heap, size)
            count += 1
        for part in range(SEQUENCE_PARTS - 1, 0, -1):
            by_item.utility_from[rank * SEQUENCE_PARTS + part - 1] += by_item.utility_from[rank * SEQUENCE_PARTS + part]
    _list_holders(by_item)


@kernel
def _add_group(by_item: ItemIndex, number: int, rank: int, heap: Array, size: int) -> None:
    sequence = by_item.sequences[number]
    place = sequence.group_stop
    first = sequence.first if place == sequence.first else by_item.groups[place - 1].stop
    by_item.groups[place].rank, by_item.groups[place].stop = rank, first + size
    sequence.group_stop += 1
    for taken in range(size):
        by_item.cells[first + taken].utility = -heap[0].key
        by_item.cells[first + taken].itemset = pop(heap, size - taken)
    by_item.utility_from[rank * SEQUENCE_PARTS + part_of(by_item, number)] += by_item.cells[first].utility


@kernel
def _list_holders(by_item: ItemIndex) -> None:
    """Counting sort: the next rank's place in `holder_start` holds each rank's start, and moves on to its end."""
    for number in range(len(by_item.sequences)):
        first = by_item.sequences[number].first
        for place in range(first, by_item.sequences[number].group_stop):
            group = by_item.groups[place]
            holder = by_item.holders[by_item.holder_start[group.rank + 1]]
            holder.sequence, holder.first, holder.stop = number, first, group.stop
            by_item.holder_start[group.rank + 1] += 1
            first = group.stop


@kernel
def largest_sum(cells: Array, first: int, stop: int, count: int) -> int:
    """Of a group's `count` largest cells; 0 if it has fewer, since no match then uses the item so often."""
    total = cells[first].utility + 0
    if count > 1:
        if first + count > stop:
            return 0
        for index in range(first + 1, first + count):
            total += cells[index].utility
    return total
