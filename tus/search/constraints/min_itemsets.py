"""`min_itemsets`: drops the projected sequences that have too few itemsets left."""

from typing import NamedTuple

from ...model.errors import InputError, counted
from ...model.extensions import opens_itemset
from ...model.limits import UNLIMITED
from ...native import Array, Struct, kernel
from ..core.problem import Question, Twins
from ..core.pruning import keep_markers
from ..state import Search, after_pivot, entries_of
from ._declaration import COUNT, PatternConstraint


class MinItemsets(NamedTuple):
    least: int

    @kernel
    def rejects_shape(self, search: Search, length: int) -> bool:
        return _elements(search.path, length) < self.least

    @kernel
    def prune_markers(self, search: Search, frame: Struct, slack: int) -> None:
        lacking, entries = self.least - _elements(search.path, frame.length), entries_of(search, frame)
        room = search.cutoffs.max_length - frame.length
        for index in range(frame.first_row, frame.row_stop if lacking > 0 else 0):
            row = search.rows[index]
            if row.first < row.stop and (
                min(row.end - after_pivot(search, row), room) < lacking
                or entries[row.end - 1].itemset - search.markers[row.first].itemset < lacking
            ):
                keep_markers(frame, row, row.first)


@kernel
def _elements(path: Array, length: int) -> int:
    count = 0
    for index in range(length):
        count += opens_itemset(path[index])
    return count


def _narrow(question: Question, count: int) -> Question:
    count = min(count, UNLIMITED)
    if count > question.cutoffs.max_length:
        raise InputError(f"min_itemsets {count} is above max_length {question.cutoffs.max_length}")
    return question.limited(min_length=count).plus(MinItemsets(count))


CONSTRAINT = PatternConstraint(
    value=COUNT,
    meaning="The fewest elements in a pattern; 2 asks for real sequences.",
    words=lambda count, _: f"It has at least {counted(count, 'step')}.",
    allows_twins=Twins.ANYWHERE,
    narrow=_narrow,
)
