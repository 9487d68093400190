"""Growth by insertion: a second search, for the patterns of up to L items, that shares the list and the time.

Give each position of a pattern T its weight: what it earns over T's best matches. If P is T's r heaviest positions,
and w bounds the lightest weight in P, then u(T) <= u(P) + (L - r) * w. So grow patterns by inserting an item into
any slot, and drop those whose bound falls short of the threshold.
"""

from ....core.problem import Problem
from ....core.strategy import Strategy
from ..levels import GrowthMethod, Levels
from .growth import build
from .item_index import lane_type


class Insertion(Levels):
    def _choose(self, problem: Problem) -> GrowthMethod:
        return GrowthMethod(build, 5)


def why_idle(problem: Problem) -> str | None:
    return None if lane_type(problem.data) else "the utilities are too large for its vectors"


STRATEGY = Strategy(lambda problem: problem.planned_by(Insertion), why_idle=why_idle)
