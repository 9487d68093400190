"""The database again, with each sequence's entries grouped by item. The items of most utility come first.

The sequences are numbered anew, shortest first. Those cost least to read and most often lack a child, so they
show soonest which items are hopeless. Losses count as 0 here, so every utility found is an upper bound.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy import int32, int64

from ....native import Array, bind, kernel, record
from ...core.corpus import Corpus, sequence_entries
from ...core.heap import PAIR, pop, push

# The cells of one item in one sequence, largest first.
GROUP = record(rank=int32, stop=int32)
HOLDER = record(sequence=int32, first=int32, stop=int32)
# Its cells start at `first`, and so do its groups.
SEQUENCE = record(first=int32, group_stop=int32, itemsets=int32)
PARTS = 16  # of the sequences
_HEADROOM = 16  # sums of three lanes, of which any may stand for "no match", must not overflow


class Shelves(NamedTuple):
    sequences: Array
    cells: Array
    groups: Array
    holders: Array  # the groups again, by rank and then by sequence
    holder_start: Array  # by rank
    item_of_rank: Array
    rank_of_item: Array
    own_utility: Array  # by rank: the utility of the item as a pattern
    utility_from: Array  # by rank and part: the same, in the sequences of that part and later


def lane_type(corpus: Corpus) -> Any:
    """The narrowest that holds a sequence's utility, or None."""
    richest = corpus.sequence_utility.max(initial=0)
    return next((kind for kind in (int32, int64) if richest < np.iinfo(kind).max // _HEADROOM), None)


def shelve(corpus: Corpus, like: Shelves | None = None) -> Shelves:
    """`like` gives the order of the items."""
    items, lengths = len(corpus.occurrence_start) - 2, np.diff(corpus.itemset_start[corpus.sequence_start])
    order = np.argsort(lengths, kind="stable")
    sequences, new_number = np.empty(len(order), SEQUENCE), np.empty(len(order), int32)
    sequences["first"] = sequences["group_stop"] = np.cumsum(lengths[order]) - lengths[order]
    sequences["itemsets"], new_number[order] = np.diff(corpus.sequence_start)[order], np.arange(len(order))
    shelves = Shelves(
        sequences,
        cells=np.empty(len(corpus.entries), record(itemset=int32, utility=lane_type(corpus))),
        groups=np.empty(len(corpus.entries), GROUP),
        holders=np.empty(len(corpus.entries), HOLDER),
        holder_start=np.zeros(items + 1, int32),
        item_of_rank=np.empty(items, int32),
        rank_of_item=np.empty(items, int32),
        own_utility=np.zeros(items, int64),
        utility_from=np.zeros(items * PARTS, int64),
    )
    if like is not None:
        shelves = shelves._replace(
            item_of_rank=like.item_of_rank, rank_of_item=like.rank_of_item, own_utility=like.own_utility
        )
    bind(_fill, shelves, corpus, new_number, np.empty(lengths.max(initial=items), PAIR))(like is None)
    return shelves


@kernel
def part_of(shelves: Shelves, sequence: int) -> int:
    return int(sequence) * PARTS // len(shelves.sequences)


@kernel
def _rank_items(shelves: Shelves, corpus: Corpus, heap: Array) -> None:
    own, best = shelves.own_utility, heap  # by item for now: its best entry, and in which sequence
    for item in range(len(own)):
        best[item].value = -1
    for sequence in range(len(shelves.sequences)):
        begin, end = sequence_entries(corpus, sequence)
        for index in range(begin, end):
            entry = corpus.entries[index]
            counted = best[entry.item].key if best[entry.item].value == sequence else 0
            own[entry.item] += max(entry.utility - counted, 0)
            best[entry.item].key, best[entry.item].value = max(entry.utility, counted), sequence
    for item in range(len(own)):
        push(heap, item, -own[item], item)
    for rank in range(len(own)):
        own[rank] = -heap[0].key
        item = pop(heap, len(own) - rank)
        shelves.item_of_rank[rank], shelves.rank_of_item[item] = item, rank


@kernel
def _fill(shelves: Shelves, corpus: Corpus, new_number: Array, heap: Array, needs_ranks: int) -> None:
    if needs_ranks:
        _rank_items(shelves, corpus, heap)
    count = 0
    for rank in range(len(shelves.item_of_rank)):
        item, shelves.holder_start[rank + 1] = shelves.item_of_rank[rank], count
        index, stop = int(corpus.occurrence_start[item]), corpus.occurrence_start[item + 1]
        while index < stop:
            row, size = corpus.occurrences[index].row, 0
            while index < stop and corpus.occurrences[index].row == row:
                entry = corpus.entries[corpus.occurrences[index].entry]
                size = push(heap, size, -max(entry.utility, 0), entry.itemset - corpus.sequence_start[row])
                index += 1
            _add_group(shelves, new_number[row], rank, heap, size)
            count += 1
        for part in range(PARTS - 1, 0, -1):
            shelves.utility_from[rank * PARTS + part - 1] += shelves.utility_from[rank * PARTS + part]
    _list_holders(shelves)


@kernel
def _add_group(shelves: Shelves, number: int, rank: int, heap: Array, size: int) -> None:
    sequence = shelves.sequences[number]
    place = sequence.group_stop
    first = sequence.first if place == sequence.first else shelves.groups[place - 1].stop
    shelves.groups[place].rank, shelves.groups[place].stop = rank, first + size
    sequence.group_stop += 1
    for taken in range(size):
        shelves.cells[first + taken].utility = -heap[0].key
        shelves.cells[first + taken].itemset = pop(heap, size - taken)
    shelves.utility_from[rank * PARTS + part_of(shelves, number)] += shelves.cells[first].utility


@kernel
def _list_holders(shelves: Shelves) -> None:
    """Counting sort: the next rank's place in `holder_start` holds each rank's start, and moves on to its end."""
    for number in range(len(shelves.sequences)):
        first = shelves.sequences[number].first
        for place in range(first, shelves.sequences[number].group_stop):
            group = shelves.groups[place]
            holder = shelves.holders[shelves.holder_start[group.rank + 1]]
            holder.sequence, holder.first, holder.stop = number, first, group.stop
            shelves.holder_start[group.rank + 1] += 1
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
