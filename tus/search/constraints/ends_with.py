"""`ends_with`: ends each projected sequence at the last itemset where a descendant can end."""

from typing import Any, NamedTuple

import numpy as np

from ...model.extensions import item_of, opens_itemset
from ...model.origin import quoted
from ...native import Array, Struct, kernel
from ..core.problem import Question, Twins
from ..core.pruning import keep_markers
from ..state import Search, after_pivot, entries_of
from ._declaration import ITEM, PatternConstraint, requiring


class EndsWith(NamedTuple):
    item: int

    @kernel
    def rejects_shape(self, search: Search, length: int) -> bool:
        return not _ends_with(search.path, length, self.item)

    @kernel
    def prune_markers(self, search: Search, frame: Struct, slack: int) -> None:
        entries, markers = entries_of(search, frame), search.markers
        is_met = _ends_with(search.path, frame.length, self.item)
        for row_index in range(frame.first_row, frame.row_stop):
            row = search.rows[row_index]
            if row.first == row.stop:
                continue
            begin, end = after_pivot(search, row), int(row.end)
            while end > begin and entries[end - 1].item != self.item:
                end -= 1
            last = entries[end - 1].itemset if end > begin else -1
            last, stop = max(last, markers[row.stop - 1].itemset) if is_met else last, int(row.stop)
            while end < row.end and entries[end].itemset <= last:
                end += 1
            while stop > row.first and markers[stop - 1].itemset > last:
                stop -= 1
            row.end = end
            keep_markers(frame, row, stop)


@kernel
def _ends_with(path: Array, length: int, item: int) -> bool:
    for index in range(length - 1, -1, -1):
        if item_of(path[index]) == item:
            return True
        if opens_itemset(path[index]):
            break
    return False


def _narrow(question: Question, item: Any) -> Question:
    """Nothing after a sequence's last such item can be in a match."""
    question, codes = requiring(question, "ends_with", [item])
    if not codes:
        return question
    db, itemsets = question.db, question.db.entries["itemset"]
    firsts, last_of_sequence = db.first_itemsets(), np.full(len(db.itemset_start), -1)
    held = itemsets[db.entries["item"] == codes[0]]
    np.maximum.at(last_of_sequence, firsts[held], held)
    return question._replace(db=db.keeping(itemsets <= last_of_sequence[firsts[itemsets]])).plus(EndsWith(codes[0]))


CONSTRAINT = PatternConstraint(
    value=ITEM,
    meaning="An item that the last itemset must hold.",
    words=lambda item, _: f"Its last step includes {quoted(item)}.",
    allows_twins=Twins.ANYWHERE,
    narrow=_narrow,
)
