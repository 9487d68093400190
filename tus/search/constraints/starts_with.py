"""`starts_with`: until the first element holds the item, a pattern grows only towards it."""

from typing import Any, NamedTuple

import numpy as np

from ...model.extensions import item_of, opens_itemset
from ...model.origin import quoted
from ...native import Array, Struct, kernel
from ..core.problem import Question, Twins
from ..core.pruning import keep_child, keep_markers
from ..state import Search, entries_of
from ._declaration import ITEM, PatternConstraint, requiring


class StartsWith(NamedTuple):
    item: int

    @kernel
    def rejects_shape(self, search: Search, length: int) -> bool:
        return not _starts_with(search.path, length, self.item)

    @kernel
    def prune_markers(self, search: Search, frame: Struct, slack: int) -> None:
        if _starts_with(search.path, frame.length, self.item):
            return
        entries, markers = entries_of(search, frame), search.markers
        for row_index in range(frame.first_row, frame.row_stop):
            row = search.rows[row_index]
            kept = int(row.first)
            for index in range(row.first, row.stop):
                at, itemset = int(markers[index].next), markers[index].itemset
                while at < row.end and entries[at].itemset == itemset and entries[at].item < self.item:
                    at += 1
                if at < row.end and entries[at].itemset == itemset and entries[at].item == self.item:
                    markers[kept] = markers[index]
                    kept += 1
            keep_markers(frame, row, kept)

    @kernel
    def children_found(self, search: Search, frame: Struct) -> None:
        if _starts_with(search.path, frame.length, self.item):
            return
        for index in range(frame.next_child, frame.child_stop):
            extension = search.children[index].extension
            is_on_the_way = item_of(extension) <= self.item and (frame.length == 0 or not opens_itemset(extension))
            keep_child(search, frame, index, is_on_the_way)


@kernel
def _starts_with(path: Array, length: int, item: int) -> bool:
    for index in range(length):
        if index > 0 and opens_itemset(path[index]):
            break
        if item_of(path[index]) == item:
            return True
    return False


def _narrow(question: Question, item: Any) -> Question:
    """Nothing before a sequence's first such item can be in a match."""
    question, codes = requiring(question, "starts_with", [item])
    if not codes:
        return question
    db, itemsets = question.db, question.db.entries["itemset"]
    last_seen = np.full(len(db.itemset_start) - 1, -1)
    held = itemsets[db.entries["item"] == codes[0]]
    last_seen[held] = held
    is_reached = np.maximum.accumulate(last_seen) >= db.first_itemsets()
    return question._replace(db=db.keeping(is_reached[itemsets])).plus(StartsWith(codes[0]))


CONSTRAINT = PatternConstraint(
    value=ITEM,
    meaning="An item that the first itemset must hold.",
    words=lambda item, _: f"Its first step includes {quoted(item)}.",
    allows_twins=~Twins.BEFORE,
    narrow=_narrow,
)
