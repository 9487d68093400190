"""Irrelevant item pruning, of HUSP-SP: one round of what the SRU blacklist repeats until it settles."""

from typing import NamedTuple

from ...native import HUGE, Struct, kernel
from ..core.pruning import delete_items, prune
from ..core.strategy import Strategy
from ..paper.sru import Blacklist, judge_items, weigh_items
from ..state import Search


class IrrelevantItems(NamedTuple):
    blacklist: Blacklist = Blacklist()

    @kernel
    def shrink_projection(self, search: Search, frame: Struct) -> None:
        items, size, _ = weigh_items(self.blacklist, search, frame)
        staying = judge_items(self.blacklist, search, frame, items)
        if staying < size and delete_items(self.blacklist.allowed, search, frame, size, staying, False):
            prune(search, frame, HUGE)


STRATEGY = Strategy(lambda problem: problem.plus(IrrelevantItems()), replaces={"sru": lambda _: False}, label="IIP")
