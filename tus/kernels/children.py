"""One pass over a projection gives every child's utility, support and bound."""

from ..native import Array, Record, kernel
from .heap import pop, push
from .layout import CHILDREN, NONE, OCCURRENCES, UNLIMITED, Scratch, Search, entries_of, has_room, sequence_entries
from .markers import best_within, set_marker
from .remaining import remaining_utility


@kernel
def _tally(scratch: Scratch, steps: int, step: int, row: int, utility: int, remaining: int, last: bool) -> int:
    """Count one match of a child; a row adds only its best. Returns the new number of steps seen."""
    tally = scratch.tallies[step]
    bound = 0 if last else max(utility + remaining, 0)  # PEU: no descendant goes on from a row's last entry
    scratch.touched[steps] = step
    steps += tally.support == 0
    fresh = tally.row != row
    seen = int(fresh) - 1  # a mask, since a branch here cannot be predicted
    counted_utility, counted_bound = tally.row_utility & seen, tally.row_bound & seen
    best = max(utility, counted_utility | (utility & ~seen))
    tally.row, tally.row_utility, tally.row_bound = row, best, max(bound, counted_bound)
    tally.utility += best - counted_utility
    tally.bound += max(bound - counted_bound, 0)
    tally.spu += (utility + remaining) & ~seen  # the first match ends at the pivot
    tally.support += fresh
    return steps


@kernel
def _tally_row(search: Search, entries: Array, row: Record, number: int, length: int, steps: int) -> int:
    markers, scratch, remaining = search.stacks.markers, search.scratch, search.scratch.remaining
    begin, end = int(markers[row.first].next), int(row.end)
    room = search.rules.max_length - length - 1
    remaining_utility(entries, begin, end, room, search.rules.max_gap, scratch)
    max_gap = search.rules.max_gap if length > 0 else UNLIMITED + 1
    best = NONE  # the best marker in an earlier itemset
    for marker_index in range(row.first, row.stop):
        marker = markers[marker_index]
        stop = markers[marker_index + 1].next if marker_index + 1 < row.stop else end
        index = int(marker.next)
        if best != NONE and marker.itemset - markers[best].itemset > max_gap:
            best = best_within(markers, row.first, marker_index, marker.itemset, max_gap)
        while index < stop and entries[index].itemset == marker.itemset:
            step, utility = 2 * entries[index].item, entries[index].utility
            index += 1
            rest, last = remaining[index - begin], index == end
            steps = _tally(scratch, steps, step, number, marker.utility + utility, rest, last)
            if best != NONE:
                steps = _tally(scratch, steps, step + 1, number, markers[best].utility + utility, rest, last)
        if best == NONE or marker.utility > markers[best].utility:
            best = marker_index
        while index < stop:
            entry = entries[index]
            if entry.itemset - markers[best].itemset > max_gap:
                best = best_within(markers, row.first, marker_index + 1, entry.itemset, max_gap)
                if best == NONE:
                    break
            index += 1
            utility = markers[best].utility + entry.utility
            steps = _tally(scratch, steps, 2 * entry.item + 1, number, utility, remaining[index - begin], index == end)
    search.state[0].records += end - begin
    return steps


@kernel
def _collect(search: Search, frame: Record, steps: int) -> None:
    """Push the children that matter, in the order of Strategy 2 or else I-concatenations first."""
    scratch, rules, cut = search.scratch, search.rules, search.listing.state[0].cut
    count = 0
    for index in range(steps):
        step = int(scratch.touched[index])
        tally = scratch.tallies[step]
        if frame.length + 1 == rules.max_length:
            tally.bound = 0
        if tally.support >= rules.min_support and max(tally.utility, tally.bound) >= cut:
            count = push(scratch.heap, count, -tally.spu if rules.sort else 0, (step & 1) << 32 | step)
    if has_room(search.state, CHILDREN, search.stacks.children, frame.child_stop + count):
        for size in range(count, 0, -1):
            step = pop(scratch.heap, size) & 0xFFFFFFFF
            child, tally = search.stacks.children[frame.child_stop], scratch.tallies[step]
            child.step, child.support = step, tally.support
            child.utility, child.bound = tally.utility, tally.bound
            frame.child_stop += 1
    for index in range(steps):
        tally = scratch.tallies[scratch.touched[index]]
        tally.utility = tally.bound = tally.spu = tally.row = tally.support = 0


@kernel
def find_children(search: Search, frame: Record) -> None:
    """For the root, which has no projection, each sequence in turn stands in as its only row."""
    corpus, rows, steps = search.corpus, search.stacks.rows, 0
    at_root = frame.length == 0
    for index in range(len(corpus.sequence_start) - 1 if at_root else frame.row_stop - frame.first_row):
        row = rows[0 if at_root else frame.first_row + index]
        if at_root:
            begin, end = sequence_entries(corpus, index)
            row.first, row.stop, row.end = 0, 1, end
            set_marker(search.stacks.markers[0], 0, NONE, NONE, begin)
        steps = _tally_row(search, entries_of(search, frame), row, index + 1, frame.length, steps)
    _collect(search, frame, steps)


@kernel
def _file_occurrences(search: Search, frame: Record, write: bool) -> None:
    """Advance the slot of each wanted item once per occurrence."""
    entries, slots = entries_of(search, frame), search.scratch.slots
    for row_index in range(frame.first_row, frame.row_stop):
        row = search.stacks.rows[row_index]
        begin = search.stacks.markers[row.first].next
        search.state[0].records += row.end - begin
        for index in range(begin, row.end):
            slot = slots[entries[index].item]
            slots[entries[index].item] = slot + (slot != 0)
            if write and slot != 0:
                occurrence = search.stacks.occurrences[slot - 1]
                occurrence.row, occurrence.entry = row_index, index


@kernel
def index_children(search: Search, frame: Record) -> None:
    """List where the item of each child worth entering occurs, so that projecting it scans nothing."""
    children, slots, wanted = search.stacks.children, search.scratch.slots, search.scratch.touched
    cut, items = search.listing.state[0].cut, 0
    for index in range(frame.next_child, frame.child_stop):
        item = children[index].step >> 1
        if children[index].bound >= cut and slots[item] == 0:
            slots[item], wanted[items] = 1, item  # slots count from 1, as 0 means unwanted
            items += 1
    if items == 0:
        return
    _file_occurrences(search, frame, False)
    for index in range(items):
        count = slots[wanted[index]] - 1
        slots[wanted[index]] = frame.occurrence_stop + 1
        frame.occurrence_stop += count
    for index in range(frame.next_child, frame.child_stop):
        children[index].first = slots[children[index].step >> 1] - 1
    if has_room(search.state, OCCURRENCES, search.stacks.occurrences, frame.occurrence_stop):
        _file_occurrences(search, frame, True)
    for index in range(frame.next_child, frame.child_stop):
        children[index].stop = slots[children[index].step >> 1] - 1
    for index in range(items):
        slots[wanted[index]] = 0
