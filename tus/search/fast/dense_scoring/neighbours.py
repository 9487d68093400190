"""For one middle item in one sequence: each other item's best utility before, beside and after each occurrence.

A table has a row for each occurrence, and a column for each item that is still of interest. A negative cell means
that the item is not there.
"""

from typing import NamedTuple

import numpy as np
from numpy import int32, int64

from ....model.limits import UNLIMITED
from ....native import Array, kernel, struct
from ....native.lanes import WIDE_LANES, larger, load_wide_lanes, smaller, store_lanes
from ...matching.limits import first_after, first_before, last_after, last_before
from ...matching.markers import NONE
from ...state import MatchLimits, Search, has_room
from ...structures.buffers import fixed, growing
from ...structures.indexed_database import IndexedDatabase

BEFORE, BESIDE, AFTER = range(3)
PLACES = (BEFORE, BESIDE, AFTER)
_HEADROOM = 16  # sums of three cells, of which any may stand for "not there", must not overflow

CURSOR = struct(
    next=int64,  # the middle item's next occurrence in the database
    stop=int64,  # the one after its last
    count=int64,  # its occurrences in the present sequence
)
# A row of a table, and what the rest of a pattern earns at that occurrence.
TERM = struct(
    row=int64,  # its first cell
    utility=int64,
)


class Columns(NamedTuple):
    """Which items the tables of each place have."""

    of_item: Array  # by place and item. The items that a table lacks share the first column past its width
    items: Array  # by place and column
    counts: Array  # by place
    widths: Array  # by place: the count, rounded up to whole vectors
    stride: int  # between the places in `of_item` and `items`


class Neighbours(NamedTuple):
    """Of the data, or of the baseline."""

    data: IndexedDatabase
    limits: MatchLimits
    cells: Array  # the entries' items, and their utilities in `unit`s
    unit: int
    absent: int  # so far below zero that no sum of utilities makes up for it
    tables: Array  # those of the three places, end to end
    cursor: Array = fixed(CURSOR)
    starts: Array = fixed(int64, len(PLACES))  # of the tables
    utilities: Array = growing(int64)  # by occurrence: the middle item's own
    terms: Array = growing(TERM)


def fits_lanes(data: IndexedDatabase, lane: type = int64, unit: int = 1) -> bool:
    return int(data.entries["utility"].max(initial=0)) // unit < np.iinfo(lane).max // _HEADROOM


def neighbours_in(search: Search, lane: type, unit: int) -> Neighbours:
    cells = np.empty(len(search.data.entries), struct(item=int32, utility=lane))
    cells["item"], cells["utility"] = search.data.entries["item"], search.data.entries["utility"] // unit
    return Neighbours(search.data, search.limits, cells, unit, np.iinfo(lane).min // 4, growing(lane))


@kernel
def start_at(neighbours: Neighbours, item: int) -> None:
    cursor, starts = neighbours.cursor[0], neighbours.data.occurrence_start
    cursor.next, cursor.stop = starts[item], starts[item + 1]


@kernel
def next_sequence(neighbours: Neighbours) -> int:
    cursor = neighbours.cursor[0]
    return neighbours.data.occurrences[cursor.next].row if cursor.next < cursor.stop else UNLIMITED


@kernel
def row_of(neighbours: Neighbours, columns: Columns, place: int, occurrence: int) -> int:
    return neighbours.starts[place] + occurrence * (columns.widths[place] + WIDE_LANES)


@kernel
def fill_tables(neighbours: Neighbours, columns: Columns, search: Search, sequence: int) -> None:
    """For the occurrences at the cursor. Each table has one more row, for the largest of each column."""
    data, cursor, count, size = neighbours.data, neighbours.cursor[0], 0, 0
    while cursor.next + count < cursor.stop and data.occurrences[cursor.next + count].row == sequence:
        count += 1
    for place in range(len(neighbours.starts)):
        neighbours.starts[place] = size
        size = row_of(neighbours, columns, place, count + 1)
    cursor.count = count
    if not (
        has_room(search, neighbours.tables, size)
        and has_room(search, neighbours.utilities, count)
        and has_room(search, neighbours.terms, count + 1)
    ):
        return
    for occurrence in range(count):
        neighbours.utilities[occurrence] = neighbours.cells[data.occurrences[cursor.next + occurrence].entry].utility
    for place in range(len(neighbours.starts)):
        if columns.counts[place] > 0:
            search.state[0].records += _fill_table(neighbours, columns, place, sequence)


@kernel
def _itemsets_at(neighbours: Neighbours, place: int, sequence: int, itemset: int) -> tuple[int, int]:
    """Where an item can lie that is in this place to one in this itemset."""
    limits, starts = neighbours.limits, neighbours.data.sequence_start
    if place == BEFORE:
        return max(first_before(limits, itemset), starts[sequence]), last_before(limits, itemset) + 1
    if place == AFTER:
        return first_after(limits, itemset), min(last_after(limits, itemset) + 1, starts[sequence + 1])
    return itemset, itemset + 1


@kernel
def _fill_table(neighbours: Neighbours, columns: Columns, place: int, sequence: int) -> int:
    """Rows are filled from the narrowest range on. One whose range holds the last one's starts as a copy of that."""
    data, cells, tables, cursor = neighbours.data, neighbours.cells, neighbours.tables, neighbours.cursor[0]
    width, of_item = columns.widths[place], place * columns.stride
    largest = row_of(neighbours, columns, place, cursor.count)
    nothing = smaller(load_wide_lanes(tables, largest), neighbours.absent)
    nothing = larger(nothing, neighbours.absent)
    for column in range(0, width, WIDE_LANES):
        store_lanes(tables, largest + column, nothing)
    done_first = done_stop = done_row = records = 0
    for turn in range(cursor.count):
        occurrence = cursor.count - 1 - turn if place == AFTER else turn
        itemset = data.entries[data.occurrences[cursor.next + occurrence].entry].itemset
        first, stop = _itemsets_at(neighbours, place, sequence, itemset)
        row, goes_on = row_of(neighbours, columns, place, occurrence), first <= done_first < done_stop <= stop
        for column in range(0, width, WIDE_LANES):
            store_lanes(tables, row + column, load_wide_lanes(tables, done_row + column) if goes_on else nothing)
        begin = done_stop if goes_on and place == BEFORE else first
        end = done_first if goes_on and place == AFTER else max(stop, begin)
        for index in range(data.itemset_start[begin], data.itemset_start[end]):
            at = row + columns.of_item[of_item + cells[index].item]
            tables[at] = max(tables[at], cells[index].utility)
        for column in range(0, width, WIDE_LANES):
            best = larger(load_wide_lanes(tables, largest + column), load_wide_lanes(tables, row + column))
            store_lanes(tables, largest + column, best)
        records += (data.itemset_start[end] - data.itemset_start[begin] + width // 8) // 2
        done_first, done_stop, done_row = first, stop, row
    return records


@kernel
def list_terms(neighbours: Neighbours, columns: Columns, near: int, column: int, far: int) -> int:
    """The occurrences that can give the best match with this column's item, or with none, and any item at `far`.

    Without a longest gap, an occurrence reaches all that the next one does, so that one must earn more to matter.
    """
    count, kept, best = neighbours.cursor[0].count, 0, -1
    is_nested = far != BESIDE and len(neighbours.limits.first_before) == 0
    for turn in range(count):
        occurrence = count - 1 - turn if far == BEFORE else turn
        utility = neighbours.utilities[occurrence]
        if column != NONE:
            utility += neighbours.tables[row_of(neighbours, columns, near, occurrence) + column]
        neighbours.terms[kept].row, neighbours.terms[kept].utility = (
            row_of(neighbours, columns, far, occurrence),
            utility,
        )
        kept += utility > best
        best = max(best, utility) if is_nested else best
    return kept
