"""The database as kernels read it, indexed by item."""

from typing import NamedTuple

from numpy import int32

from ...native import Array, kernel, prefetch, record

LOOK_AHEAD = 8  # rows; far enough for a prefetch to arrive in time
LONG_SEQUENCE = 64  # entries, on average
OCCURRENCE = record(row=int32, entry=int32)


class Corpus(NamedTuple):
    """Threads share it."""

    entries: Array
    itemset_start: Array  # itemset -> entry
    sequence_start: Array  # sequence -> itemset
    occurrences: Array
    occurrence_start: Array  # item -> occurrence
    sequence_utility: Array  # of its positive entries
    has_long_sequences: int


@kernel
def sequence_entries(corpus: Corpus, sequence: int) -> tuple[int, int]:
    """Where a sequence's entries begin and end."""
    itemsets, entries = corpus.sequence_start, corpus.itemset_start
    return int(entries[itemsets[sequence]]), int(entries[itemsets[sequence + 1]])


@kernel
def prefetch_entries(entries: Array, begin: int, end: int) -> None:
    """Rows lie far apart, so the processor cannot foresee them. It does follow a long one by itself."""
    for line in range(6):
        prefetch(entries, min(begin + 4 * line, end - 1))


@kernel
def index_items(corpus: Corpus) -> int:
    """Fill in the occurrences and the sequences' utilities. Returns the length of the longest sequence.

    `occurrence_start` comes zeroed, with one element to spare.
    """
    entries, starts = corpus.entries, corpus.occurrence_start
    for index in range(len(entries)):
        starts[entries[index].item + 2] += 1
    for item in range(2, len(starts)):
        starts[item] += starts[item - 1]
    longest = 0
    for sequence in range(len(corpus.sequence_utility)):
        begin, end = sequence_entries(corpus, sequence)
        longest, utility = max(longest, end - begin), 0
        for index in range(begin, end):
            occurrence = corpus.occurrences[starts[entries[index].item + 1]]
            occurrence.row, occurrence.entry = sequence, index
            starts[entries[index].item + 1] += 1
            utility += max(entries[index].utility, 0)
        corpus.sequence_utility[sequence] = utility
    return longest
