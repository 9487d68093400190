"""`max_copies`: prunes the children whose item the pattern has often enough."""

from typing import Any, NamedTuple

import numpy as np

from ...model.checks import count_of
from ...model.steps import item_of
from ...native import Array, Record, kernel
from ..core.buffers import per_item
from ..core.problem import Question
from ..core.state import Search


class MaxCopies(NamedTuple):
    most: int
    limited_items: Array  # those that some sequence has more often
    copies: Array = per_item(np.int32)  # all zero between uses

    def allows_twins(self) -> bool:
        return True

    def barred_witnesses(self) -> Array:
        return self.limited_items

    @kernel
    def rejects_shape(self, search: Search, length: int) -> bool:
        return _has_too_many(self, search.path, length)

    @kernel
    def rejects_supersets(self, search: Search, length: int) -> bool:
        return _has_too_many(self, search.path, length)

    @kernel
    def children_found(self, search: Search, frame: Record) -> None:
        _count(self.copies, search.path, frame.length, 1)
        stop, frame.child_stop = frame.child_stop, frame.next_child
        for index in range(frame.next_child, stop):
            is_allowed = self.copies[item_of(search.children[index].step)] < self.most
            search.children[frame.child_stop] = search.children[index]
            frame.child_stop += is_allowed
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
    db, count = question.db, count_of("max_copies", count)
    pairs = np.sort(db.first_itemsets()[db.entries["itemset"]].astype(np.int64) * len(db.items) + db.entries["item"])
    limited = np.unique(pairs[count:][pairs[count:] == pairs[: max(len(pairs) - count, 0)]] % max(len(db.items), 1))
    return question.plus(MaxCopies(count, limited)) if len(limited) else question
