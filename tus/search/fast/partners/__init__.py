"""The partner bound, for a few sequences far richer than the rest that have little in common in the same order.

A(s, t) is the most that s can earn from a pattern that t holds too. A descendant with support n earns in s at most
its marker's utility plus the (n - 1)-th largest A(s, t).
"""

import numpy as np

from ...core.run import Planner, Run
from ...core.strategy import Strategy
from ...structures.heap import largest
from ...tuning import (
    FEW_RICH,
    PAIRED_AMONG,
    PAIRS_OFFERED,
    PARTNERS_AFTER,
    RICHER_BY,
    TABLE_COST_PER_RECORD,
    TOO_SHORT_FOR_PARTNERS,
)
from ..dominance import recovery
from .bound import PartnerBound, build
from .tables import plan_tables


class Partners(Planner):
    """Brings the bound in when the run has lasted long enough, if the data calls for it."""

    def __init__(self, run: Run) -> None:
        self._due: int | None = PARTNERS_AFTER

    def after_slice(self, run: Run) -> None:
        if self._due is None or run.walked < self._due:
            return
        if not _stand_out(run, largest(run.problem.data.sequence_utility, FEW_RICH)):
            self._due = None
            return
        rich, _, cost = plan_tables(run.problem)
        if run.walked < cost // TABLE_COST_PER_RECORD:
            self._due = cost // TABLE_COST_PER_RECORD
            return
        self._due = None
        few = FEW_RICH if len(rich) == len(run.problem.data.sequence_utility) else min(FEW_RICH, len(rich) // 8)
        if _outweigh_the_threshold(run, rich[:few]):
            run.bring_in(build)
            if run.problem.goal.rank:
                _offer_alignments(run, rich[:PAIRED_AMONG])


def _stand_out(run: Run, rich: np.ndarray) -> bool:
    """Among sequences of like worth, capping a few gains nothing and slows every node."""
    utilities = run.problem.data.sequence_utility
    share = min(1 / 4, RICHER_BY * len(rich) / len(utilities))
    return bool(utilities[rich].sum() >= share * utilities.sum()) and _outweigh_the_threshold(run, rich)


def _outweigh_the_threshold(run: Run, rich: np.ndarray) -> bool:
    data, room = run.problem.data, run.problem.cutoffs.max_length
    edges = data.itemset_start[data.sequence_start]
    rows = (np.sort(data.entries["utility"][edges[each] : edges[each + 1]].clip(0)) for each in rich)
    return sum(int(row[-room:].sum()) for row in rows) >= run.top.threshold


def _offer_alignments(run: Run, rich: np.ndarray) -> None:
    """The best patterns that two sequences share are near-copies of the best alignment of a pair."""
    earned = run.coordinator.feature(PartnerBound).tables.between(run.problem.data, rich)
    worth = np.triu(earned + earned.T, 1).ravel()
    for pair in largest(worth, PAIRS_OFFERED):
        if worth[pair] >= run.top.threshold and not run.stop.is_set():
            run.coordinator.call(PartnerBound.offer_alignment, *rich[list(divmod(pair, len(rich)))].tolist())
    recovery.widen(run, 2)
    recovery.advance_while_it_pays(run)


STRATEGY = Strategy(
    lambda problem: problem.planned_by(Partners),
    why_idle=lambda problem: (
        f"max_length is at most {TOO_SHORT_FOR_PARTNERS}"
        if problem.cutoffs.max_length <= TOO_SHORT_FOR_PARTNERS
        else None
    ),
)
