"""For one middle item in one sequence: each other item's nearest event before, beside and after each occurrence.

A table has a row for each occurrence, and a column for each item that is still of interest. A row holds the ends of
those events, each of which is the itemset after the event's own or else ABSENT, and then their utilities.
"""

from typing import NamedTuple

import numpy as np
from numpy import int32, int64

from ....model.limits import UNLIMITED
from ....native import Array, kernel, struct
from ....native.lanes import WIDE_LANES, is_below, larger, load_wide_lanes, smaller, store_lanes
from ...matching.limits import first_after, first_before, last_after, last_before, window_end
from ...matching.markers import NONE
from ...state import MatchLimits, Search, has_room
from ...structures.buffers import fixed, growing
from ...structures.indexed_database import IndexedDatabase

BEFORE, BESIDE, AFTER = range(3)
PLACES = (BEFORE, BESIDE, AFTER)
ABSENT = UNLIMITED

CURSOR = struct(
    next=int64,  # the middle item's next occurrence in the database
    stop=int64,  # the one after its last
    count=int64,  # its occurrences in the present sequence
)
# A match of the middle and the near item, which a far item may complete.
TERM = struct(
    row=int64,  # the first cell of the far items' row
    utility=int64,
    start=int64,  # the itemset after its first
    limit=int64,  # a far item's end must be below this, or else a later match is nearer or the window has closed
)
REACH = struct(
    itemset=int64,
    first_after=int64,  # the first itemset that may follow it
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
    cells: Array  # the entries, with their ends and their utilities in lanes
    factor: int  # with which the tested figure is in the unit of the excess
    tables: Array  # those of the three places, end to end
    cursor: Array = fixed(CURSOR)
    starts: Array = fixed(int64, len(PLACES))  # of the tables
    utilities: Array = growing(int64)  # by occurrence: the middle item's own
    terms: Array = growing(TERM)
    reaches: Array = growing(REACH)  # by occurrence


def neighbours_in(search: Search, lane: type, factor: int, is_paired: bool) -> Neighbours:
    """Paired figures are subtracted in their lanes, and so get their factor first."""
    entries = search.data.entries
    cells = np.empty(len(entries), struct(item=int32, end=int32, utility=lane))
    cells["item"], cells["end"] = entries["item"], entries["itemset"] + 1
    cells["utility"] = entries["utility"] * factor if is_paired else entries["utility"]
    return Neighbours(search.data, search.limits, cells, 1 if is_paired else factor, growing(lane))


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
    return neighbours.starts[place] + 2 * occurrence * half_of(columns, place)


@kernel
def half_of(columns: Columns, place: int) -> int:
    """From a row's ends to its utilities."""
    return columns.widths[place] + WIDE_LANES


@kernel
def fill_tables(neighbours: Neighbours, columns: Columns, search: Search, sequence: int) -> None:
    """For the occurrences at the cursor. Each table has one more row, for the least end in each column."""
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
        and has_room(search, neighbours.reaches, count)
    ):
        return
    for occurrence in range(count):
        cell, reach = neighbours.cells[data.occurrences[cursor.next + occurrence].entry], neighbours.reaches[occurrence]
        neighbours.utilities[occurrence], reach.itemset = cell.utility, cell.end - 1
        reach.first_after = first_after(neighbours.limits, reach.itemset)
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
    width, half, of_item = columns.widths[place], half_of(columns, place), place * columns.stride
    least = row_of(neighbours, columns, place, cursor.count)
    nothing = larger(load_wide_lanes(tables, least) & 0, ABSENT)
    for column in range(0, width, WIDE_LANES):
        store_lanes(tables, least + column, nothing)
    done_first = done_stop = done_row = records = 0
    for turn in range(cursor.count):
        occurrence = cursor.count - 1 - turn if place == AFTER else turn
        first, stop = _itemsets_at(neighbours, place, sequence, neighbours.reaches[occurrence].itemset)
        row, goes_on = row_of(neighbours, columns, place, occurrence), first <= done_first < done_stop <= stop
        goes_on &= first == done_first if place == BEFORE else stop == done_stop
        for column in range(0, width, WIDE_LANES):
            store_lanes(tables, row + column, load_wide_lanes(tables, done_row + column) if goes_on else nothing)
            if goes_on:
                store_lanes(tables, row + half + column, load_wide_lanes(tables, done_row + half + column))
        begin = data.itemset_start[done_stop if goes_on and place == BEFORE else first]
        end = max(data.itemset_start[done_first if goes_on and place == AFTER else stop], begin)
        for count in range(end - begin):  # the nearest is written last
            cell = cells[end - 1 - count if place == AFTER else begin + count]
            at = row + columns.of_item[of_item + cell.item]
            tables[at], tables[at + half] = cell.end, cell.utility
        for column in range(0, width, WIDE_LANES):
            ends = smaller(load_wide_lanes(tables, least + column), load_wide_lanes(tables, row + column))
            store_lanes(tables, least + column, ends)
        records += (end - begin + width // 4) // 2
        done_first, done_stop, done_row = first, stop, row
    return records


@kernel
def list_terms(neighbours: Neighbours, columns: Columns, near: int, column: int, far: int) -> int:
    """The matches of the middle item with this column's item, or with none, in order. Returns how many there are."""
    tables, terms, kept = neighbours.tables, neighbours.terms, 0
    for occurrence in range(neighbours.cursor[0].count):
        reach, term = neighbours.reaches[occurrence], terms[kept]
        start, utility = reach.itemset + 1, neighbours.utilities[occurrence]
        if column != NONE:
            at = row_of(neighbours, columns, near, occurrence) + column
            start, utility = tables[at], utility + tables[at + half_of(columns, near)]
        last = NONE if start == ABSENT else window_end(neighbours.limits, start - 1)
        if last < reach.itemset:
            continue
        term.row, term.utility, term.start = row_of(neighbours, columns, far, occurrence), utility, start
        term.limit = min(last + 2, ABSENT)
        if kept > 0 and far == AFTER:
            terms[kept - 1].limit = min(terms[kept - 1].limit, reach.first_after + 1)
        kept += 1
    return kept


@kernel
def count_terms(neighbours: Neighbours, terms: int, column: int, half: int, zero: Array) -> tuple[Array, Array]:
    """For a vector of far items: the occasions in this sequence, and their totals."""
    last_end = occasions = total = zero
    for index in range(terms):
        term = neighbours.terms[index]
        end = load_wide_lanes(neighbours.tables, term.row + column)
        is_new = is_below(end, term.limit) & is_below(last_end, term.start)
        last_end, occasions = larger(last_end, end & is_new), occasions - is_new
        total = total + ((load_wide_lanes(neighbours.tables, term.row + half + column) + term.utility) & is_new)
    return occasions, total
