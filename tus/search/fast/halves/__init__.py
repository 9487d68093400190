"""Growth from the heavier half: a second search, for the patterns of up to L items under limits on gaps or time.

Split a pattern T into its first h items and its last L - h. In T's best matches one of the two earns its share of T's
utility, h / L or (L - h) / L. It earns at least as much in any unbroken part of T that holds it. So T is found by
extending prefixes in the database, or else in the database read backwards, under a far stricter bound than the
walk's. Losses count as 0, which keeps that true.
"""

import numpy as np

from ...baseline.excess import Against
from ...core.problem import Problem
from ...matching.limits import gap_reach
from ...state import MatchLimits
from ..insertion import Insertion
from ..levels import Levels, Way
from .extension import build, table_count


class HalvesFirst(Levels):
    def _choose(self, problem: Problem) -> Way | None:
        return Way(build, 3, 2 * table_count(problem) - 2)


def _share_in_reach(problem: Problem) -> float:
    """Of the itemsets before one, on average."""
    reaches = (gap_reach(limits, problem.data.sequence_start) for limits in (problem.limits, MatchLimits()))
    near, earlier = ((last - first + 1).clip(0) for first, last in reaches)
    return float((near / earlier.clip(1)).sum() / max(np.count_nonzero(earlier), 1))


def switch_on(problem: Problem) -> Problem:
    """It takes the place of insertion, whose bound ignores gaps, unless the limit is too loose to matter."""
    if not problem.limits.has_gap_limit or problem.find(Against) is not None or table_count(problem) < 2:
        return problem
    if Insertion in problem.planners and _share_in_reach(problem) > 1 / 2:
        return problem
    others = tuple(planner for planner in problem.planners if planner is not Insertion)
    return problem._replace(planners=others).planned_by(HalvesFirst)
