"""RSU, of HUS-Span: a sequence adds its PEU for the parent to a candidate's bound, and not its whole utility."""

from typing import NamedTuple

from ...native import Array, Struct, kernel
from ..core.bounds import peu
from ..core.children import GIVEN, push_children, row_at, row_count, tally_row
from ..core.strategy import Strategy
from ..paper.uspan import USpan, baseline, peu_of, remaining_of, sum_copies
from ..state import Search, after_pivot


class RSU(NamedTuple):
    uspan: USpan

    @kernel
    def find_children(self, search: Search, frame: Struct) -> None:
        if not sum_copies(self.uspan, search, frame):
            return
        tallies, remaining, extensions = self.uspan.tallies, remaining_of(self.uspan, frame), 0
        for index in range(row_count(search, frame)):
            row, row_peu = row_at(search, frame, index), 0
            for marker in range(row.first, row.stop):
                row_peu = max(row_peu, marker_peu(search, remaining, row, marker))
            for place in range(row.end - after_pivot(search, row)):
                tallies.remaining.utility[place + 1] = row_peu
            extensions = tally_row(tallies, search, frame, row, GIVEN, extensions)
        push_children(tallies, search, frame, extensions, False)

    @kernel
    def bound_of(self, search: Search, frame: Struct) -> int:
        return peu_of(self.uspan, search, frame)


@kernel
def marker_peu(search: Search, remaining: Array, row: Struct, index: int) -> int:
    marker = search.markers[index]
    return peu(marker.utility, remaining[marker.next]) if marker.next < row.end else 0


STRATEGY = Strategy(lambda problem: problem.plus(RSU(baseline(problem))), label="RSU")
