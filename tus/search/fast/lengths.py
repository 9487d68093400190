"""Lengths, for findings: walk the patterns of up to two items first, then those of up to three, and so on.

Short findings so raise the threshold before longer ones are tried, and each round proves the list up to its length.
"""

from collections import deque
from collections.abc import Iterator

from ..core import forecast
from ..core.run import Planner, Run
from ..core.strategy import Strategy
from ..core.worker import Round
from ..tuning import ENDLESS_GROWTH, ENDLESS_ITEMS, LEAST_LENGTH_GROWTH

_DENSELY_SCORED = 3  # up to this length, a round of pairs would only add to that work


class Lengths(Planner):
    def __init__(self, run: Run) -> None:
        self._last = min(run.problem.cutoffs.max_length, run.problem.sizes.longest)
        self._proved, self._started_at, self._last_cost = 0, 0, 0

    def trial_rounds(self, run: Run) -> Iterator[Round]:
        length, is_growing = max(2, run.problem.cutoffs.min_length), True
        if "dense_scoring" in run.problem.switched_on and self._last <= _DENSELY_SCORED:
            return
        while length < self._last and is_growing:
            self._started_at = run.walked
            yield Round(longest=length, offered_up_to=self._proved)
            cost = run.walked - self._started_at
            run.tasks = deque(task._replace(round=Round(offered_up_to=length)) for task in run.tasks)
            is_growing, self._last_cost = cost > LEAST_LENGTH_GROWTH * self._last_cost, cost
            self._proved, length = length, length + max(1, length // 3)
        self._last_cost = 0

    def after_slice(self, run: Run) -> None:
        has_far_to_go = self._last_cost > 0 and self._last - self._proved > ENDLESS_ITEMS
        if has_far_to_go and run.walked - self._started_at > ENDLESS_GROWTH * self._last_cost:
            run.seems_endless |= run.seconds > forecast.ENDLESS_AFTER_SECONDS

    def exact_up_to(self, run: Run) -> int:
        return self._proved


STRATEGY = Strategy(lambda problem: problem.planned_by(Lengths))
