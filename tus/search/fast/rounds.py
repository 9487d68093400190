"""Rounds, for the top k by a score that is its own bound: walk the best few nodes first, and then more and more.

A depth-first walk would go deep under its first children while the threshold is low. Best first would enter no node
outside the answer, but would have to keep every projection. Rounds come near it, and keep none.
"""

from collections.abc import Iterator

import numpy as np

from ...native import HUGE
from ..core.run import Planner, Run
from ..core.strategy import Strategy
from ..core.worker import Round
from ..tuning import FIRST_ROUND_NODES, ROUND_GROWTH


class Rounds(Planner):
    def trial_rounds(self, run: Run) -> Iterator[Round]:
        # Constraints may keep the best nodes off the list, and then the items show where those lie.
        nodes, least, items = FIRST_ROUND_NODES, HUGE, np.concatenate([task.children["score"] for task in run.tasks])
        while nodes < run.problem.goal.rank and len(scores := max(run.top.listed["score"], items, key=len)):
            place = -min(nodes, len(scores))
            least = min(int(np.partition(scores, place)[place]), least - 1)
            if least <= run.top.threshold:
                return
            yield Round(least)
            for task in run.tasks:  # all that reaches the round's bound has been offered
                for figure in ("score", "bound"):
                    task.children[figure] = task.children[figure].clip(max=least - 1)
            entered = max(int(np.count_nonzero(each >= least)) for each in (run.top.listed["score"], items))
            nodes = ROUND_GROWTH * max(nodes, entered)


STRATEGY = Strategy(
    lambda problem: problem.planned_by(Rounds),
    why_idle=lambda problem: None if problem.goal.rank else "the threshold is fixed",
)
