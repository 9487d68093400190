"""`max_copies`: prunes the children whose item the pattern has often enough."""

from typing import Any, NamedTuple

import numpy as np

from ...model.checks import count_of
from ...model.steps import item_of
from ...native import Array, Record, kernel
from ..core.buffers import per_item
from ..core.corpus import Corpus
from ..core.problem import Question
from ..core.pruning import keep_child
from ..core.state import Search


class MaxCopies(NamedTuple):
    most: int
    copies: Array = per_item(np.int32)  # all zero between uses

    def allows_twins(self) -> bool:
        return True

    def barred_witnesses(self, corpus: Corpus) -> Array:
        """Marks the entries whose sequence has their item more often than allowed."""
        places = corpus.occurrences["entry"]
        is_first = np.diff(corpus.occurrences["row"], prepend=-1) | np.diff(corpus.entries["item"][places], prepend=-1)
        counts, barred = np.diff(np.flatnonzero(is_first), append=len(places)), np.empty(len(places), np.uint8)
        barred[places] = np.repeat(counts > self.most, counts)
        return barred

    @kernel
    def rejects_shape(self, search: Search, length: int) -> bool:
        return _has_too_many(self, search.path, length)

    @kernel
    def rejects_supersets(self, search: Search, length: int) -> bool:
        return _has_too_many(self, search.path, length)

    @kernel
    def children_found(self, search: Search, frame: Record) -> None:
        _count(self.copies, search.path, frame.length, 1)
        for index in range(frame.next_child, frame.child_stop):
            keep_child(search, frame, index, self.copies[item_of(search.children[index].step)] < self.most)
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


def constrain(question: Question, count: int, _: Any) -> Question:
    return question.plus(MaxCopies(count_of("max_copies", count)))
