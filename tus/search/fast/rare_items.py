"""Deletes from a node's projection the items that make no child worth entering.

It is for measures under which deleting any item cannot lower a pattern's bound. A descendant that holds an item then
has no higher a score than the bound of the child that the item makes.
"""

from typing import NamedTuple

from numpy import uint8

from ...model.extensions import item_of
from ...native import Array, Struct, kernel
from ..core.pruning import delete_items
from ..core.strategy import Strategy, idle_under_a_longest_gap
from ..state import Search, after_pivot, is_out_of_room, threshold_of
from ..structures.buffers import per_item


class RareItems(NamedTuple):
    allowed: Array = per_item(uint8)  # all zero between uses

    @kernel
    def children_found(self, search: Search, frame: Struct) -> None:
        if frame.length == 0 or frame.is_taken_over or is_out_of_room(search):
            return
        threshold, has_any, size = threshold_of(search), False, 0
        for index in range(frame.next_child, frame.child_stop):
            if search.children[index].bound >= threshold:
                self.allowed[item_of(search.children[index].extension)] = has_any = True
        if not has_any:
            return
        for index in range(frame.first_row, frame.row_stop):
            size += search.rows[index].end - after_pivot(search, search.rows[index])
        delete_items(self.allowed, search, frame, size, size, False)
        for index in range(frame.next_child, frame.child_stop):
            self.allowed[item_of(search.children[index].extension)] = False


STRATEGY = Strategy(lambda problem: problem.plus(RareItems()), why_idle=idle_under_a_longest_gap)
