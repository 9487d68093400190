"""One-pass scoring: the pass that finds a node's children also gives each its utility and PEU, so few are built."""

from typing import NamedTuple

from ...native import Struct, kernel
from ..core.children import Tallies, has_only_leaves, score_children
from ..core.strategy import Strategy, always
from ..state import Search


class OnePass(NamedTuple):
    tallies: Tallies = Tallies()

    @kernel
    def skips_shrinking(self, search: Search, frame: Struct) -> bool:
        """Scoring leaves costs less than one round of the blacklist."""
        return has_only_leaves(search, frame)

    @kernel
    def find_children(self, search: Search, frame: Struct) -> None:
        score_children(self.tallies, search, frame)


STRATEGY = Strategy(
    lambda problem: problem.plus(OnePass()),
    replaces=dict.fromkeys(("rsu", "trsu", "peu_order"), always),
    label="one pass",
)
