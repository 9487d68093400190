"""One node's projection as bits, from which all its descendants are counted with no copy of it.

Each item that makes a child has a column, the most frequent first. Each itemset that is left of a row has a position.
"""

from typing import NamedTuple

from numpy import int32, int64

from ....model.extensions import item_of
from ....native import Array, Struct, kernel, struct
from ....native.lanes import WORD_BITS
from ...matching.markers import NONE
from ...state import Search, after_pivot, entries_of, has_room, threshold_of
from ...structures.buffers import fixed, growing, per_item
from ...tuning import MOST_BITMAP_CELLS, MOST_BITMAP_WORDS

MARKED = 0  # the column of the itemsets where a match of the node ends
SHAPE = struct(
    length=int64,  # of the node's pattern
    columns=int64,
    words=int64,  # that hold a bit for each column
    blocks=int64,  # the words that hold a bit for each position
    has_baskets=int64,  # whether two items may share an element
)
# What a descendant has left of one row.
SPAN = struct(
    pivot=int32,  # the position where its first match ends
    end=int32,  # the position after the row's last
)


class Tables(NamedTuple):
    shape: Array = fixed(SHAPE)
    column_of: Array = per_item(int32)  # 0 for an item that has none
    items: Array = fixed(int32, MOST_BITMAP_WORDS * WORD_BITS)  # by column
    held: Array = growing(int64)  # by word and position: the columns of that itemset
    later: Array = growing(int64)  # likewise, those of the row's later itemsets
    positions: Array = growing(int64)  # by column and block: where it is held
    spans: Array = growing(SPAN)  # a stack, on which the node's come first


@kernel
def choose_columns(tables: Tables, search: Search, frame: Struct) -> bool:
    """False if there are no children to enter, or too many."""
    shape = tables.shape[0]
    for column in range(1, shape.columns):
        tables.column_of[tables.items[column]] = 0
    shape.columns = 1
    for index in range(frame.next_child, frame.child_stop):
        item = item_of(search.children[index].extension)
        if search.children[index].bound >= threshold_of(search) and tables.column_of[item] == 0:
            if shape.columns == MOST_BITMAP_WORDS * WORD_BITS:
                return False
            tables.column_of[item], tables.items[shape.columns] = shape.columns, item
            shape.columns += 1
    shape.length, shape.words = frame.length, (shape.columns + WORD_BITS - 1) // WORD_BITS
    return shape.columns > 1


@kernel
def _lay_out(tables: Tables, search: Search, frame: Struct) -> int:
    """Give each row its positions, inside one block if it fits. Returns how many there are."""
    entries, top = entries_of(search, frame), 0
    for index in range(frame.row_stop - frame.first_row):
        row = search.rows[frame.first_row + index]
        size, itemset = 1, search.markers[row.first].itemset
        for at in range(after_pivot(search, row), row.end):
            size, itemset = size + (entries[at].itemset != itemset), entries[at].itemset
        if top % WORD_BITS + size > WORD_BITS >= size:
            top += WORD_BITS - top % WORD_BITS
        tables.spans[index].pivot, tables.spans[index].end = top, top + size
        top += size
    return top


@kernel
def fill_tables(tables: Tables, search: Search, frame: Struct) -> bool:
    """False if they would be too large, or need more room."""
    shape, rows = tables.shape[0], frame.row_stop - frame.first_row
    if not has_room(search, tables.spans, rows):
        return False
    shape.blocks, shape.has_baskets = _lay_out(tables, search, frame) // WORD_BITS + 2, False
    cells = shape.words * shape.blocks * WORD_BITS
    if cells > MOST_BITMAP_CELLS or not (
        has_room(search, tables.held, cells)
        and has_room(search, tables.later, cells)
        and has_room(search, tables.positions, cells)
    ):
        return False
    for cell in range(cells):
        tables.held[cell] = tables.positions[cell] = 0
    for index in range(rows):
        _fill_row(tables, search, frame, search.rows[frame.first_row + index], tables.spans[index])
    search.state[0].records += cells
    return True


@kernel
def _fill_row(tables: Tables, search: Search, frame: Struct, row: Struct, span: Struct) -> None:
    shape, entries, markers = tables.shape[0], entries_of(search, frame), search.markers
    stride, position, itemset, marker = shape.blocks * WORD_BITS, int(span.pivot), NONE, int(row.first)
    for at in range(after_pivot(search, row), row.end):
        entry = entries[at]
        position += (entry.itemset != itemset) & (entry.itemset != markers[row.first].itemset)
        shape.has_baskets |= (entry.itemset == itemset) | (position == span.pivot)
        column, itemset = tables.column_of[entry.item], entry.itemset
        has_column = int(column != MARKED)
        tables.held[column // WORD_BITS * stride + position] |= has_column << column % WORD_BITS
        tables.positions[column * shape.blocks + position // WORD_BITS] |= has_column << position % WORD_BITS
        while marker < row.stop and markers[marker].itemset <= itemset:
            if markers[marker].itemset == itemset:
                tables.positions[MARKED + position // WORD_BITS] |= 1 << position % WORD_BITS
                shape.has_baskets |= at >= markers[marker].next
            marker += 1
    for word in range(shape.words):
        later = 0
        for cell in range(word * stride + span.end - 1, word * stride + span.pivot - 1, -1):
            tables.later[cell] = later
            later |= tables.held[cell]
