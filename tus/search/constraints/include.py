"""`include`: drops the projected sequences that lack an item which the prefix lacks too."""

from typing import Any, NamedTuple

import numpy as np

from ...model.extensions import item_of
from ...model.origin import quoted
from ...native import Array, Struct, kernel
from ..core.problem import Question, Twins
from ..core.pruning import keep_markers
from ..state import Search, after_pivot, entries_of
from ..structures.buffers import Stamps, new_stamps
from ._declaration import ITEMS, PatternConstraint, requiring


class Include(NamedTuple):
    required: Array
    stamps: Stamps = Stamps()

    @kernel
    def rejects_shape(self, search: Search, length: int) -> bool:
        return _lacks_an_item(self, search, length, search.entries, 0, 0)

    @kernel
    def prune_markers(self, search: Search, frame: Struct, slack: int) -> None:
        entries = entries_of(search, frame)
        for index in range(frame.first_row, frame.row_stop):
            row = search.rows[index]
            if row.first < row.stop and _lacks_an_item(
                self, search, frame.length, entries, after_pivot(search, row), row.end
            ):
                keep_markers(frame, row, row.first)


@kernel
def _lacks_an_item(include: Include, search: Search, length: int, entries: Array, begin: int, end: int) -> bool:
    """Whether a required item is neither in the path nor among these entries."""
    stamps, stamp = include.stamps.of_item, new_stamps(include.stamps, 1)
    for index in range(length):
        stamps[item_of(search.path[index])] = stamp
    for index in range(begin, end):
        stamps[entries[index].item] = stamp
    found = 0
    for index in range(len(include.required)):
        found += stamps[include.required[index]] == stamp
    return found < len(include.required)


def _narrow(question: Question, items: Any) -> Question:
    question, codes = requiring(question, "include", items)
    return question.plus(Include(np.array(codes, np.int32))) if codes else question


CONSTRAINT = PatternConstraint(
    value=ITEMS,
    meaning="Items that must all appear.",
    words=lambda items, _: f"It includes {', '.join(map(quoted, items))}.",
    allows_twins=Twins.ANYWHERE,
    narrow=_narrow,
)
