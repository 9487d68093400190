"""The projections of a node's descendants, in the node's tables: each is one position for each row."""

from typing import NamedTuple

from numpy import int32, int64

from ....model.extensions import item_of, opens_itemset
from ....native import Array, Struct, kernel
from ....native.lanes import WORD_BITS, add_lanes, lanes_of_bits, lowest_bit
from ...state import Search, has_room
from ...structures.buffers import fixed, growing, per_position
from ...tuning import MOST_BITMAP_WORDS
from .tables import MARKED, Tables, choose_columns, fill_tables

_ROWS_AT_ONCE = 127  # a lane of one byte counts no further


class Rows(NamedTuple):
    tables: Tables = Tables()
    span_stop: Array = per_position(int64)  # by length: where the spans of that prefix end
    candidates: Array = growing(int64)  # by length and word: the columns of that prefix's children worth entering
    element: Array = per_position(int64)  # the first blocks of the last element's columns
    element_size: Array = fixed(int64)
    supports: Array = fixed(int32, WORD_BITS)  # of one word's children; all zero between uses


@kernel
def take_over(rows: Rows, search: Search, frame: Struct) -> bool:
    tables = rows.tables
    if frame.length == 0 or not has_room(search, rows.candidates, (frame.length + 1) * MOST_BITMAP_WORDS):
        return False
    if not (choose_columns(tables, search, frame) and fill_tables(tables, search, frame)):
        return False
    rows.span_stop[frame.length - 1], rows.span_stop[frame.length] = 0, frame.row_stop - frame.first_row
    for word in range(tables.shape[0].words):
        beyond = tables.shape[0].columns - word * WORD_BITS
        columns = (1 << beyond) - 1 if beyond < WORD_BITS else -1
        rows.candidates[frame.length * MOST_BITMAP_WORDS + word] = columns & ~int(word == 0)  # MARKED is no item
    return True


@kernel
def project(rows: Rows, search: Search, length: int) -> bool:
    """The pattern in `Search.path`, from its parent's spans. False if out of room."""
    first, stop = rows.span_stop[length - 2], rows.span_stop[length - 1]
    has_spans = has_room(search, rows.tables.spans, 2 * stop - first + 1)
    if not (has_spans and has_room(search, rows.candidates, (length + 1) * MOST_BITMAP_WORDS)):
        return False
    size = rows.element_size[0] = _note_element(rows, search, length)
    rows.span_stop[length] = _project(rows, size, opens_itemset(search.path[length - 1]), first, stop)
    search.state[0].records += rows.span_stop[length] - first
    return True


@kernel
def count_spans(rows: Rows, opens: int, word: int, first: int, stop: int) -> None:
    """Add them to the supports of one word's children of one kind."""
    if opens:
        _count_following(rows, word, first, stop)
    else:
        _count_joining(rows, rows.element_size[0], word, first, stop)


@kernel
def clear_supports(rows: Rows) -> None:
    for bit in range(WORD_BITS):
        rows.supports[bit] = 0


@kernel
def _note_element(rows: Rows, search: Search, length: int) -> int:
    """Returns how many columns the last element has. One stands for all of its items that the tables' node has."""
    shape, size = rows.tables.shape[0], 0
    while length > shape.length:
        length -= 1
        rows.element[size] = rows.tables.column_of[item_of(search.path[length])] * shape.blocks
        size += 1
        if opens_itemset(search.path[length]):
            return size
    rows.element[size] = MARKED
    return size + 1


@kernel
def _holding(rows: Rows, size: int, block: int) -> int:
    """The positions of one block that hold the last element."""
    bits = rows.tables.positions[rows.element[0] + block]
    for index in range(1, size):
        bits &= rows.tables.positions[rows.element[index] + block]
    return bits


@kernel
def _seek(rows: Rows, size: int, position: int, end: int) -> int:
    """The first position from this one on that holds the last element. At least `end` if none before that does."""
    block = position >> 6
    bits = _holding(rows, size, block) & -(1 << (position & 63))
    while ((block + 1) << 6 < end) & (bits == 0):
        block += 1
        bits = _holding(rows, size, block)
    return (block << 6) + lowest_bit(bits)


@kernel
def _project(rows: Rows, size: int, opens: int, first: int, stop: int) -> int:
    """Push the spans that are left of the parent's, which lie from `first` to `stop`. Returns the new top."""
    spans, top = rows.tables.spans, stop
    for index in range(first, stop):
        end = spans[index].end
        pivot = _seek(rows, size, spans[index].pivot + opens, end)
        spans[top].pivot, spans[top].end = pivot, end
        top += pivot < end  # always written, since a branch here cannot be predicted
    return top


@kernel
def _count_following(rows: Rows, word: int, first: int, stop: int) -> None:
    spans, later, base = rows.tables.spans, rows.tables.later, word * rows.tables.shape[0].blocks * WORD_BITS
    for part in range(first, stop, _ROWS_AT_ONCE):
        counts = lanes_of_bits(0)
        for index in range(part, min(part + _ROWS_AT_ONCE, stop)):
            counts = counts + lanes_of_bits(later[base + spans[index].pivot])
        add_lanes(rows.supports, 0, counts)


@kernel
def _count_joining(rows: Rows, size: int, word: int, first: int, stop: int) -> None:
    spans, held, base = rows.tables.spans, rows.tables.held, word * rows.tables.shape[0].blocks * WORD_BITS
    for index in range(first, stop):
        position, end, columns = int(spans[index].pivot), spans[index].end, 0
        while position < end:
            columns |= held[base + position]
            position = _seek(rows, size, position + 1, end)
        add_lanes(rows.supports, 0, lanes_of_bits(columns))
