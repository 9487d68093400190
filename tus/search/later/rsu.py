"""RSU, of HUS-Span: a sequence adds its PEU for the parent to a candidate's bound, and not its whole utility."""

from typing import NamedTuple

from ...native import Array, Struct, kernel
from ..core.bounds import peu
from ..core.children import GIVEN, push_children, row_at, row_count, tally_row
from ..core.strategy import Strategy
from ..paper.uspan import USpan, baseline, peu_of, remaining_of, sum_copies
from ..state import Search, after_pivot, marker_end


class RSU(NamedTuple):
    uspan: USpan
    is_tightened: int = False  # as `trsu` has it

    @kernel
    def find_children(self, search: Search, frame: Struct) -> None:
        if not sum_copies(self.uspan, search, frame):
            return
        tallies, remaining, extensions = self.uspan.tallies, remaining_of(self.uspan, frame), 0
        for index in range(row_count(search, frame)):
            row = row_at(search, frame, index)
            if self.is_tightened:
                _fill_trsu(tallies.remaining.utility, search, remaining, row)
            else:
                _fill_rsu(tallies.remaining.utility, search, remaining, row)
            extensions = tally_row(tallies, search, frame, row, GIVEN, extensions)
        push_children(tallies, search, frame, extensions, False)

    @kernel
    def bound_of(self, search: Search, frame: Struct) -> int:
        return peu_of(self.uspan, search, frame)


@kernel
def _fill_rsu(bounds: Array, search: Search, remaining: Array, row: Struct) -> None:
    row_peu = 0
    for marker in range(row.first, row.stop):
        row_peu = max(row_peu, _marker_peu(search, remaining, row, marker))
    for place in range(row.end - after_pivot(search, row)):
        bounds[place + 1] = row_peu


@kernel
def _fill_trsu(bounds: Array, search: Search, remaining: Array, row: Struct) -> None:
    base, later, earlier = after_pivot(search, row) - 1, 0, 0  # the PEU of the matches after an entry, and before it
    for marker in range(row.stop - 1, row.first - 1, -1):
        for entry in range(search.markers[marker].next, marker_end(search, row, marker)):
            bounds[entry - base] = later
        later = max(later, _marker_peu(search, remaining, row, marker))
    for marker in range(row.first, row.stop):
        earlier, first = max(earlier, _marker_peu(search, remaining, row, marker)), search.markers[marker].next
        for entry in range(first, marker_end(search, row, marker)):
            bounds[entry - base] = max(bounds[entry - base], earlier - (remaining[first] - remaining[entry]))


@kernel
def _marker_peu(search: Search, remaining: Array, row: Struct, index: int) -> int:
    marker = search.markers[index]
    return peu(marker.utility, remaining[marker.next]) if marker.next < row.end else 0


STRATEGY = Strategy(lambda problem: problem.plus(RSU(baseline(problem))), label="RSU")
