"""`min_length`: drops the projected sequences that are too short."""

from typing import Any, NamedTuple

from ...model.checks import count_of
from ...native import Record, kernel
from ..core.problem import Question
from ..core.pruning import keep_markers
from ..core.state import Search, after_pivot


class MinLength(NamedTuple):
    def allows_twins(self) -> bool:
        return True

    @kernel
    def prune_markers(self, search: Search, frame: Record, slack: int) -> None:
        for index in range(frame.first_row, frame.row_stop):
            row = search.rows[index]
            if row.first < row.stop and frame.length + row.end - after_pivot(search, row) < search.rules.min_length:
                keep_markers(frame, row, row.first)


def constrain(question: Question, count: int, _: Any) -> Question:
    return question.limited(min_length=count_of("min_length", count)).plus(MinLength())
