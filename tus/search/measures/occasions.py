"""How many times a pattern happens: the most matches that do not interleave. Like support, it is its own bound."""

from typing import NamedTuple

from ...model.columns import OCCASIONS, TOTAL, UTILITY
from ...model.findings import Wording
from ...native import Struct, kernel
from ..core.counting import Counts, clear_count, count_children
from ..core.problem import Scoring
from ..core.scored_children import Ranks, add_child, rank_children
from ..state import Search
from ._declaration import Measure


class Occasions(NamedTuple):
    counts: Counts = Counts()
    ranks: Ranks = Ranks()

    @kernel
    def find_children(self, search: Search, frame: Struct) -> None:
        for index in range(count_children(self.counts, search, frame)):
            count = self.counts.of_extension[self.counts.seen[index]]
            add_child(search, frame, self.counts.seen[index], count.support, count.occasions, count.occasions)
            clear_count(count)
        rank_children(self.ranks, search, frame)


MEASURE = Measure(
    scoring=lambda question: Scoring(features=(Occasions(),), keeps_latest=True, highest=len(question.db.entries)),
    column=OCCASIONS,
    beside=(UTILITY, TOTAL),
    words=Wording("happen most often", "happen at least {number} times", "has {occasions} occasions in all"),
    sound=("rare_items", "rounds"),
)
