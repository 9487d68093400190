"""Builds a node's projected database: its rows and their markers. Entries are not copied."""

from ...model.extensions import opens_itemset
from ...native import Array, Struct, kernel, prefetch
from ..matching.markers import NONE, best_before, mark_first, mark_following, set_marker
from ..matching.matcher import Matcher, mark_matches, place_elements, start_matching
from ..state import Search, entries_of, has_room, is_out_of_room
from ..structures.indexed_database import sequence_entries
from ..tuning import PREFETCHED_ROWS
from . import hooks
from .bounds import swu


@kernel
def _add_row(rows: Array, frame: Struct, sequence: int, first: int, stop: int, end: int, bound: int) -> None:
    if first < stop:
        row = rows[frame.row_stop]
        row.sequence, row.first, row.stop, row.end, row.bound = sequence, first, stop, end, bound
        frame.row_stop += 1
        frame.marker_stop = stop


@kernel
def _add_sequence(search: Search, frame: Struct, sequence: int, first: int, stop: int) -> None:
    end = sequence_entries(search.data, sequence)[1]
    _add_row(search.rows, frame, sequence, first, stop, end, swu(search.data, sequence))


@kernel
def start_frame(search: Search, parent: Struct, length: int) -> Struct:
    """An empty projection on top of the parent's."""
    frame = search.frames[parent.depth + 1]
    frame.depth, frame.length, frame.in_database = parent.depth + 1, length, parent.in_database
    frame.is_taken_over, frame.is_skipped = parent.is_taken_over, False
    frame.min_support = max(parent.min_support, search.cutoffs.min_support)
    frame.first_row = frame.row_stop = parent.row_stop
    frame.first_entry = frame.entry_stop = parent.entry_stop
    frame.next_child = frame.child_stop = parent.child_stop
    frame.marker_stop, frame.occurrence_stop = parent.marker_stop, parent.occurrence_stop
    hooks.node_started(search, frame)
    return frame


@kernel
def _project_item(search: Search, frame: Struct, index: int, stop: int) -> None:
    """At the first level, every occurrence of the item is a match."""
    data = search.data
    while index < stop:
        sequence, top = data.occurrences[index].row, frame.marker_stop
        while index < stop and data.occurrences[index].row == sequence:
            coming = data.occurrences[min(index + 2 * PREFETCHED_ROWS, stop - 1)]
            prefetch(data.entries, coming.entry)
            prefetch(data.itemset_start, data.sequence_start[coming.row + 1])
            at = data.occurrences[index].entry
            mark_first(search, top, data.entries[at].utility, data.entries[at].itemset, at + 1)
            top += 1
            index += 1
        _add_sequence(search, frame, sequence, frame.marker_stop, top)


@kernel
def _project_concatenation(search: Search, frame: Struct, child: Struct) -> None:
    """Pair each occurrence of the child's item with the parent's marker that it extends."""
    entries, markers, occurrences = entries_of(search, frame), search.markers, search.occurrences
    index = int(child.first)
    while index < child.stop:
        row_index, top = occurrences[index].row, frame.marker_stop
        row = search.rows[row_index]
        cursor, best = int(row.first), NONE
        while index < child.stop and occurrences[index].row == row_index:
            at = occurrences[index].entry
            itemset, utility = entries[at].itemset, entries[at].utility
            if opens_itemset(child.extension):
                cursor, best = best_before(search, row.first, row.stop, cursor, best, itemset)
                top = mark_following(search, best, top, utility, itemset, at + 1)
            else:
                while cursor < row.stop and markers[cursor].itemset <= itemset:
                    joined = markers[cursor]
                    if joined.itemset == itemset and has_room(search, markers, top + 1):
                        set_marker(markers[top], joined.utility + utility, itemset, joined.last, joined.link, at + 1)
                        top += 1
                    cursor += 1
            index += 1
        _add_row(search.rows, frame, row.sequence, frame.marker_stop, top, row.end, row.bound)


@kernel
def _has_room_for(search: Search, frame: Struct, occurrences: int) -> bool:
    """Each occurrence makes at most one row, and at the first level one marker."""
    search.state[0].records += occurrences
    return has_room(search, search.markers, frame.marker_stop + occurrences) and has_room(
        search, search.rows, frame.row_stop + occurrences
    )


@kernel
def project(matcher: Matcher, search: Search, frame: Struct, child: Struct) -> None:
    if frame.length == 1:
        project_path(matcher, search, frame)
    elif _has_room_for(search, frame, child.stop - child.first):
        _project_concatenation(search, frame, child)


@kernel
def project_path(matcher: Matcher, search: Search, frame: Struct) -> None:
    """Project the pattern in `Search.path` straight from the database, with no parent."""
    first, stop = start_matching(matcher, search, frame.length)
    if not _has_room_for(search, frame, stop - first):
        return
    if frame.length == 1:
        _project_item(search, frame, first, stop)
        return
    for occurrence in range(first, stop):
        if place_elements(matcher, search, occurrence):
            first_marker, marker_stop = mark_matches(matcher, search, frame.marker_stop)
            if is_out_of_room(search):
                return
            _add_sequence(search, frame, search.data.occurrences[occurrence].row, first_marker, marker_stop)
