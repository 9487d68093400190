"""Growth by insertion: a second search, for the patterns of up to L items, that shares the list and the time.

Give each position of a pattern T its weight: what it earns over T's best matches. If P is T's r heaviest positions,
and w bounds the lightest weight in P, then u(T) <= u(P) + (L - r) * w. So grow patterns by inserting an item into
any slot, and drop those whose bound falls short of the threshold.
"""

from ...core.problem import Problem
from .levels import Levels


def switch_on(problem: Problem) -> Problem:
    return problem.planned_by(Levels)
