"""The database as kernels read it, indexed by item."""

from typing import NamedTuple

import numpy as np
from numpy import int32

from ...model.database import QDatabase
from ...native import Array, bind, kernel, prefetch, struct
from ..tuning import LONG_SEQUENCE
from .buffers import Sizes

OCCURRENCE = struct(
    row=int32,  # the sequence, or the projected sequence
    entry=int32,
)


class IndexedDatabase(NamedTuple):
    """Threads share it."""

    entries: Array
    itemset_start: Array  # by itemset: its first entry
    sequence_start: Array  # by sequence: its first itemset
    occurrences: Array  # by item, and then in the order of the entries
    occurrence_start: Array  # by item: its first occurrence
    sequence_utility: Array  # by sequence: the sum of its positive entries
    has_long_sequences: int  # so long that looking an item up is quicker than reading one through


def first_occurrences(data: IndexedDatabase) -> Array:
    """Marks the first occurrence of each item in each sequence."""
    is_first = np.append(np.diff(data.occurrences["row"], prepend=-1) != 0, True)
    is_first[data.occurrence_start] = True
    return is_first[:-1]


def backwards(data: IndexedDatabase) -> IndexedDatabase:
    """Read from the end. Sequences, itemsets and items are all numbered from their last."""
    size, itemsets, items = len(data.entries), len(data.itemset_start) - 1, len(data.occurrence_start) - 2
    entries, occurrences = np.empty_like(data.entries), np.empty_like(data.occurrences)
    entries["utility"] = data.entries["utility"][::-1]
    for turned, source, field, count in (
        (entries, data.entries, "item", items),
        (entries, data.entries, "itemset", itemsets),
        (occurrences, data.occurrences, "row", len(data.sequence_utility)),
        (occurrences, data.occurrences, "entry", size),
    ):
        np.subtract(count - 1, source[field][::-1], out=turned[field])
    return data._replace(
        entries=entries,
        itemset_start=size - data.itemset_start[::-1],
        sequence_start=itemsets - data.sequence_start[::-1],
        occurrences=occurrences,
        occurrence_start=np.append(size - data.occurrence_start[items::-1], np.int32(size)),
        sequence_utility=data.sequence_utility[::-1].copy(),
    )


def indexed(db: QDatabase) -> tuple[IndexedDatabase, Sizes]:
    data = IndexedDatabase(
        db.entries,
        db.itemset_start,
        db.sequence_start,
        occurrences=np.empty(len(db.entries), OCCURRENCE),
        occurrence_start=np.zeros(len(db.items) + 2, np.int32),
        sequence_utility=np.empty(len(db), np.int64),
        has_long_sequences=len(db.entries) > LONG_SEQUENCE * len(db),
    )
    return data, Sizes(len(db.items), longest=bind(_index_items, data)())


@kernel
def sequence_entries(data: IndexedDatabase, sequence: int) -> tuple[int, int]:
    """Where a sequence's entries begin and end."""
    itemsets, entries = data.sequence_start, data.itemset_start
    return int(entries[itemsets[sequence]]), int(entries[itemsets[sequence + 1]])


@kernel
def prefetch_entries(entries: Array, begin: int, end: int) -> None:
    """Rows lie far apart, so the processor cannot foresee them. It does follow a long one by itself."""
    for line in range(6):
        prefetch(entries, min(begin + 4 * line, end - 1))


@kernel
def _index_items(data: IndexedDatabase) -> int:
    """Fill in the occurrences and the sequences' utilities. Returns the length of the longest sequence.

    `occurrence_start` comes zeroed, with one element to spare.
    """
    entries, starts = data.entries, data.occurrence_start
    for index in range(len(entries)):
        starts[entries[index].item + 2] += 1
    for item in range(2, len(starts)):
        starts[item] += starts[item - 1]
    longest = 0
    for sequence in range(len(data.sequence_utility)):
        begin, end = sequence_entries(data, sequence)
        longest, utility = max(longest, end - begin), 0
        for index in range(begin, end):
            occurrence = data.occurrences[starts[entries[index].item + 1]]
            occurrence.row, occurrence.entry = sequence, index
            starts[entries[index].item + 1] += 1
            utility += max(entries[index].utility, 0)
        data.sequence_utility[sequence] = utility
    return longest
