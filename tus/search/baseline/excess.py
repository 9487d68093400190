"""`against` in the search: a pattern enters the list at its utility less its baseline, if it passes the tests.

That excess is at most the utility, so every bound still holds. Both databases are scaled to make it a whole number.
"""

from typing import NamedTuple

import numpy as np

from ...model.limits import UNLIMITED
from ...native import HUGE, Array, Struct, kernel, struct
from ..core.children import UTILITIES, Tallies, row_at, row_count, tally_row
from ..core.projection import project_path
from ..matching.markers import best_utility
from ..matching.matcher import Matcher
from ..state import Search, is_out_of_room, report_to
from ..structures.buffers import fixed, per_extension
from .significance import SUMS, Sides, add_sequence, clear_sums, statistic_of

_SIBLINGS_ALONE = 3  # so many are summed one by one. After that, one pass for all is likely to cost less

# The siblings: the patterns of one length that share the path of the sides but for its last extension.
SIBLINGS = struct(
    length=np.int64,
    asked=np.int64,  # how many of them have been offered
    are_summed=np.int64,  # whether all have their sums
    extensions=np.int64,  # how many extensions have sums
)


class Side(NamedTuple):
    """One of the two databases, whole: other constraints may have cut down the one that is searched."""

    search: Search
    tallies: Tallies = Tallies()  # of one sequence at a time
    matcher: Matcher = Matcher()


class Against(NamedTuple):
    ours: Side
    theirs: Side
    sides: Sides
    least_statistics: Array  # by length: what a pattern needs to be beyond chance
    least_supports: Array  # by length: what that takes
    siblings: Array = fixed(SIBLINGS)
    alone: Array = fixed(SUMS)
    sums: Array = per_extension(SUMS)  # by the last extension
    summed: Array = per_extension(np.int32)  # the extensions that have sums

    @kernel
    def node_started(self, search: Search, frame: Struct) -> None:
        frame.min_support = max(frame.min_support, self.least_supports[frame.length + 1])

    @kernel
    def children_found(self, search: Search, frame: Struct) -> None:
        """A child too rare for any descendant to pass is not worth projecting."""
        for index in range(frame.next_child, frame.child_stop):
            child = search.children[index]
            if child.scored and child.support < self.least_supports[frame.length + 2]:
                child.bound = 0

    @kernel
    def baseline_of(self, search: Search, length: int) -> int:
        sums = _sums_of(self, search, length)
        if sums.utility <= sums.baseline or is_out_of_room(search):
            return HUGE
        search.offered[0].statistic = statistic_of(sums, self.sides)
        return sums.baseline if search.offered[0].statistic >= self.least_statistics[length] else HUGE


@kernel
def _sums_of(against: Against, search: Search, length: int) -> Struct:
    """Either way the sequences are added in their order, so that the floats come out the same."""
    ours, theirs, siblings = against.ours.search, against.theirs.search, against.siblings[0]
    is_sibling = siblings.length == length
    for index in range(length):
        is_sibling &= ours.path[index] == search.path[index] or index == length - 1
        ours.path[index] = theirs.path[index] = search.path[index]
    if not is_sibling:
        siblings.length, siblings.asked, siblings.are_summed = length, 0, False
    siblings.asked += 1
    is_alone = siblings.asked <= _SIBLINGS_ALONE
    if is_alone:
        _sum_alone(against, search, length)
    elif not siblings.are_summed:
        _sum_siblings(against, search, length)
    report_to(search, ours)
    report_to(search, theirs)
    return against.alone[0] if is_alone else against.sums[search.path[length - 1]]


@kernel
def _sum_alone(against: Against, search: Search, length: int) -> None:
    ours, theirs, sums = against.ours, against.theirs, against.alone[0]
    clear_sums(sums)
    own_row, own_rows = 0, _project(ours, search, length)
    their_row, their_rows = 0, _project(theirs, search, length)
    while (own_row < own_rows or their_row < their_rows) and not is_out_of_room(search):
        sequence = min(_sequence_of(ours, own_row, own_rows), _sequence_of(theirs, their_row, their_rows))
        own_row, utility = _best_in_sequence(ours, sequence, own_row, own_rows)
        their_row, baseline = _best_in_sequence(theirs, sequence, their_row, their_rows)
        add_sequence(sums, against.sides, utility, baseline)


@kernel
def _best_in_sequence(side: Side, sequence: int, row: int, rows: int) -> tuple[int, int]:
    """Returns the next row, and the pattern's utility in the sequence."""
    if _sequence_of(side, row, rows) != sequence:
        return row, 0
    return row + 1, best_utility(side.search.markers, side.search.rows[row].first, side.search.rows[row].stop)


@kernel
def _project(side: Side, search: Search, length: int) -> int:
    """Make the pattern in the side's path its first frame. Returns how many rows that has."""
    other, frame = side.search, side.search.frames[1]
    frame.length, frame.in_database, frame.row_stop, frame.marker_stop = length, True, 0, 0
    if length > 0:
        project_path(side.matcher, other, frame)
    report_to(search, other)
    return 0 if is_out_of_room(search) else row_count(other, frame)


@kernel
def _sequence_of(side: Side, row: int, rows: int) -> int:
    if row == rows:
        return UNLIMITED
    return side.search.rows[row].sequence if side.search.frames[1].length > 0 else row


@kernel
def _tally_sequence(side: Side, sequence: int, row: int, rows: int) -> tuple[int, int]:
    """Returns the next row, and how many children the sequence holds."""
    if _sequence_of(side, row, rows) != sequence:
        return row, 0
    frame = side.search.frames[1]
    return row + 1, tally_row(side.tallies, side.search, frame, row_at(side.search, frame, row), UTILITIES, 0)


@kernel
def _sum_siblings(against: Against, search: Search, length: int) -> None:
    ours, theirs, siblings = against.ours, against.theirs, against.siblings[0]
    for index in range(siblings.extensions):
        clear_sums(against.sums[against.summed[index]])
    siblings.extensions = own_row = their_row = 0
    own_rows, their_rows = (
        _project(ours, search, length - 1),
        _project(theirs, search, length - 1),
    )
    if is_out_of_room(search):
        return
    while own_row < own_rows or their_row < their_rows:
        sequence = min(_sequence_of(ours, own_row, own_rows), _sequence_of(theirs, their_row, their_rows))
        own_row, own_extensions = _tally_sequence(ours, sequence, own_row, own_rows)
        their_row, their_extensions = _tally_sequence(theirs, sequence, their_row, their_rows)
        _add_extensions(against, ours.tallies.seen, own_extensions)
        _add_extensions(against, theirs.tallies.seen, their_extensions)
    report_to(search, ours.search)
    report_to(search, theirs.search)
    siblings.are_summed = not is_out_of_room(search)


@kernel
def _add_extensions(against: Against, extensions: Array, count: int) -> None:
    """Move one sequence's tallies of these extensions, from both sides, to the sums."""
    siblings = against.siblings[0]
    for index in range(count):
        own, theirs = (
            against.ours.tallies.of_extension[extensions[index]],
            against.theirs.tallies.of_extension[extensions[index]],
        )
        if own.utility | theirs.utility:
            sums = against.sums[extensions[index]]
            against.summed[siblings.extensions] = extensions[index]
            siblings.extensions += sums.holders == 0
            add_sequence(sums, against.sides, own.utility, theirs.utility)
        own.utility = own.row = own.support = theirs.utility = theirs.row = theirs.support = 0
