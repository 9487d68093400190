"""Bitmaps, by support: below a node with few frequent items, a projection is one position for each row.

One instruction then counts a row for 64 children, and a child finds its pivot with no scan.
"""

from typing import NamedTuple

from numpy import int32, int64

from ....model.extensions import I_CONCATENATION, S_CONCATENATION, item_of, make_extension, opens_itemset
from ....native import Array, Struct, kernel
from ....native.lanes import WORD_BITS, add_lanes, lanes_of_bits, lowest_bit, without_lowest_bit
from ...core.offer import offer_children
from ...core.problem import Problem
from ...core.scored_children import Ranks, add_child, rank_children
from ...core.strategy import Strategy
from ...state import Search, has_room, threshold_of
from ...structures.buffers import fixed, growing, per_position
from .tables import MARKED, MOST_WORDS, Tables, choose_columns, fill_tables

_ROWS_AT_ONCE = 127  # a lane of one byte counts no further


class Bitmaps(NamedTuple):
    tables: Tables = Tables()
    span_stop: Array = per_position(int64)  # by length: where the spans of that prefix end
    candidates: Array = growing(int64)  # by length and word: the columns of that prefix's frequent children
    element: Array = per_position(int64)  # the first blocks of the last element's columns
    supports: Array = fixed(int32, WORD_BITS)  # all zero between uses
    ranks: Ranks = Ranks()

    @kernel
    def takes_over(self, search: Search, frame: Struct) -> bool:
        tables = self.tables
        if frame.length == 0 or not has_room(search, self.candidates, (frame.length + 1) * MOST_WORDS):
            return False
        if not (choose_columns(tables, search, frame) and fill_tables(tables, search, frame)):
            return False
        self.span_stop[frame.length - 1], self.span_stop[frame.length] = 0, frame.row_stop - frame.first_row
        for word in range(tables.shape[0].words):
            beyond = tables.shape[0].columns - word * WORD_BITS
            self.candidates[frame.length * MOST_WORDS + word] = (1 << beyond) - 1 if beyond < WORD_BITS else -1
        return True

    @kernel
    def visit(self, search: Search, frame: Struct) -> None:
        length, shape = frame.length, self.tables.shape[0]
        first, stop = self.span_stop[length - 2], self.span_stop[length - 1]
        has_spans = has_room(search, self.tables.spans, 2 * stop - first + 1)
        if not (has_spans and has_room(search, self.candidates, (length + 1) * MOST_WORDS)):
            return
        size = _note_element(self, search, length)
        top = self.span_stop[length] = _project(self, size, opens_itemset(search.path[length - 1]), first, stop)
        search.state[0].records += top - first
        for word in range(shape.words):
            candidates, frequent = self.candidates[(length - 1) * MOST_WORDS + word], 0
            if candidates != 0:
                _count_following(self, word, stop, top)
                frequent = _add_children(self, search, frame, word, candidates, S_CONCATENATION)
                if shape.has_baskets:
                    _count_joining(self, size, word, stop, top)
                    frequent |= _add_children(self, search, frame, word, candidates, I_CONCATENATION)
            self.candidates[length * MOST_WORDS + word] = frequent
        if search.top.state[0].rank > 0:
            rank_children(self.ranks, search, frame)
        else:
            offer_children(search, frame)


@kernel
def _note_element(bitmaps: Bitmaps, search: Search, length: int) -> int:
    """Returns how many columns the last element has. One stands for all of its items that the tables' node has."""
    shape, size = bitmaps.tables.shape[0], 0
    while length > shape.length:
        length -= 1
        bitmaps.element[size] = bitmaps.tables.column_of[item_of(search.path[length])] * shape.blocks
        size += 1
        if opens_itemset(search.path[length]):
            return size
    bitmaps.element[size] = MARKED
    return size + 1


@kernel
def _holding(bitmaps: Bitmaps, size: int, block: int) -> int:
    """The positions of one block that hold the last element."""
    bits = bitmaps.tables.positions[bitmaps.element[0] + block]
    for index in range(1, size):
        bits &= bitmaps.tables.positions[bitmaps.element[index] + block]
    return bits


@kernel
def _seek(bitmaps: Bitmaps, size: int, position: int, end: int) -> int:
    """The first position from this one on that holds the last element. At least `end` if none before that does."""
    block = position >> 6
    bits = _holding(bitmaps, size, block) & -(1 << (position & 63))
    while ((block + 1) << 6 < end) & (bits == 0):
        block += 1
        bits = _holding(bitmaps, size, block)
    return (block << 6) + lowest_bit(bits)


@kernel
def _project(bitmaps: Bitmaps, size: int, opens: int, first: int, stop: int) -> int:
    """Push the spans that are left of the parent's, which lie from `first` to `stop`. Returns the new top."""
    spans, top = bitmaps.tables.spans, stop
    for index in range(first, stop):
        end = spans[index].end
        pivot = _seek(bitmaps, size, spans[index].pivot + opens, end)
        spans[top].pivot, spans[top].end = pivot, end
        top += pivot < end  # always written, since a branch here cannot be predicted
    return top


@kernel
def _count_following(bitmaps: Bitmaps, word: int, first: int, stop: int) -> None:
    spans, later, base = bitmaps.tables.spans, bitmaps.tables.later, word * bitmaps.tables.shape[0].blocks * WORD_BITS
    for part in range(first, stop, _ROWS_AT_ONCE):
        counts = lanes_of_bits(0)
        for index in range(part, min(part + _ROWS_AT_ONCE, stop)):
            counts = counts + lanes_of_bits(later[base + spans[index].pivot])
        add_lanes(bitmaps.supports, 0, counts)


@kernel
def _count_joining(bitmaps: Bitmaps, size: int, word: int, first: int, stop: int) -> None:
    spans, held, base = bitmaps.tables.spans, bitmaps.tables.held, word * bitmaps.tables.shape[0].blocks * WORD_BITS
    for index in range(first, stop):
        position, end, columns = int(spans[index].pivot), spans[index].end, 0
        while position < end:
            columns |= held[base + position]
            position = _seek(bitmaps, size, position + 1, end)
        add_lanes(bitmaps.supports, 0, lanes_of_bits(columns))


@kernel
def _add_children(bitmaps: Bitmaps, search: Search, frame: Struct, word: int, candidates: int, opens: int) -> int:
    """Those of one word that have been counted. Returns the columns of the frequent ones."""
    least, frequent, last = max(threshold_of(search), frame.min_support), 0, item_of(search.path[frame.length - 1])
    while candidates != 0:
        bit = lowest_bit(candidates)
        frequent |= int(bitmaps.supports[bit] >= least) << bit
        candidates = without_lowest_bit(candidates)
    candidates = frequent
    while candidates != 0:
        bit = lowest_bit(candidates)
        item, support = bitmaps.tables.items[word * WORD_BITS + bit], bitmaps.supports[bit]
        if opens or item > last:
            add_child(search, frame, make_extension(item, opens), support, support, support)
        candidates = without_lowest_bit(candidates)
    for bit in range(WORD_BITS):
        bitmaps.supports[bit] = 0
    return frequent


def _why_idle(problem: Problem) -> str | None:
    if problem.limits.has_any:
        return "it knows no rules for matches"
    return "a constraint on items needs the rows" if problem.requires_items else None


STRATEGY = Strategy(
    lambda problem: problem.plus(Bitmaps()),
    why_idle=_why_idle,
    replaces={"dominance": lambda _: False},  # that reads the markers, and decides whether a closed list ends at all
)
