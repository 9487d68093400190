"""The paper's baseline, USpan: keep a candidate by its SWU, build it, and only then learn its utility and PEU.

It is on unless `rsu`, `trsu` or `one_pass` takes its place.
"""

from typing import NamedTuple

import numpy as np

from ...model.limits import UNLIMITED
from ...native import Array, Struct, bind, kernel
from ..core.bounds import find_remaining, peu, sum_backwards
from ..core.children import Tallies, find_candidates
from ..core.problem import Problem
from ..matching.limits import has_limits
from ..state import Search, after_pivot, entries_of, has_room
from ..structures.buffers import growing
from ..structures.indexed_database import IndexedDatabase, sequence_entries


class USpan(NamedTuple):
    """Like USpan's matrices, it holds the remaining utility from each entry on, so a candidate scans nothing."""

    in_database: Array  # by entry of the database
    needs_spu: int
    on_stack: Array = growing(np.int64)  # by entry of the blacklist's copies
    tallies: Tallies = Tallies()

    @kernel
    def find_children(self, search: Search, frame: Struct) -> None:
        keep_by_swu(self, search, frame)

    @kernel
    def bound_of(self, search: Search, frame: Struct) -> int:
        return peu_of(self, search, frame)


@kernel
def peu_of(uspan: USpan, search: Search, frame: Struct) -> int:
    cutoffs, entries, total = search.cutoffs, entries_of(search, frame), 0
    stored, limited = remaining_of(uspan, frame), uspan.tallies.remaining
    is_limited = cutoffs.max_length != UNLIMITED or has_limits(search.limits)
    for row_index in range(frame.first_row, frame.row_stop):
        row = search.rows[row_index]
        begin, row_peu = after_pivot(search, row), 0
        if is_limited:
            find_remaining(limited, search, entries, row, cutoffs.max_length - frame.length)
            search.state[0].records += row.end - begin
        for index in range(row.first, row.stop):
            marker = search.markers[index]
            if marker.next < row.end:
                remaining = limited.utility[marker.next - begin] if is_limited else stored[marker.next]
                row_peu = max(row_peu, peu(marker.utility, remaining))
        total += row_peu
    return total


@kernel
def remaining_of(uspan: USpan, frame: Struct) -> Array:
    return uspan.in_database if frame.in_database else uspan.on_stack


@kernel
def keep_by_swu(uspan: USpan, search: Search, frame: Struct) -> None:
    if sum_copies(uspan, search, frame):
        find_candidates(uspan.tallies, search, frame, uspan.needs_spu != 0)


@kernel
def sum_copies(uspan: USpan, search: Search, frame: Struct) -> bool:
    """Find the remaining utilities of a copy that the blacklist has made. False if out of room."""
    if frame.first_entry < frame.entry_stop:
        if not has_room(search, uspan.on_stack, frame.entry_stop):
            return False
        for index in range(frame.first_row, frame.row_stop):
            row = search.rows[index]
            sum_backwards(uspan.on_stack, 0, search.entries, after_pivot(search, row), row.end)
    return True


@kernel
def _sum_sequences(data: IndexedDatabase, remaining: Array) -> None:
    for sequence in range(len(data.sequence_utility)):
        begin, end = sequence_entries(data, sequence)
        sum_backwards(remaining, 0, data.entries, begin, end)


def baseline(problem: Problem) -> USpan:
    bind(_sum_sequences, problem.data, remaining := np.empty(len(problem.data.entries), np.int64))()
    return USpan(remaining, needs_spu=problem.answers("priority"))
