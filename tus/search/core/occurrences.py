"""Lists where the ending item of each child worth entering occurs, so that projecting the child scans nothing."""

from typing import NamedTuple

from numpy import int32

from ...model.extensions import item_of
from ...native import Array, Struct, kernel
from ..state import Search, after_pivot, entries_of, has_room, threshold_of
from ..structures.buffers import per_item


class Index(NamedTuple):
    next_place: Array = per_item(int32)  # counted from 1; 0 for an item that is not wanted, and between uses
    wanted: Array = per_item(int32)


@kernel
def _sort_occurrences(next_place: Array, search: Search, frame: Struct, write: bool) -> None:
    """One half of a counting sort: count the occurrences, or write them."""
    entries = entries_of(search, frame)
    for row_index in range(frame.first_row, frame.row_stop):
        row = search.rows[row_index]
        begin = after_pivot(search, row)
        search.state[0].records += row.end - begin
        for index in range(begin, row.end):
            place = next_place[entries[index].item]
            next_place[entries[index].item] = place + (place != 0)
            if write and place != 0:
                occurrence = search.occurrences[place - 1]
                occurrence.row, occurrence.entry = row_index, index


@kernel
def index_children(index: Index, search: Search, frame: Struct) -> None:
    children, next_place, wanted = search.children, index.next_place, index.wanted
    threshold, items = threshold_of(search), 0
    for child in range(frame.next_child, frame.child_stop):
        item = item_of(children[child].extension)
        if children[child].bound >= threshold and next_place[item] == 0:
            next_place[item], wanted[items] = 1, item
            items += 1
    if items == 0:
        return
    _sort_occurrences(next_place, search, frame, False)
    for place in range(items):
        count = next_place[wanted[place]] - 1
        next_place[wanted[place]] = frame.occurrence_stop + 1
        frame.occurrence_stop += count
    for child in range(frame.next_child, frame.child_stop):
        children[child].first = next_place[item_of(children[child].extension)] - 1
    if has_room(search, search.occurrences, frame.occurrence_stop):
        _sort_occurrences(next_place, search, frame, True)
    for child in range(frame.next_child, frame.child_stop):
        children[child].stop = next_place[item_of(children[child].extension)] - 1
    for place in range(items):
        next_place[wanted[place]] = 0
