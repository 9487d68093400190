"""One pass over a projection of latest matches counts each child's occasions, their total and its support."""

from typing import NamedTuple

from numpy import int32, int64

from ...model.extensions import I_CONCATENATION, S_CONCATENATION, make_extension
from ...native import Array, Struct, kernel, struct
from ..matching.limits import has_limits
from ..matching.markers import NONE, nearest_before
from ..state import Search, after_pivot, entries_of, marker_end
from ..structures.buffers import per_extension
from .children import row_at, row_count
from .scored_children import Ranks, add_child, rank_children

# For one child.
COUNT = struct(
    total=int64,
    occasions=int32,
    support=int32,
    end=int64,  # the itemset after its last occasion so far; itemsets are numbered through all sequences
)


class Counts(NamedTuple):
    of_extension: Array = per_extension(COUNT)  # all zero between uses
    seen: Array = per_extension(int32)  # the extensions that have a count


@kernel
def _count(counts: Counts, seen: int, extension: int, first: int, start: int, itemset: int, utility: int) -> int:
    """Take in one match, in the sequence that begins at `first`. Returns the new number of extensions seen."""
    count = counts.of_extension[extension]
    end = count.end
    counts.seen[seen] = extension
    is_new = -int(start >= end)  # a mask, since a branch here cannot be predicted
    count.support += end <= first
    count.occasions -= is_new
    count.total += utility & is_new
    count.end = end + ((itemset + 1 - end) & is_new)
    return seen + (end == 0)


@kernel
def count_row(counts: Counts, search: Search, frame: Struct, row: Struct, seen: int) -> int:
    entries, markers, first = entries_of(search, frame), search.markers, search.data.sequence_start[row.sequence]
    search.state[0].records += row.end - after_pivot(search, row)
    if frame.length == 0:
        for index in range(after_pivot(search, row), row.end):
            entry, extension = entries[index], make_extension(entries[index].item, S_CONCATENATION)
            seen = _count(counts, seen, extension, first, entry.itemset, entry.itemset, entry.utility)
        return seen
    is_limited, cursor, near = has_limits(search.limits), int(row.first), NONE
    for marker_index in range(row.first, row.stop):
        marker, stop = markers[marker_index], marker_end(search, row, marker_index)
        index, itemset = int(marker.next), marker.itemset
        if is_limited:
            cursor, near = nearest_before(search, row.first, row.stop, cursor, itemset)
        while index < stop and entries[index].itemset == itemset:
            entry, index = entries[index], index + 1
            extension = make_extension(entry.item, I_CONCATENATION)
            seen = _count(counts, seen, extension, first, marker.last, itemset, marker.utility + entry.utility)
            if near != NONE:
                extension, utility = make_extension(entry.item, S_CONCATENATION), markers[near].utility + entry.utility
                seen = _count(counts, seen, extension, first, markers[near].last, itemset, utility)
        near = marker_index
        start, earned = marker.last, marker.utility
        for at in range(index, stop):
            entry = entries[at]
            if is_limited and entry.itemset != itemset:
                itemset = entry.itemset
                cursor, near = nearest_before(search, row.first, row.stop, cursor, itemset)
                if near != NONE:
                    start, earned = markers[near].last, markers[near].utility
                elif cursor > marker_index:  # too far, and so are the entries after it
                    search.state[0].records -= stop - at
                    break
            if near != NONE:
                extension = make_extension(entry.item, S_CONCATENATION)
                seen = _count(counts, seen, extension, first, start, entry.itemset, earned + entry.utility)
    return seen


@kernel
def count_children(counts: Counts, search: Search, frame: Struct) -> int:
    """Returns how many there are. The caller clears each count."""
    seen = 0
    for index in range(row_count(search, frame)):
        seen = count_row(counts, search, frame, row_at(search, frame, index), seen)
    return seen


@kernel
def clear_count(count: Struct) -> None:
    count.total = count.occasions = count.support = count.end = 0


class Counting(NamedTuple):
    """Scores children by their occasions, or else by their support. Either is its own bound."""

    by_support: int = False
    counts: Counts = Counts()
    ranks: Ranks = Ranks()

    @kernel
    def find_children(self, search: Search, frame: Struct) -> None:
        for index in range(count_children(self.counts, search, frame)):
            count = self.counts.of_extension[self.counts.seen[index]]
            score = count.support if self.by_support else count.occasions
            add_child(search, frame, self.counts.seen[index], count.support, score, score)
            clear_count(count)
        rank_children(self.ranks, search, frame)
