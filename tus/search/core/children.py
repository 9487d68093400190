"""One pass over a projection finds a node's children, with the SWU of each or else its utility and PEU."""

from typing import NamedTuple

from numpy import int32, int64

from ...model.limits import UNLIMITED
from ...model.steps import I_CONCATENATION, S_CONCATENATION, make_step, opens_itemset
from ...native import Array, Struct, kernel, struct
from ..matching.limits import has_windows, limits_gaps
from ..matching.markers import NONE, best_before, set_marker
from ..state import Search, after_pivot, entries_of, has_room, marker_end, threshold_of
from ..structures.buffers import per_step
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
_SWU, _SWU_AND_SPU, _SCORES, UTILITIES = range(4)  # what a pass adds up


class Tallies(NamedTuple):
    of_step: Array = per_step(TALLY)  # all zero between uses
    seen: Array = per_step(int32)  # the steps that have a tally
    order: Array = per_step(PAIR)  # a heap
    remaining: Remaining = Remaining()


@kernel
def _tally(
    tallies: Tallies, row: tuple[int, int, int], steps: int, step: int, utility: int, remaining: int, last: bool
) -> int:
    """Count one match of a child; a sequence adds only its best. Returns the new number of steps seen."""
    sums, number, row_swu = row
    tally = tallies.of_step[step]
    tallies.seen[steps] = step
    steps += tally.support == 0
    at_pivot = tally.row != number
    later = int(at_pivot) - 1  # a mask, since a branch here cannot be predicted
    tally.row = number
    tally.support += at_pivot
    if sums >= _SCORES:
        counted_utility = tally.row_utility & later
        tally.row_utility = max(utility, counted_utility | (utility & ~later))
        tally.utility += tally.row_utility - counted_utility
    if sums == UTILITIES:
        return steps
    tally.spu += spu(utility, remaining) & ~later
    if sums != _SCORES:
        tally.bound += row_swu & ~later
        return steps
    bound = 0 if last else peu(utility, remaining)  # no descendant goes on from a row's last entry
    counted_bound = tally.row_bound & later
    tally.row_bound = max(bound, counted_bound)
    tally.bound += max(bound - counted_bound, 0)
    return steps


@kernel
def tally_row(tallies: Tallies, search: Search, frame: Struct, row: Struct, sums: int, steps: int) -> int:
    about = sums, row.sequence + 1, 0 if sums >= _SCORES else swu(search.data, row.sequence)
    entries, markers, remaining = entries_of(search, frame), search.markers, tallies.remaining.utility
    begin, end, is_bounded, skipped = after_pivot(search, row), int(row.end), _SWU_AND_SPU <= sums <= _SCORES, 0
    if is_bounded:
        find_remaining(tallies.remaining, search, entries, row, search.rules.max_length - frame.length - 1)
    is_limited = frame.length > 0 and (limits_gaps(search.limits) or has_windows(search.limits))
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
            last, step = index == end, make_step(item, I_CONCATENATION)
            steps = _tally(tallies, about, steps, step, marker.utility + utility, rest, last)
            if best != NONE:
                step = make_step(item, S_CONCATENATION)
                steps = _tally(tallies, about, steps, step, markers[best].utility + utility, rest, last)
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
                step, utility = make_step(entry.item, S_CONCATENATION), markers[best].utility + entry.utility
                rest = remaining[index - begin] if is_bounded else 0
                steps = _tally(tallies, about, steps, step, utility, rest, index == end)
    search.state[0].records += end - begin - skipped
    return steps


@kernel
def _collect(tallies: Tallies, search: Search, frame: Struct, steps: int, scored: bool) -> None:
    """Push the children that matter: by priority, then I-concatenations first, then by item."""
    threshold, count = threshold_of(search), 0
    for index in range(steps):
        step = int(tallies.seen[index])
        tally = tallies.of_step[step]
        if tally.support >= frame.min_support and max(tally.utility, tally.bound) >= threshold:
            count = push(tallies.order, count, -hooks.priority(search, tally.spu), opens_itemset(step) << 32 | step)
    if has_room(search, search.children, frame.child_stop + count):
        for size in range(count, 0, -1):
            step = pop(tallies.order, size) & 0xFFFFFFFF
            child, tally = search.children[frame.child_stop], tallies.of_step[step]
            child.step, child.support, child.scored, child.offered = step, tally.support, scored, False
            child.utility, child.bound = tally.utility, tally.bound
            frame.child_stop += 1
    _clear_tallies(tallies, steps)


@kernel
def _clear_tallies(tallies: Tallies, steps: int) -> None:
    for index in range(steps):
        tally = tallies.of_step[tallies.seen[index]]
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
def _tally_children(tallies: Tallies, search: Search, frame: Struct, sums: int) -> int:
    """Returns how many there are."""
    steps = 0
    for index in range(row_count(search, frame)):
        steps = tally_row(tallies, search, frame, row_at(search, frame, index), sums, steps)
    return steps


@kernel
def find_candidates(tallies: Tallies, search: Search, frame: Struct, with_spu: bool) -> None:
    """Push the children whose SWU reaches the threshold."""
    _collect(tallies, search, frame, _tally_children(tallies, search, frame, _SWU_AND_SPU if with_spu else _SWU), False)


@kernel
def has_only_leaves(search: Search, frame: Struct) -> bool:
    return frame.length + 1 == search.rules.max_length


@kernel
def score_children(tallies: Tallies, search: Search, frame: Struct) -> None:
    """Push the children whose utility or PEU reaches the threshold."""
    steps = _tally_children(tallies, search, frame, UTILITIES if has_only_leaves(search, frame) else _SCORES)
    _collect(tallies, search, frame, steps, True)
