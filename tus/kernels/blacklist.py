"""Strategy 3, the SRU blacklist: delete the items that no descendant in the answer can hold."""

from ..native import Record, kernel
from .layout import ENTRIES, HUGE, LOOK_AHEAD, Search, entries_of, has_room, prefetch_entries
from .pairing import drop_weak_rows, rows_are_apart
from .pruning import prune_markers
from .remaining import remaining_utility

_WORTHWHILE_SHARE = 20  # with `trim`, a round must delete one entry in this many


@kernel
def _weigh_items(search: Search, frame: Record) -> tuple[int, int, int]:
    """Bound, for each item, the descendants that hold it.

    Returns the number of items, the number of entries and the bound on all descendants.
    """
    entries, markers, scratch = entries_of(search, frame), search.stacks.markers, search.scratch
    weights, touched = scratch.weights, scratch.touched
    room = search.rules.max_length - frame.length - 1  # beside the item weighed
    items = size = total = 0
    for row_index in range(frame.first_row, frame.row_stop):
        row = search.stacks.rows[row_index]
        coming = search.stacks.rows[min(row_index + LOOK_AHEAD, frame.row_stop - 1)]
        prefetch_entries(entries, markers[coming.first].next, coming.end)
        begin, end = int(markers[row.first].next), int(row.end)
        remaining_utility(entries, begin, end, room, search.rules.max_gap, scratch)
        crowded = room < end - begin  # then the remaining utility may leave the item itself out
        reach = row_bound = 0
        # Each row counts from above all earlier ones, so a maximum within it needs no test of whose it is.
        floor = total + row_index + 1
        for marker_index in range(row.first, row.stop):
            marker = markers[marker_index]
            own_reach = max(marker.utility + scratch.remaining[marker.next - begin], 0)
            marker.reach = HUGE if crowded else own_reach
            reach = max(reach, own_reach)
            stop = markers[marker_index + 1].next if marker_index + 1 < row.stop else end
            for index in range(marker.next, stop):
                item = entries[index].item
                bound = reach + max(entries[index].utility, 0) if crowded else reach
                weight = weights[item]
                touched[items] = item
                items += weight.count == 0
                high = weight.high
                weight.high = max(high, floor + bound)
                weight.bound += max(floor + bound - max(high, floor), 0)
                weight.support += high < floor
                weight.count += 1
                row_bound = max(row_bound, bound)
        row.bound = row_bound
        size += end - begin
        total += row_bound
    search.state[0].records += size
    return items, size, total


@kernel
def _judge_items(search: Search, items: int) -> int:
    """Set `allowed` for the items weighed, clear their weights, and count the entries that stay."""
    cut, staying = search.listing.state[0].cut, 0
    for index in range(items):
        item = search.scratch.touched[index]
        weight = search.scratch.weights[item]
        allowed = (weight.bound >= cut) & (weight.support >= search.rules.min_support)
        search.scratch.allowed[item] = allowed
        staying += weight.count * allowed
        weight.bound = weight.high = weight.support = weight.count = 0
    return staying


@kernel
def _delete_items(search: Search, frame: Record) -> None:
    """Copy the allowed entries into the frame's own part of the stack."""
    source, target = entries_of(search, frame), search.stacks.entries
    markers, allowed = search.stacks.markers, search.scratch.allowed
    top = frame.first_entry
    for row_index in range(frame.first_row, frame.row_stop):
        row = search.stacks.rows[row_index]
        for marker_index in range(row.first, row.stop):
            marker = markers[marker_index]
            begin, marker.next = marker.next, top
            stop = markers[marker_index + 1].next if marker_index + 1 < row.stop else row.end
            for index in range(begin, stop):
                stays = allowed[source[index].item]
                target[top] = source[index]  # always copied, since a branch here cannot be predicted
                top += stays
        row.end = top
    frame.entry_stop, frame.in_corpus = top, 0


@kernel
def apply_blacklist(search: Search, frame: Record) -> bool:
    """Shrink the projection until it settles. True if it lost a marker."""
    dropped = 0
    while frame.first_row < frame.row_stop:
        items, size, total = _weigh_items(search, frame)
        staying = _judge_items(search, items)
        if staying == 0:
            frame.row_stop = frame.first_row
            break
        settled = (size - staying) * _WORTHWHILE_SHARE < size if search.rules.trim else staying == size
        if not settled:
            if not has_room(search.state, ENTRIES, search.stacks.entries, frame.first_entry + staying + 1):
                break
            search.state[0].records += size
            _delete_items(search, frame)
        dropped += prune_markers(search, frame, total - search.listing.state[0].cut)
        if settled and not frame.apart:
            frame.apart = rows_are_apart(search, frame, size)
        weak = drop_weak_rows(search, frame) if frame.apart else 0
        dropped += weak
        if settled and weak == 0:
            break
    return dropped > 0
