"""Bitmaps, for an outcome: the rows are counted cell by cell, for 64 children at a time.

Most patterns that pass the test merely contain one that does. The counts by cell show that too, with no search.
"""

from typing import NamedTuple

from numpy import float64, int32, int64

from ...model.extensions import item_of, make_extension
from ...native import Array, Struct, hooks_of, kernel
from ...native.lanes import WORD_BITS, lowest_bit, without_lowest_bit
from ..core.children import has_only_leaves
from ..core.problem import Problem
from ..core.scored_children import Ranks, add_child, rank_children
from ..core.strategy import Strategy
from ..findings.deletions import deletion_key
from ..findings.outcome_test import (
    COUNT,
    Outcome,
    add_cell,
    bound_of,
    clear_sums,
    count_holders,
    passes_among,
    score_if_clear,
)
from ..state import Search, is_out_of_room, threshold_of
from ..structures.buffers import fixed
from ..tuning import MOST_BITMAP_WORDS
from . import bitmaps
from .bitmaps.rows import Rows, clear_supports, count_spans, project, take_over

_REMEMBERED = 8191  # deletions, since many patterns share each; a prime


class OutcomeBitmaps(NamedTuple):
    outcome: Outcome
    has_all_rows: int  # no constraint drops any, so the spans are all holders of the pattern at hand
    ends: Array  # for each cell, the position after its rows with the outcome, and the one after the others
    stops: Array  # the same as spans of the pattern at hand, after a first one where they begin
    cases: Array  # by cell and bit: of one word's children
    holders: Array  # likewise
    own: Array  # by cell: the counts of one child
    parent: Array  # and those of the pattern at hand
    remembered: Array  # by key and cell: those of deletions
    keys: Array = fixed(int64, _REMEMBERED)
    excesses: Array = fixed(float64, WORD_BITS)  # rough, as for the next
    bounds: Array = fixed(float64, WORD_BITS)
    rows: Rows = Rows()
    ranks: Ranks = Ranks()

    @kernel
    def takes_over(self, search: Search, frame: Struct) -> bool:
        if not take_over(self.rows, search, frame):
            return False
        row, count = 0, frame.row_stop - frame.first_row
        for group in range(len(self.ends)):
            cell = self.outcome.cells[group >> 1]
            stop = cell.first + (cell.size if group & 1 else cell.cases)
            while row < count and search.rows[frame.first_row + row].sequence < stop:
                row += 1
            self.ends[group] = self.rows.tables.spans[row - 1].end if row > 0 else 0
        return True

    @kernel
    def visit(self, search: Search, frame: Struct) -> None:
        rows, length, shape = self.rows, frame.length, self.rows.tables.shape[0]
        if not project(rows, search, length):
            return
        _find_stops(self, rows.span_stop[length - 1], rows.span_stop[length])
        for word in range(shape.words):
            candidates, hopeful = rows.candidates[(length - 1) * MOST_BITMAP_WORDS + word], 0
            for opens in range(2 if candidates == 0 else 1 - shape.has_baskets, 2):
                _count_cells(self, opens, word)
                search.state[0].records += rows.span_stop[length] - rows.span_stop[length - 1] + 4 * len(self.ends)
                hopeful |= _add_children(self, search, frame, word, candidates, opens)
            rows.candidates[length * MOST_BITMAP_WORDS + word] = hopeful
        rank_children(self.ranks, search, frame)


@kernel
def _find_stops(own: OutcomeBitmaps, span: int, stop: int) -> None:
    own.stops[0] = span
    for group in range(len(own.ends)):
        while span < stop and own.rows.tables.spans[span].pivot < own.ends[group]:
            span += 1
        own.stops[group + 1] = span
    for cell in range(len(own.parent)):
        own.parent[cell].cases = own.stops[2 * cell + 1] - own.stops[2 * cell]
        own.parent[cell].holders = own.stops[2 * cell + 2] - own.stops[2 * cell]


@kernel
def _count_cells(own: OutcomeBitmaps, opens: int, word: int) -> None:
    rows = own.rows
    for bit in range(WORD_BITS):
        own.excesses[bit] = own.bounds[bit] = 0.0
    for cell in range(len(own.parent)):
        if own.parent[cell].holders == 0:
            continue
        base, rate = cell * WORD_BITS, own.outcome.cells[cell].rate
        count_spans(rows, opens, word, own.stops[2 * cell], own.stops[2 * cell + 1])
        for bit in range(WORD_BITS):
            own.cases[base + bit] = rows.supports[bit]
        count_spans(rows, opens, word, own.stops[2 * cell + 1], own.stops[2 * cell + 2])
        for bit in range(WORD_BITS):
            own.holders[base + bit] = rows.supports[bit]
        for bit in range(WORD_BITS):
            own.excesses[bit] += own.cases[base + bit] - rate * own.holders[base + bit]
        for bit in range(WORD_BITS):
            own.bounds[bit] += own.cases[base + bit] * (1 - rate)
        clear_supports(rows)


@kernel
def _add_children(own: OutcomeBitmaps, search: Search, frame: Struct, word: int, candidates: int, opens: int) -> int:
    """Returns the columns of those worth entering."""
    outcome, length, hopeful, is_leaf = own.outcome, frame.length + 1, 0, has_only_leaves(search, frame)
    sums, last = outcome.alone[0], item_of(search.path[frame.length - 1])
    while candidates != 0:
        bit, candidates = lowest_bit(candidates), without_lowest_bit(candidates)
        item, most = own.rows.tables.items[word * WORD_BITS + bit], own.excesses[bit] if is_leaf else own.bounds[bit]
        if most * outcome.denominator + 2 < threshold_of(search) or not (opens or item > last):
            continue
        clear_sums(sums)
        for cell in range(len(own.own)):
            is_held, at = -int(own.parent[cell].holders > 0), cell * WORD_BITS + bit
            own.own[cell].holders, own.own[cell].cases = own.holders[at] & is_held, own.cases[at] & is_held
            add_cell(sums, outcome.cells[cell], own.own[cell].holders, own.own[cell].cases)
        search.path[frame.length], bound = make_extension(item, opens), bound_of(outcome, sums, length)
        score = score_if_clear(outcome, search, sums, length)
        if score > 0 and outcome.is_productive and not _is_productive(own, search, length):
            score = 0
        hopeful |= int(bound >= threshold_of(search) and sums.support >= frame.min_support) << bit
        add_child(search, frame, make_extension(item, opens), sums.support, score, bound)
    return hopeful


@kernel
def _is_productive(own: OutcomeBitmaps, search: Search, length: int) -> bool:
    """With no limits on matches, whatever holds a pattern holds its deletions, and so their counts will do."""
    outcome = own.outcome
    if own.has_all_rows and not passes_among(outcome, length, own.own, own.parent, 0):
        return False
    for deleted in range(length - own.has_all_rows):
        key = deletion_key(outcome.whole, search, length, deleted)
        place = key % _REMEMBERED
        if key == 0 or own.keys[place] != key:
            count_holders(outcome, search, length, deleted, own.remembered, place * len(own.own))
            own.keys[place] = 0 if is_out_of_room(search) else key
        if is_out_of_room(search) or not passes_among(outcome, length, own.own, own.remembered, place * len(own.own)):
            return False
    return True


def _switch_on(problem: Problem) -> Problem:
    outcome = problem.scoring.features[0]
    cells = len(outcome.cells)
    has_all_rows = not any("prune_markers" in hooks_of(each) for each in problem.constraints)
    by_bit, by_cell = fixed(int32, cells * WORD_BITS), fixed(COUNT, cells)
    ends, stops, remembered = fixed(int64, 2 * cells), fixed(int64, 2 * cells + 1), fixed(COUNT, _REMEMBERED * cells)
    return problem.plus(
        OutcomeBitmaps(outcome, has_all_rows, ends, stops, by_bit, by_bit, by_cell, by_cell, remembered)
    )


STRATEGY = Strategy(_switch_on, why_idle=bitmaps.why_idle, replaces=bitmaps.STRATEGY.replaces)
