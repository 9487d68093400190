"""Sums the patterns round one middle item over the sequences of both databases, and offers those that may pass.

A row of sums is a pattern of the middle item and perhaps a near item, and its columns are the far items:

    near     far      pattern
             after    middle -> far
             beside   (middle, far)
    before   after    near -> middle -> far
    beside   after    (middle, near) -> far
    before   beside   near -> (middle, far)
    beside   beside   (middle, near, far)

Of the items in one element the rarest is the middle one, so that each pattern comes once. The pairs are summed first,
and their supports choose the columns for the rest. The sums only filter: an offer works out the exact figures.
"""

from typing import NamedTuple

import numpy as np
from numpy import int32, int64

from ....model.extensions import S_CONCATENATION, make_extension, spell_insertion
from ....model.limits import UNLIMITED
from ....native import Array, Struct, entry_point, kernel, struct
from ....native.lanes import WIDE_LANES, add_lanes, add_squares, is_below, load_wide_lanes
from ...core.problem import Problem
from ...findings.compared import Compared, excess_of, judge_and_offer
from ...findings.two_samples import evidence_from
from ...matching.markers import NONE
from ...state import Search, has_room, is_out_of_room, threshold_of
from ...structures.buffers import fixed, growing
from ...structures.heap import PAIR, pop, push
from ...structures.indexed_database import IndexedDatabase, first_occurrences
from ...tuning import DENSE_SLICE, MOST_DENSE_SUMS
from .neighbours import (
    ABSENT,
    AFTER,
    BEFORE,
    BESIDE,
    PLACES,
    Columns,
    Neighbours,
    count_terms,
    fill_tables,
    half_of,
    list_terms,
    neighbours_in,
    next_sequence,
    row_of,
    start_at,
)

_PAIRS, _TRIPLES, _DONE = range(3)

PROGRESS = struct(
    rank=int64,  # of the middle item
    stage=int64,
    first_row=int64,  # the rows of this pass, counted through all blocks
    row_stop=int64,
    size=int64,  # the sums of one plane in this pass
    is_summing=int64,  # whether the pass has begun
    is_summed=int64,
    waiting=int64,  # the patterns in the heap
)
# The rows of one pair of places.
BLOCK = struct(
    near=int64,  # a place, or NONE
    far=int64,
    first_row=int64,  # counted through all blocks
    first=int64,  # the first column of `near` in this pass
    stop=int64,  # the one after the last
    at=int64,  # where the sums of that first one start
)
_BLOCKS = 4


class DenseScores(NamedTuple):
    ours: Neighbours
    theirs: Neighbours
    compared: Compared
    least_support: int  # of a pair in a triple that can pass
    items: Array  # by rank, the most frequent first
    columns: Columns
    totals: Array  # three planes: the data's tested figure, the baseline's, and the data's total if that is another
    squares: Array  # floats: of the differences where paired; otherwise a plane for each side
    certainty: Array  # one float: the share of a sum of squares that rounding cannot have added
    progress: Array = fixed(PROGRESS)
    blocks: Array = fixed(BLOCK, _BLOCKS)
    supports: Array = growing(int32)  # by place and column: of the pairs
    present: Array = growing(int32)  # the near columns that the present sequence has
    heap: Array = growing(PAIR)  # of the sums that may pass, the largest excess first

    @entry_point
    def sum_on(self, search: Search) -> bool:
        """Work for a while, or until there are patterns to offer. True once the middle item is done."""
        progress, until = self.progress[0], search.state[0].records + DENSE_SLICE
        while progress.stage != _DONE and search.state[0].records < until and not is_out_of_room(search):
            if not progress.is_summing:
                _begin_pass(self, search)
            elif not progress.is_summed:
                _add_next_sequence(self, search)
            elif _has_offers(self, search):
                break
            else:
                _end_pass(self)
        return progress.stage == _DONE

    @entry_point
    def offer(self, search: Search, new_rank: int) -> None:
        """Offer what the sums have found, for a while. Or else, given a rank, start on that middle item."""
        progress, until = self.progress[0], search.state[0].records + DENSE_SLICE
        if new_rank != NONE:
            progress.rank, progress.stage, progress.first_row = new_rank, _PAIRS, 0
            progress.is_summing = progress.is_summed = False
            search.path[0] = make_extension(self.items[new_rank], S_CONCATENATION)
            if not self.compared.sides.tests_occasions:
                judge_and_offer(self.compared, search, 1)
        while _has_offers(self, search) and search.state[0].records < until and not is_out_of_room(search):
            _offer_best(self, search)


@kernel
def _has_offers(scores: DenseScores, search: Search) -> bool:
    progress = scores.progress[0]
    return progress.is_summed != 0 and progress.waiting > 0 and -scores.heap[0].key >= threshold_of(search)


@kernel
def _choose_columns(scores: DenseScores, place: int) -> None:
    """For the pairs, every frequent item. For the triples, those whose pair with the middle item is frequent."""
    columns, progress, count = scores.columns, scores.progress[0], 0
    base, ranks = place * columns.stride, progress.rank if place == BESIDE else len(scores.items)
    for rank in range(ranks):
        columns.items[base + count] = scores.items[rank]
        count += progress.stage == _PAIRS or scores.supports[base + rank] >= scores.least_support
    columns.counts[place], columns.widths[place] = count, (count + WIDE_LANES - 1) // WIDE_LANES * WIDE_LANES
    for item in range(columns.stride):
        columns.of_item[base + item] = columns.widths[place]
    for column in range(count):
        columns.of_item[base + columns.items[base + column]] = column


@kernel
def _lay_out_blocks(scores: DenseScores, most_sums: int) -> None:
    """Take as many rows as fit, from `first_row` on."""
    progress, columns, row = scores.progress[0], scores.columns, 0
    progress.size, progress.row_stop = 0, progress.first_row
    for index in range(_BLOCKS):
        block = scores.blocks[index]
        block.near, block.far = BESIDE if index & 1 else BEFORE, AFTER if index < 2 else BESIDE
        rows = columns.counts[block.near] if columns.counts[block.far] > 0 else 0
        if progress.stage == _PAIRS:
            block.near, rows = NONE, int(block.near == BESIDE and columns.counts[block.far] > 0)
        width = columns.widths[block.far]
        block.first_row, block.at = row, progress.size
        block.first = block.stop = min(max(progress.row_stop - row, 0), rows)
        if progress.row_stop >= row:
            at_least = int(progress.size == 0 or progress.stage == _PAIRS)
            fitting = max((most_sums - progress.size) // max(width, 1), at_least)
            block.stop = min(block.first + fitting, rows)
        progress.size += (block.stop - block.first) * width
        progress.row_stop += block.stop - block.first
        row += rows


@kernel
def _begin_pass(scores: DenseScores, search: Search) -> None:
    progress, columns = scores.progress[0], scores.columns
    if not (has_room(search, scores.supports, len(columns.items)) and has_room(search, scores.present, columns.stride)):
        return
    for place in range(len(columns.counts)):
        _choose_columns(scores, place)
    _lay_out_blocks(scores, len(scores.totals) // 3)
    for index in range(3 * progress.size):
        scores.totals[index] = 0
    for index in range(2 * progress.size):
        scores.squares[index] = 0.0
    search.state[0].records += (progress.size >> 2) + columns.stride
    if progress.stage == _PAIRS:
        for index in range(len(columns.items)):
            scores.supports[index] = 0
    start_at(scores.ours, scores.items[progress.rank])
    start_at(scores.theirs, scores.items[progress.rank])
    progress.is_summing, progress.is_summed = not is_out_of_room(search), False


@kernel
def _end_pass(scores: DenseScores) -> None:
    progress, last = scores.progress[0], scores.blocks[_BLOCKS - 1]
    progress.is_summing = False
    if progress.stage == _PAIRS:
        progress.stage = _TRIPLES
    elif progress.row_stop < last.first_row + scores.columns.counts[BESIDE]:
        progress.first_row = progress.row_stop
    else:
        progress.stage = _DONE


@kernel
def _add_next_sequence(scores: DenseScores, search: Search) -> None:
    ours, theirs, columns, progress = scores.ours, scores.theirs, scores.columns, scores.progress[0]
    sequence = min(next_sequence(ours), next_sequence(theirs))
    if sequence == UNLIMITED or (progress.size == 0 and progress.stage == _TRIPLES):
        progress.is_summed = _pick_sums(scores, search)
        return
    fill_tables(ours, columns, search, sequence)
    fill_tables(theirs, columns, search, sequence)
    if is_out_of_room(search):
        return
    if progress.stage == _PAIRS:
        _count_holders(scores, ours)
        if scores.compared.their_losses > 0:
            _count_holders(scores, theirs)
    for index in range(_BLOCKS):
        block = scores.blocks[index]
        for place in range(_list_present(scores, block)):
            _add_row(scores, search, block, scores.present[place])
    ours.cursor[0].next += ours.cursor[0].count
    theirs.cursor[0].next += theirs.cursor[0].count


@kernel
def _count_holders(scores: DenseScores, side: Neighbours) -> None:
    columns = scores.columns
    for place in range(len(columns.counts)):
        least = row_of(side, columns, place, side.cursor[0].count)
        for column in range(0, columns.widths[place], WIDE_LANES):
            is_held = is_below(load_wide_lanes(side.tables, least + column), ABSENT) & 1
            add_lanes(scores.supports, place * columns.stride + column, is_held)


@kernel
def _list_present(scores: DenseScores, block: Struct) -> int:
    ours, theirs, count = scores.ours, scores.theirs, 0
    if block.near == NONE:
        scores.present[0] = 0
        return block.stop - block.first
    own = row_of(ours, scores.columns, block.near, ours.cursor[0].count)
    other = row_of(theirs, scores.columns, block.near, theirs.cursor[0].count)
    for column in range(block.first, block.stop):
        scores.present[count] = column
        count += min(ours.tables[own + column], theirs.tables[other + column]) < ABSENT
    return count


@kernel
def _far_columns(scores: DenseScores, block: Struct, near_column: int) -> int:
    """Three items of one element come once, in the order of their columns. A shuffle leaves them as they are."""
    if block.near == BESIDE and block.far == BESIDE:
        return 0 if scores.compared.sides.tests_occasions else near_column
    return scores.columns.counts[block.far]


@kernel
def _add_row(scores: DenseScores, search: Search, block: Struct, near_column: int) -> None:
    ours, theirs, columns, sides = scores.ours, scores.theirs, scores.columns, scores.compared.sides
    column, half = NONE if block.near == NONE else near_column, half_of(columns, block.far)
    own_terms = list_terms(ours, columns, block.near, column, block.far)
    their_terms = list_terms(theirs, columns, block.near, column, block.far)
    first, size = block.at + (near_column - block.first) * columns.widths[block.far], scores.progress[0].size
    zero, width = load_wide_lanes(scores.totals, 0) & 0, _far_columns(scores, block, near_column)
    for far in range(0, width, WIDE_LANES):
        occasions, own = count_terms(ours, own_terms, far, half, zero)
        if sides.tests_occasions:
            add_lanes(scores.totals, 2 * size + first + far, own)
            own, other = occasions, count_terms(theirs, their_terms, far, half, zero)[0]
        else:
            other = count_terms(theirs, their_terms, far, half, zero)[1]
        add_lanes(scores.totals, first + far, own)
        add_lanes(scores.totals, size + first + far, other)
        if sides.is_paired:
            add_squares(scores.squares, first + far, own - other)
        else:
            add_squares(scores.squares, first + far, own)
            add_squares(scores.squares, size + first + far, other)
    search.state[0].records += 4 + width * (own_terms + their_terms + 4) // (4 * WIDE_LANES)


@kernel
def _excess_if_clear(scores: DenseScores, at: int, least_evidence: float) -> int:
    """0 if it is surely not beyond chance."""
    sides, size = scores.compared.sides, scores.progress[0].size
    own, other = scores.totals[at] * scores.ours.factor, scores.totals[size + at] * scores.theirs.factor
    if own <= other:
        return 0
    squares, total = float(scores.squares[at]), 0.0
    if not sides.is_paired:
        own_unit, their_unit = float(scores.ours.factor) * sides.ours, float(scores.theirs.factor) * sides.theirs
        squares = squares * own_unit * own_unit + scores.squares[size + at] * their_unit * their_unit
        total = float(own) * sides.ours + float(other) * sides.theirs
    if evidence_from(sides, float(own - other), squares * scores.certainty[0], total) < least_evidence:
        return 0
    return excess_of(scores.compared, own, other, scores.totals[2 * size + at])


@kernel
def _pick_sums(scores: DenseScores, search: Search) -> bool:
    """Put those that may enter the list on the heap. False if out of room."""
    progress, columns, threshold = scores.progress[0], scores.columns, threshold_of(search)
    least, progress.waiting = scores.compared.least_evidence[2 if progress.stage == _PAIRS else 3], 0
    for index in range(_BLOCKS):
        block = scores.blocks[index]
        for near_column in range(block.first, block.stop):
            first, count = (
                block.at + (near_column - block.first) * columns.widths[block.far],
                _far_columns(scores, block, near_column),
            )
            for at in range(first, first + count):
                excess = _excess_if_clear(scores, at, least)
                if excess >= threshold:
                    if not has_room(search, scores.heap, progress.waiting + 1):
                        return False
                    progress.waiting = push(scores.heap, progress.waiting, -excess, at * _BLOCKS + index)
    search.state[0].records += progress.size >> 1
    return True


@kernel
def _join(path: Array, length: int, place: int, item: int, first: int, stop: int) -> None:
    """Put the item in this place to the element with the extensions `first` to `stop`."""
    edge = first if place == BEFORE else stop
    spell_insertion(path, path, length, item, first if place == BESIDE else edge, edge)


@kernel
def _offer_best(scores: DenseScores, search: Search) -> None:
    progress, columns, path = scores.progress[0], scores.columns, search.path
    block = scores.blocks[scores.heap[0].value % _BLOCKS]
    at, width = scores.heap[0].value // _BLOCKS - block.at, columns.widths[block.far]
    path[0], length = make_extension(scores.items[progress.rank], S_CONCATENATION), 1
    if block.near != NONE:
        _join(path, length, block.near, columns.items[block.near * columns.stride + block.first + at // width], 0, 1)
        length += 1
    middle = int(block.near == BEFORE)  # where its element begins
    _join(path, length, block.far, columns.items[block.far * columns.stride + at % width], middle, length)
    judge_and_offer(scores.compared, search, length + 1)
    if not is_out_of_room(search):
        pop(scores.heap, progress.waiting)
        progress.waiting -= 1


def frequent_items(problem: Problem) -> tuple[Array, Array]:
    """The items that enough sequences hold for a pattern to pass, the most frequent first, and their supports."""
    is_first, items = first_occurrences(problem.data), problem.sizes.items
    supports = np.diff(np.append(0, np.cumsum(is_first))[problem.data.occurrence_start[: items + 1]])
    ranked = np.argsort(-supports, kind="stable")[: np.count_nonzero(supports >= problem.cutoffs.min_support)]
    return ranked.astype(np.int32), supports[ranked]


def build(problem: Problem) -> DenseScores:
    compared, (items, _) = problem.scoring.features[0], frequent_items(problem)
    sides, searches = compared.sides, (compared.ours.search, compared.theirs.search)
    factors, sequences = (sides.own_factor, sides.their_factor), max(sides.ours, sides.theirs)
    largest = sum(
        _largest_total(each.data) * (factor if sides.is_paired else 1)
        for each, factor in zip(searches, factors, strict=True)
    )
    lane, real = (np.int32, np.float32) if sequences < 2**20 and largest < 2**31 - 2 else (np.int64, np.float64)
    stride = (problem.sizes.items // WIDE_LANES + 1) * WIDE_LANES
    by_item, by_place = fixed(np.int32, len(PLACES) * stride), fixed(np.int64, len(PLACES))
    width = (len(items) // WIDE_LANES + 1) * WIDE_LANES
    size = max(min(_BLOCKS * width * width, MOST_DENSE_SUMS), 4 * width)
    return DenseScores(
        neighbours_in(searches[0], lane, factors[0], sides.is_paired),
        neighbours_in(searches[1], lane, factors[1], sides.is_paired),
        compared,
        max(int(compared.least_supports[3]), problem.cutoffs.min_support),
        items,
        Columns(by_item, by_item, by_place, by_place, stride),
        totals=fixed(lane, 3 * size),
        squares=fixed(real, 2 * size),
        certainty=np.array([1 - 2 * (sequences + 64) * float(np.finfo(real).eps)]),
    )


def _largest_total(data: IndexedDatabase) -> float:
    """Of any three items, in either sign. Occasions share no event."""
    return 3 * float(np.bincount(data.entries["item"], np.abs(data.entries["utility"])).max(initial=0))
