"""`min_length`: drops the projected sequences that are too short."""

from typing import NamedTuple

from ...model.errors import counted
from ...native import Struct, kernel
from ..core.problem import Twins
from ..core.pruning import keep_markers
from ..state import Search, after_pivot
from ._declaration import COUNT, PatternConstraint


class MinLength(NamedTuple):
    @kernel
    def prune_markers(self, search: Search, frame: Struct, slack: int) -> None:
        for index in range(frame.first_row, frame.row_stop):
            row = search.rows[index]
            if row.first < row.stop and frame.length + row.end - after_pivot(search, row) < search.cutoffs.min_length:
                keep_markers(frame, row, row.first)


CONSTRAINT = PatternConstraint(
    value=COUNT,
    meaning="The fewest items in a pattern.",
    words=lambda count, _: f"It has at least {counted(count, 'item')}.",
    allows_twins=Twins.ANYWHERE,
    narrow=lambda question, count: question.limited(min_length=count).plus(MinLength()),
)
