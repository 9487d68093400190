"""Growth by insertion: a second search, for the patterns of up to L items, that shares the list and the time.

Give each position of a pattern T its weight: what it earns over T's best matches. If P is T's r heaviest positions,
and w bounds the lightest weight in P, then u(T) <= u(P) + (L - r) * w. So grow patterns by inserting an item into
any slot, and drop those whose bound falls short of the threshold.
"""

from ...baseline.excess import Against
from ...core.problem import Problem
from ..levels import Levels, Way
from .growth import build
from .item_index import lane_type


class Insertion(Levels):
    def _choose(self, problem: Problem) -> Way | None:
        """An excess is so far below the utility that nearly every child would be offered, at a high cost."""
        return Way(build, 5) if lane_type(problem.data) is not None and problem.find(Against) is None else None


def switch_on(problem: Problem) -> Problem:
    return problem.planned_by(Insertion)
