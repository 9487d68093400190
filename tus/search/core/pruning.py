"""Drops the entries, markers, rows and children that no descendant in the answer can need."""

from ...native import Array, Struct, kernel
from ..state import UNBOUNDED, Search, after_pivot, entries_of, has_room, marker_end, threshold_of
from ..structures.indexed_database import prefetch_entries
from ..toplist.entry import comes_after_kth_pattern, has_kth_pattern
from ..tuning import PREFETCHED_ROWS
from . import hooks


@kernel
def keep_markers(frame: Struct, row: Struct, stop: int) -> None:
    """End the row's markers here. With none left, the row goes."""
    frame.lost_markers |= stop < row.stop
    row.stop = stop


@kernel
def keep_child(search: Search, frame: Struct, index: int, is_kept: bool) -> None:
    """Close up the node's children. Call it for each of them, in turn."""
    stop = frame.child_stop if index > frame.next_child else frame.next_child
    search.children[stop] = search.children[index]
    frame.child_stop = stop + is_kept


@kernel
def prune(search: Search, frame: Struct, slack: int) -> None:
    """Let the features drop what they can. Then drop each marker that nothing follows, and close up the rows."""
    hooks.prune_markers(search, frame, slack)
    rows, kept = search.rows, frame.first_row
    for row_index in range(frame.first_row, frame.row_stop):
        row = rows[row_index]
        stop = int(row.stop)
        while stop > row.first and search.markers[stop - 1].next == row.end:
            stop -= 1
        keep_markers(frame, row, stop)
        rows[kept] = row
        kept += stop > row.first
    frame.row_stop = kept


@kernel
def _largest_gain(search: Search) -> int:
    """The most that one item can add in one sequence. It is worked out when first needed, as few runs need it."""
    state, entries = search.state[0], search.data.entries
    if state.largest_gain == 0:
        least = most = 0
        for index in range(len(entries)):
            least, most = min(least, entries[index].utility), max(most, entries[index].utility)
        state.largest_gain = UNBOUNDED if least < 0 else most  # an item can also shed the sequences with a loss
    return state.largest_gain


@kernel
def _fewest_items(search: Search, length: int, utility: int, support: int) -> int:
    """No shorter descendant reaches the threshold."""
    lacking, gain, more = threshold_of(search) - utility, _largest_gain(search), 1
    if lacking > 0 and gain != UNBOUNDED:
        more += (lacking - 1) // gain // support  # in two steps, as the product could overflow
    return max(length + more, search.cutoffs.min_length)


@kernel
def descendants_can_enter(search: Search, length: int, utility: int, support: int, bound: int) -> bool:
    """For the pattern in `Search.path`, whose descendants are worth at most `bound`."""
    if bound != threshold_of(search) or not has_kth_pattern(search.top):
        return bound >= threshold_of(search)
    return not comes_after_kth_pattern(
        search.top, search.path, 0, length, _fewest_items(search, length, utility, support)
    )


@kernel
def delete_items(allowed: Array, search: Search, frame: Struct, size: int, staying: int, spare: bool) -> bool:
    """Copy the allowed items' entries, at most `staying`, to the frame's part of the stack. False if out of room.

    To `spare` keeps all of the pivot's itemset, as the printed definition does.
    """
    if not has_room(search, search.entries, frame.first_entry + staying + 1):
        return False
    search.state[0].records += size
    source, target, top = entries_of(search, frame), search.entries, frame.first_entry
    for row_index in range(frame.first_row, frame.row_stop):
        row = search.rows[row_index]
        coming = search.rows[min(row_index + PREFETCHED_ROWS, frame.row_stop - 1)]
        prefetch_entries(source, after_pivot(search, coming), coming.end)
        pivots_itemset = search.markers[row.first].itemset
        for marker_index in range(row.first, row.stop):
            marker = search.markers[marker_index]
            begin, marker.next = marker.next, top
            for index in range(begin, marker_end(search, row, marker_index)):
                stays = allowed[source[index].item] | (spare & (source[index].itemset == pivots_itemset))
                target[top] = source[index]  # always copied, since a branch here cannot be predicted
                top += stays
        row.end = top
    frame.entry_stop, frame.in_database = top, False
    return True
