"""Indexes the database by item."""

from ..native import Array, kernel
from .layout import Corpus, sequence_entries


@kernel
def index_items(corpus: Corpus, gains: Array) -> int:
    """Fill in the occurrences, and each sequence's positive utility. Returns the longest one's length.

    `occurrence_start` comes zeroed, with one element to spare.
    """
    entries, starts = corpus.entries, corpus.occurrence_start
    for index in range(len(entries)):
        starts[entries[index].item + 2] += 1
    for item in range(2, len(starts)):
        starts[item] += starts[item - 1]
    longest = 0
    for sequence in range(len(gains)):
        begin, end = sequence_entries(corpus, sequence)
        longest, gain = max(longest, end - begin), 0
        for index in range(begin, end):
            occurrence = corpus.occurrences[starts[entries[index].item + 1]]
            occurrence.row, occurrence.entry = sequence, index
            starts[entries[index].item + 1] += 1
            gain += max(entries[index].utility, 0)
        gains[sequence] = gain
    return longest
