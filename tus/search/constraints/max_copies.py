"""`max_copies`: prunes the children whose item the pattern has often enough."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from ...model.errors import counted
from ...model.extensions import item_of
from ...model.limits import UNLIMITED
from ...native import Array, Struct, kernel
from ..core.problem import Question, Twins
from ..core.pruning import keep_child
from ..state import Search
from ..structures.buffers import per_item
from ..structures.indexed_database import IndexedDatabase, first_occurrences
from ._declaration import COUNT, PatternConstraint


class MaxCopies(NamedTuple):
    most: int
    copies: Array = per_item(np.int32)  # all zero between uses

    @kernel
    def rejects_supersets(self, search: Search, length: int) -> bool:
        return _has_too_many(self, search.path, length)

    @kernel
    def children_found(self, search: Search, frame: Struct) -> None:
        _count(self.copies, search.path, frame.length, 1)
        for index in range(frame.next_child, frame.child_stop):
            keep_child(search, frame, index, self.copies[item_of(search.children[index].extension)] < self.most)
        _count(self.copies, search.path, frame.length, -1)


@kernel
def _count(copies: Array, path: Array, length: int, change: int) -> int:
    """Returns the highest count."""
    most = 0
    for index in range(length):
        copies[item_of(path[index])] += change
        most = max(most, copies[item_of(path[index])])
    return most


@kernel
def _has_too_many(limit: MaxCopies, path: Array, length: int) -> bool:
    most = _count(limit.copies, path, length, 1)
    _count(limit.copies, path, length, -1)
    return most > limit.most


def _repeated_entries(most: int, data: IndexedDatabase) -> Array:
    """Marks the entries whose sequence has their item more often than allowed."""
    places, is_first = data.occurrences["entry"], first_occurrences(data)
    counts, barred = np.diff(np.flatnonzero(is_first), append=len(places)), np.empty(len(places), np.uint8)
    barred[places] = np.repeat(counts > most, counts)
    return barred


def _narrow(question: Question, count: int) -> Question:
    most = min(count, UNLIMITED)
    marking: Callable[[IndexedDatabase], Array] = partial(_repeated_entries, most)
    return question.plus(MaxCopies(most))._replace(barred_entries=(*question.barred_entries, marking))


CONSTRAINT = PatternConstraint(
    value=COUNT,
    meaning="The most times that one item stands in a pattern.",
    words=lambda count, _: f"No item stands in it more than {counted(count, 'time')}.",
    allows_twins=Twins.ANYWHERE,
    narrow=_narrow,
)
