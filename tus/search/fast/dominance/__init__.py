"""Dominance: skip a node when one item fits the same slot of every marker's best match.

Each descendant then has a twin with that item, the same support and a higher utility.
`recovery` gets back the skipped patterns that belong to the answer.
"""

from typing import NamedTuple

import numpy as np
from numpy import int32, int64

from ....model.extensions import item_of, opens_itemset
from ....model.limits import UNLIMITED
from ....native import HUGE, Array, Struct, kernel, struct
from ...core.problem import Problem, Twins
from ...core.pruning import keep_child
from ...core.run import Planner, Run
from ...core.strategy import Strategy
from ...core.worker import Worker
from ...matching.limits import first_before, limits_gaps
from ...matching.markers import NONE
from ...matching.matcher import Matcher, place_elements, start_matching
from ...state import Search, after_pivot, entries_of, has_room
from ...structures.buffers import Stamps, fixed, growing, new_stamps
from . import recovery

# How far back one marker's best match has been read.
CURSOR = struct(
    marker=int32,  # where that match has the element below
    element=int32,  # counted back from the last
)


class Dominance(NamedTuple):
    witness_above: int  # the utility that the twin's extra item must exceed
    bridging_helps: int  # a twin is better even if more sequences hold it
    may_precede: int  # the extra item may come before the first element
    may_separate: int  # or between two elements
    is_barred: Array  # by entry, or empty: one more copy of its item may break a constraint
    widest_skip: Array = fixed(int64)  # the most rows that a skipped node had
    cursors: Array = growing(CURSOR)
    stamps: Stamps = Stamps()
    matcher: Matcher = Matcher()

    @kernel
    def skips_node(self, search: Search, frame: Struct) -> bool:
        if not _twins_are_allowed(search, frame) or not has_room(search, self.cursors, frame.marker_stop):
            return False
        rows, stop, back, started = frame.row_stop - frame.first_row, frame.length, 0, 0
        for first in range(frame.length - 1, -1, -1):  # the newest slot is the likeliest
            if not opens_itemset(search.path[first]):
                continue
            for inside in range(0 if (self.may_separate if first > 0 else self.may_precede) else 1, 2):
                shared, started = _slot_is_shared(self, search, frame, back, first, stop, inside == 1, started)
                if not shared:
                    continue
                # Under a gap limit, an itemset put between two others can bridge a gap in more sequences.
                bridges = not inside and first > 0 and limits_gaps(search.limits)
                if not bridges or (rows == 1 and _is_held_once(self.matcher, search, frame.length)):
                    self.widest_skip[0] = max(self.widest_skip[0], rows)
                    return True
                if self.bridging_helps:
                    self.widest_skip[0] = UNLIMITED
                    return True
            stop, back = first, back + 1
        return False

    @kernel
    def children_found(self, search: Search, frame: Struct) -> None:
        """If one item can join every marker, a child that passes it over need not even be projected."""
        if frame.length == 0 or frame.child_stop - frame.next_child < 2 or len(self.is_barred) > 0:
            return
        joiner = _first_joiner(self, search, frame)
        if joiner == NONE or not _twins_are_allowed(search, frame):
            return
        for index in range(frame.next_child, frame.child_stop):
            child = search.children[index]
            is_skipped = opens_itemset(child.extension) or item_of(child.extension) > joiner
            if is_skipped:
                self.widest_skip[0] = max(self.widest_skip[0], child.support)
            keep_child(search, frame, index, not is_skipped)


class Skips(Planner):
    """Tells recovery which patterns can have been skipped."""

    def unskipped_length(self, run: Run) -> int:
        """The root is never skipped."""
        return 1

    @staticmethod
    def report(worker: Worker) -> int:
        return int(worker.feature(Dominance).widest_skip[0])

    def take_report(self, run: Run, report: int) -> None:
        recovery.widen(run, report)


@kernel
def _slot_entries(search: Search, marker: Struct, sequence: int, inside: bool) -> tuple[int, int]:
    """The database's entries inside the marker's itemset, or between it and the element before."""
    data = search.data
    if inside:
        return data.itemset_start[marker.itemset], data.itemset_start[marker.itemset + 1]
    if marker.link == NONE:
        first = max(first_before(search.limits, marker.itemset), data.sequence_start[sequence])
    else:
        first = search.markers[marker.link].itemset + 1
    return data.itemset_start[first], data.itemset_start[marker.itemset]


@kernel
def _slot_is_shared(
    dominance: Dominance, search: Search, frame: Struct, back: int, first: int, stop: int, inside: bool, started: int
) -> tuple[bool, int]:
    """Whether every best match has one same item inside, or just before, the element of these extensions.

    The element is `back` from the last. The first `started` cursors are in use; their new number is returned too.
    """
    entries, markers, path, stamps = search.data.entries, search.markers, search.path, dominance.stamps.of_item
    # Descendants add the items above the ending item, so those are no witnesses.
    ceiling = item_of(path[stop - 1]) if inside and back == 0 else UNLIMITED
    opening = stamp = new_stamps(dominance.stamps, frame.marker_stop + 1)
    for row_index in range(frame.first_row, frame.row_stop):
        row = search.rows[row_index]
        for marker_index in range(row.first, row.stop):
            cursor = dominance.cursors[stamp - opening]
            if stamp - opening == started:
                cursor.marker, cursor.element = marker_index, 0
                started += 1
            while cursor.element < back:
                cursor.marker, cursor.element = markers[cursor.marker].link, cursor.element + 1
            begin, end = _slot_entries(search, markers[cursor.marker], row.sequence, inside)
            search.state[0].records += end - begin + 1
            shared, own = False, first if inside else stop
            for index in range(begin, end):
                item = entries[index].item
                if own < stop and item == item_of(path[own]):
                    own += 1
                elif (
                    (stamp == opening or stamps[item] == stamp - 1)
                    and item < ceiling
                    and entries[index].utility > dominance.witness_above
                    and not (len(dominance.is_barred) > 0 and dominance.is_barred[index])
                ):
                    stamps[item], shared = stamp, True
            if not shared:
                return False, started
            stamp += 1
    return True, started


@kernel
def _first_joiner(dominance: Dominance, search: Search, frame: Struct) -> int:
    """The first witness that follows every marker within its itemset, or NONE."""
    entries, stamps, joiner = entries_of(search, frame), dominance.stamps.of_item, NONE
    opening = stamp = new_stamps(dominance.stamps, frame.marker_stop + 1)
    for row_index in range(frame.first_row, frame.row_stop):
        row = search.rows[row_index]
        for marker_index in range(row.first, row.stop):
            marker, joiner = search.markers[marker_index], NONE
            index = int(marker.next)
            while index < row.end and entries[index].itemset == marker.itemset:
                entry, index = entries[index], index + 1
                if (stamp == opening or stamps[entry.item] == stamp - 1) and entry.utility > dominance.witness_above:
                    stamps[entry.item], joiner = stamp, entry.item if joiner == NONE else joiner
            search.state[0].records += index - marker.next
            if joiner == NONE:
                return NONE
            stamp += 1
    return joiner


@kernel
def _twins_are_allowed(search: Search, frame: Struct) -> bool:
    """Whether even the longest descendant has room for one more item."""
    if search.cutoffs.max_length == UNLIMITED:
        return True
    for row_index in range(frame.first_row, frame.row_stop):
        row = search.rows[row_index]
        if frame.length + row.end - after_pivot(search, row) >= search.cutoffs.max_length:
            return False
    return True


@kernel
def _is_held_once(matcher: Matcher, search: Search, length: int) -> bool:
    """Whether a single sequence holds the prefix, even without the gap limit."""
    first, stop = start_matching(matcher, search, length)
    holders = 0
    for occurrence in range(first, stop):
        holders += place_elements(matcher, search, occurrence)
        if holders > 1:
            break
    return holders == 1


def _why_idle(problem: Problem) -> str | None:
    if Twins.INSIDE not in problem.twins:
        return "a constraint may bar a pattern's twin"
    if problem.matches_substrings and not problem.bars_twinned:
        return "the patterns are substrings, which are too few to be worth recovering"
    return None


def _switch_on(problem: Problem) -> Problem:
    barred = [entries for marking in problem.barred_entries if (entries := marking(problem.data)).any()]
    is_barred = np.bitwise_or.reduce(barred) if barred else np.empty(0, np.uint8)
    between = Twins.BETWEEN | Twins.BRIDGING if problem.limits.has_gap_limit else Twins.BETWEEN
    places = Twins.BEFORE in problem.twins, between in problem.twins
    problem = problem.planned_by(Skips)
    if problem.bars_twinned:  # a twin of any worth will do
        return problem.plus(Dominance(-HUGE, False, *places, is_barred))
    bridging_helps = problem.limits.has_gap_limit and not problem.has_losses
    return recovery.switch_on(problem.plus(Dominance(0, bridging_helps, *places, is_barred)))


STRATEGY = Strategy(_switch_on, why_idle=_why_idle)
