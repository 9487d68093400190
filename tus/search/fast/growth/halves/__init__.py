"""Growth from the heavier half: a second search, for the patterns of up to L items under limits on gaps or time.

Split a pattern T into its first h items and its last L - h. In T's best matches one of the two earns its share of T's
utility, h / L or (L - h) / L. It earns at least as much in any unbroken part of T that holds it. So T is found by
extending prefixes in the database, or else in the database read backwards, under a far stricter bound than the
walk's. Losses count as 0, which keeps that true.
"""

import numpy as np

from ....core.problem import Problem
from ....core.strategy import Strategy
from ....matching.limits import gap_reach
from ....state import MatchLimits
from ..levels import GrowthMethod, Levels
from .extension import build, table_count


class HalvesFirst(Levels):
    def _choose(self, problem: Problem) -> GrowthMethod:
        return GrowthMethod(build, 3, 2 * table_count(problem) - 2)


def _share_in_reach(problem: Problem) -> float:
    """Of the itemsets before one, on average."""
    reaches = (gap_reach(limits, problem.data.sequence_start) for limits in (problem.limits, MatchLimits()))
    near, earlier = ((last - first + 1).clip(0) for first, last in reaches)
    return float((near / earlier.clip(1)).sum() / max(np.count_nonzero(earlier), 1))


def _why_idle(problem: Problem) -> str | None:
    if not problem.limits.has_gap_limit:
        return "no limit on gaps applies"
    return None if table_count(problem) >= 2 else "its tables would not fit"


STRATEGY = Strategy(
    lambda problem: problem.planned_by(HalvesFirst),
    why_idle=_why_idle,
    # The bound of insertion ignores gaps, which matters unless their limit is loose.
    replaces={"insertion": lambda problem: _share_in_reach(problem) <= 1 / 2},
)
