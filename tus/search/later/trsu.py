"""TRSU, of HUSP-SP: RSU, less the utility that lies between the parent's match and the candidate's first item.

As published it is no bound, since a later match of the parent can use what was taken off. In
`a[1] b[1] a[100] c[1] b[1] c[1]` it gives <abc> 5, which is worth 102. Here a later match keeps its PEU.
"""

from typing import NamedTuple

from ...native import Array, Struct, kernel
from ..core.children import GIVEN, push_children, row_at, row_count, tally_row
from ..core.strategy import Strategy, always
from ..paper.uspan import USpan, baseline, peu_of, remaining_of, sum_copies
from ..state import Search, after_pivot, marker_end
from .rsu import marker_peu


class TRSU(NamedTuple):
    uspan: USpan

    @kernel
    def find_children(self, search: Search, frame: Struct) -> None:
        if not sum_copies(self.uspan, search, frame):
            return
        tallies, remaining, extensions = self.uspan.tallies, remaining_of(self.uspan, frame), 0
        for index in range(row_count(search, frame)):
            row = row_at(search, frame, index)
            _bound_entries(tallies.remaining.utility, search, remaining, row)
            extensions = tally_row(tallies, search, frame, row, GIVEN, extensions)
        push_children(tallies, search, frame, extensions, False)

    @kernel
    def bound_of(self, search: Search, frame: Struct) -> int:
        return peu_of(self.uspan, search, frame)


@kernel
def _bound_entries(bounds: Array, search: Search, remaining: Array, row: Struct) -> None:
    base, later, earlier = after_pivot(search, row) - 1, 0, 0  # the PEU of the matches after an entry, and before it
    for marker in range(row.stop - 1, row.first - 1, -1):
        for entry in range(search.markers[marker].next, marker_end(search, row, marker)):
            bounds[entry - base] = later
        later = max(later, marker_peu(search, remaining, row, marker))
    for marker in range(row.first, row.stop):
        earlier, first = max(earlier, marker_peu(search, remaining, row, marker)), search.markers[marker].next
        for entry in range(first, marker_end(search, row, marker)):
            bounds[entry - base] = max(bounds[entry - base], earlier - (remaining[first] - remaining[entry]))


STRATEGY = Strategy(lambda problem: problem.plus(TRSU(baseline(problem))), replaces={"rsu": always}, label="TRSU")
