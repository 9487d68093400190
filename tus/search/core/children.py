"""One pass over a projection finds a node's children, with the SWU of each or else its utility and PEU."""

from typing import NamedTuple

from numpy import int32, int64

from ...model.extensions import I_CONCATENATION, S_CONCATENATION, make_extension, opens_itemset
from ...model.limits import UNLIMITED
from ...native import Array, Struct, kernel, struct
from ..matching.limits import has_limits
from ..matching.markers import NONE, best_before, set_marker
from ..state import Search, after_pivot, entries_of, has_room, marker_end, threshold_of
from ..structures.buffers import per_extension
from ..structures.heap import PAIR, pop, push
from ..structures.indexed_database import sequence_entries
from . import hooks
from .bounds import Remaining, find_remaining, peu, spu, swu

# Sums over the projected sequences, for one child.
TALLY = struct(
    utility=int64,
    bound=int64,  # its SWU or its PEU
    spu=int64,
    row_utility=int64,  # what the sequence last seen has added to `utility`
    row_bound=int64,  # and to `bound`
    row=int32,  # that sequence, counted from 1
    support=int32,
)
# What a pass adds up. Under GIVEN, the caller has put a bound for a row's i-th entry, from 1, in
# `remaining.utility[i]`, and a child gets that of its first entry. Those bounds then stand in for its SPU too.
_SWU, GIVEN, _SWU_AND_SPU, SCORES, UTILITIES = range(5)


class Tallies(NamedTuple):
    of_extension: Array = per_extension(TALLY)  # all zero between uses
    seen: Array = per_extension(int32)  # the extensions that have a tally
    order: Array = per_extension(PAIR)  # a heap
    remaining: Remaining = Remaining()


@kernel
def _tally(
    tallies: Tallies,
    row: tuple[int, int, int],
    extensions: int,
    extension: int,
    utility: int,
    remaining: int,
    last: bool,
) -> int:
    """Count one match of a child; a sequence adds only its best. Returns the new number of extensions seen."""
    sums, number, row_swu = row
    tally = tallies.of_extension[extension]
    tallies.seen[extensions] = extension
    extensions += tally.support == 0
    at_pivot = tally.row != number
    later = int(at_pivot) - 1  # a mask, since a branch here cannot be predicted
    tally.row = number
    tally.support += at_pivot
    if sums >= SCORES:
        counted_utility = tally.row_utility & later
        tally.row_utility = max(utility, counted_utility | (utility & ~later))
        tally.utility += tally.row_utility - counted_utility
    if sums == UTILITIES:
        return extensions
    tally.spu += spu(utility, remaining) & ~later
    if sums != SCORES:
        tally.bound += (remaining if sums == GIVEN else row_swu) & ~later
        return extensions
    bound = 0 if last else peu(utility, remaining)  # no descendant goes on from a row's last entry
    counted_bound = tally.row_bound & later
    tally.row_bound = max(bound, counted_bound)
    tally.bound += max(bound - counted_bound, 0)
    return extensions


@kernel
def tally_row(tallies: Tallies, search: Search, frame: Struct, row: Struct, sums: int, extensions: int) -> int:
    about = sums, row.sequence + 1, 0 if sums >= SCORES else swu(search.data, row.sequence)
    entries, markers, remaining = entries_of(search, frame), search.markers, tallies.remaining.utility
    begin, end, is_bounded, skipped = after_pivot(search, row), int(row.end), GIVEN <= sums <= SCORES, 0
    if is_bounded and sums != GIVEN:
        find_remaining(tallies.remaining, search, entries, row, search.cutoffs.max_length - frame.length - 1)
    is_limited = frame.length > 0 and (has_limits(search.limits))
    cursor, best = int(row.first), NONE  # the best marker that a new element may follow
    for marker_index in range(row.first, row.stop):
        marker, stop = markers[marker_index], marker_end(search, row, marker_index)
        index = int(marker.next)
        if is_limited:
            cursor, best = best_before(search, row.first, row.stop, cursor, best, marker.itemset)
        while index < stop and entries[index].itemset == marker.itemset:
            item, utility = entries[index].item, entries[index].utility
            index += 1
            rest = remaining[index - begin] if is_bounded else 0
            last, extension = index == end, make_extension(item, I_CONCATENATION)
            extensions = _tally(tallies, about, extensions, extension, marker.utility + utility, rest, last)
            if best != NONE:
                extension = make_extension(item, S_CONCATENATION)
                extensions = _tally(tallies, about, extensions, extension, markers[best].utility + utility, rest, last)
        if not is_limited and (best == NONE or marker.utility > markers[best].utility):
            best = marker_index
        itemset = marker.itemset
        while index < stop:
            entry = entries[index]
            if is_limited and entry.itemset != itemset:
                itemset = entry.itemset
                cursor, best = best_before(search, row.first, row.stop, cursor, best, itemset)
                if best == NONE and cursor > marker_index:  # too far, and so are the entries after it
                    skipped += stop - index
                    break
            index += 1
            if best != NONE:
                extension, utility = make_extension(entry.item, S_CONCATENATION), markers[best].utility + entry.utility
                rest = remaining[index - begin] if is_bounded else 0
                extensions = _tally(tallies, about, extensions, extension, utility, rest, index == end)
    search.state[0].records += end - begin - skipped
    return extensions


@kernel
def push_children(tallies: Tallies, search: Search, frame: Struct, extensions: int, scored: bool) -> None:
    """Push the children that matter: by priority, then I-concatenations first, then by item."""
    threshold, count = threshold_of(search), 0
    for index in range(extensions):
        extension = int(tallies.seen[index])
        tally = tallies.of_extension[extension]
        if tally.support >= frame.min_support and max(tally.utility, tally.bound) >= threshold:
            count = push(
                tallies.order, count, -hooks.priority(search, tally.spu), opens_itemset(extension) << 32 | extension
            )
    if has_room(search, search.children, frame.child_stop + count):
        for size in range(count, 0, -1):
            extension = pop(tallies.order, size) & 0xFFFFFFFF
            child, tally = search.children[frame.child_stop], tallies.of_extension[extension]
            child.extension, child.support, child.scored, child.offered = extension, tally.support, scored, False
            child.score, child.bound = tally.utility, tally.bound
            frame.child_stop += 1
    clear_tallies(tallies, extensions)


@kernel
def clear_tallies(tallies: Tallies, extensions: int) -> None:
    for index in range(extensions):
        tally = tallies.of_extension[tallies.seen[index]]
        tally.utility = tally.bound = tally.spu = tally.row = tally.support = 0


@kernel
def row_count(search: Search, frame: Struct) -> int:
    return len(search.data.sequence_start) - 1 if frame.length == 0 else frame.row_stop - frame.first_row


@kernel
def row_at(search: Search, frame: Struct, index: int) -> Struct:
    """The root has no projection, so each sequence in turn is made its only row."""
    if frame.length > 0:
        return search.rows[frame.first_row + index]
    row = search.rows[0]
    begin, end = sequence_entries(search.data, index)
    row.sequence, row.first, row.stop, row.end = index, 0, 1, end
    set_marker(search.markers[0], 0, NONE, UNLIMITED, NONE, begin)
    return row


@kernel
def tally_children(tallies: Tallies, search: Search, frame: Struct, sums: int) -> int:
    """Returns how many there are."""
    extensions = 0
    for index in range(row_count(search, frame)):
        extensions = tally_row(tallies, search, frame, row_at(search, frame, index), sums, extensions)
    return extensions


@kernel
def find_candidates(tallies: Tallies, search: Search, frame: Struct, with_spu: bool) -> None:
    """Push the children whose SWU reaches the threshold."""
    extensions = tally_children(tallies, search, frame, _SWU_AND_SPU if with_spu else _SWU)
    push_children(tallies, search, frame, extensions, False)


@kernel
def room_below(search: Search, frame: Struct) -> int:
    """How many more items a child of this node can take."""
    return min(search.cutoffs.max_length, search.state[0].longest) - frame.length - 1


@kernel
def has_only_leaves(search: Search, frame: Struct) -> bool:
    return room_below(search, frame) == 0


@kernel
def score_children(tallies: Tallies, search: Search, frame: Struct) -> None:
    """Push the children whose utility or PEU reaches the threshold."""
    extensions = tally_children(tallies, search, frame, UTILITIES if has_only_leaves(search, frame) else SCORES)
    push_children(tallies, search, frame, extensions, True)
