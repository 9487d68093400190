"""Bitmaps, by support: below a node with few frequent items, a projection is one position for each row.

One instruction then counts a row for 64 children, and a child finds its pivot with no scan.
"""

from typing import NamedTuple

from ....model.extensions import item_of, make_extension
from ....native import Struct, kernel
from ....native.lanes import WORD_BITS, lowest_bit, without_lowest_bit
from ...core.offer import offer_children
from ...core.problem import Problem
from ...core.scored_children import Ranks, add_child, rank_children
from ...core.strategy import Strategy
from ...state import Search, threshold_of
from ...tuning import MOST_BITMAP_WORDS
from .rows import Rows, clear_supports, count_spans, project, take_over


class Bitmaps(NamedTuple):
    rows: Rows = Rows()
    ranks: Ranks = Ranks()

    @kernel
    def takes_over(self, search: Search, frame: Struct) -> bool:
        return take_over(self.rows, search, frame)

    @kernel
    def visit(self, search: Search, frame: Struct) -> None:
        rows, length, shape = self.rows, frame.length, self.rows.tables.shape[0]
        for word in range(shape.words if project(rows, search, length) else 0):
            candidates, frequent = rows.candidates[(length - 1) * MOST_BITMAP_WORDS + word], 0
            for opens in range(2 if candidates == 0 else 1 - shape.has_baskets, 2):
                count_spans(rows, opens, word, rows.span_stop[length - 1], rows.span_stop[length])
                frequent |= _add_children(rows, search, frame, word, candidates, opens)
            rows.candidates[length * MOST_BITMAP_WORDS + word] = frequent
        if search.top.state[0].rank > 0:
            rank_children(self.ranks, search, frame)
        else:
            offer_children(search, frame)


@kernel
def _add_children(rows: Rows, search: Search, frame: Struct, word: int, candidates: int, opens: int) -> int:
    """Those of one word that have been counted. Returns the columns of the frequent ones."""
    least, frequent, last = max(threshold_of(search), frame.min_support), 0, item_of(search.path[frame.length - 1])
    while candidates != 0:
        bit = lowest_bit(candidates)
        frequent |= int(rows.supports[bit] >= least) << bit
        candidates = without_lowest_bit(candidates)
    candidates = frequent
    while candidates != 0:
        bit = lowest_bit(candidates)
        item, support = rows.tables.items[word * WORD_BITS + bit], rows.supports[bit]
        if opens or item > last:
            add_child(search, frame, make_extension(item, opens), support, support, support)
        candidates = without_lowest_bit(candidates)
    clear_supports(rows)
    return frequent


def why_idle(problem: Problem) -> str | None:
    if problem.limits.has_any:
        return "it knows no limits on matches"
    return "a constraint on items needs the rows" if problem.requires_items else None


STRATEGY = Strategy(
    lambda problem: problem.plus(Bitmaps()),
    why_idle=why_idle,
    replaces={"dominance": lambda _: False},  # that reads the markers, and decides whether a closed list ends at all
)
