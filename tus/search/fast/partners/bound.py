"""Caps each rich projected sequence by its partners, and finds the least support that a descendant needs."""

from typing import NamedTuple

from numpy import int64

from ....model.limits import UNLIMITED
from ....native import HUGE, Array, Struct, entry_point, kernel
from ...core.offer import evaluate_and_offer
from ...core.problem import Problem
from ...core.pruning import keep_markers
from ...matching.markers import NONE
from ...matching.matcher import Matcher
from ...state import Search, entries_of, marker_end, threshold_of
from ...structures.buffers import fixed, growing, per_position
from ...structures.heap import PAIR, pop, push, replace_least
from ...tuning import MOST_CAPPED_ROWS
from .alignment import spell_alignment
from .tables import Tables, column_of, make_tables


class PartnerBound(NamedTuple):
    tables: Tables
    least: Array = per_position(int64)  # by depth: the support that a descendant held by two or more rows needs
    places: Array = fixed(int64, MOST_CAPPED_ROWS)  # by row of the node: its place on the stack
    columns: Array = fixed(int64, MOST_CAPPED_ROWS)  # by row: the tables' column for its pivot
    caps: Array = fixed(int64, MOST_CAPPED_ROWS)  # by row: the most that it adds to a descendant
    earned: Array = fixed(int64, MOST_CAPPED_ROWS)  # by row: what the row being capped can earn with it as partner
    heap: Array = fixed(PAIR, MOST_CAPPED_ROWS)
    alignment: Array = growing(int64)
    matcher: Matcher = Matcher()

    @kernel
    def node_started(self, search: Search, frame: Struct) -> None:
        self.least[frame.depth] = self.least[frame.depth - 1]

    @kernel
    def prune_markers(self, search: Search, frame: Struct, slack: int) -> None:
        count, threshold = _gather_rows(self, search, frame), threshold_of(search)
        if count == 0:
            return
        least = max(self.least[frame.depth], search.cutoffs.min_support, 2)
        # A round of the blacklist lowers the other rows' bounds. The caps change little unless that raises the support.
        least = _least_support(self, search, frame, count, least, 0 if slack == HUGE else least)
        self.least[frame.depth], has_loner = least, False
        for index in range(count):
            row = search.rows[self.places[index]]
            if row.bound >= threshold and search.cutoffs.min_support == 1:  # it may reach the threshold alone
                has_loner = True
            elif least > count:
                keep_markers(frame, row, row.first)
            else:
                row.bound = self.caps[index]
        if not has_loner:
            frame.min_support = max(frame.min_support, least)

    @entry_point
    def offer_alignment(self, search: Search, sequence: int, partner: int) -> None:
        length = spell_alignment(self.alignment, search, sequence, partner)
        if length > 0:
            evaluate_and_offer(self.matcher, search, length, UNLIMITED)


@kernel
def _gather_rows(partners: PartnerBound, search: Search, frame: Struct) -> int:
    count = 0
    for place in range(frame.first_row, frame.row_stop if frame.row_stop - frame.first_row <= MOST_CAPPED_ROWS else 0):
        row = search.rows[place]
        if row.first < row.stop:
            partners.places[count], partners.caps[count] = place, row.bound
            partners.columns[count] = column_of(search.markers[row.first].itemset, row.sequence)
            count += 1
    return count


@kernel
def _least_support(
    partners: PartnerBound, search: Search, frame: Struct, count: int, least: int, capped_for: int
) -> int:
    """Lower the caps and raise the support in turn. More than `count` if no support will do."""
    while True:
        least = max(least, _rows_needed(partners, count, threshold_of(search)))
        if least > count or least == capped_for:
            return least
        for index in range(count):
            if partners.tables.first_row[search.rows[partners.places[index]].sequence] != NONE:
                partners.caps[index] = min(partners.caps[index], _cap(partners, search, frame, count, index, least))
        capped_for = least


@kernel
def _rows_needed(partners: PartnerBound, count: int, threshold: int) -> int:
    """How many of the largest caps reach the threshold together."""
    heap, size, total = partners.heap, 0, 0
    for index in range(count):
        if total < threshold or partners.caps[index] > heap[0].key:
            size, total = push(heap, size, partners.caps[index], 0), total + partners.caps[index]
            while total - heap[0].key >= threshold:
                total -= heap[0].key
                pop(heap, size)
                size -= 1
    return size if total >= threshold else count + 1


@kernel
def _cap(partners: PartnerBound, search: Search, frame: Struct, count: int, own: int, support: int) -> int:
    """The most that one rich row adds to a descendant with this support or more."""
    tables, earned, entries = partners.tables, partners.earned, entries_of(search, frame)
    row = search.rows[partners.places[own]]
    shift, top = tables.shift[row.sequence], tables.first_row[row.sequence] - search.data.sequence_start[row.sequence]
    for index in range(count):
        earned[index] = 0
    for marker_index in range(row.first, row.stop):
        marker, joinable = search.markers[marker_index], 0
        for at in range(marker.next, marker_end(search, row, marker_index)):
            if entries[at].itemset != marker.itemset:
                break
            joinable += max(entries[at].utility, 0)
        here, utility = (top + marker.itemset) * tables.width, marker.utility
        for index in range(count):
            cell = here + partners.columns[index]
            # The table counts all of the present itemset, though only the items after the marker can still join.
            whole, later = int64(tables.cells[cell]) << shift, int64(tables.cells[cell + tables.width + 1]) << shift
            earned[index] = max(earned[index], utility + min(whole, joinable + later))
    search.state[0].records += count * (row.stop - row.first)
    earned[own], heap = 0, partners.heap
    for index in range(count):
        if index < support - 1:
            push(heap, index, earned[index], 0)
        elif earned[index] > heap[0].key:
            replace_least(heap, support - 1, earned[index], 0)
    return heap[0].key


def build(problem: Problem) -> PartnerBound:
    return PartnerBound(make_tables(problem))
