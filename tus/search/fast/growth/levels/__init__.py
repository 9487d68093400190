"""A second search beside the walk, for rising length limits. Each level that ends proves the list up to its length.

It grows patterns best first, by `insertion` or by `halves`, and `pace` divides the time between it and the walk.
"""

import threading
from typing import NamedTuple

from .....model.limits import UNLIMITED
from ....core.forecast import Watcher
from ....core.problem import Builder, Problem
from ....core.run import Run, SideTask
from ....tuning import MOST_GROWN_PATTERNS
from .frontier import Batch, Frontier, GrownBatch
from .pace import Pause, growth_left, is_too_large_to_walk, share_of_growth


class GrowthMethod(NamedTuple):
    """How patterns are grown: by `insertion` or by `halves`."""

    builder: Builder
    most_growth: float  # in the cost of a level, with each further item
    highest_level: int = UNLIMITED
    has_one_level: bool = False  # its bound needs no length limit


class Levels(Watcher):
    """A subclass says how patterns grow."""

    def _choose(self, problem: Problem) -> GrowthMethod:
        raise NotImplementedError

    def _share(self, run: Run, walked: int) -> float:
        return share_of_growth(self._forecast, run, walked, self._growth_left())

    def __init__(self, run: Run) -> None:
        super().__init__(run)
        self._lock, self._method = threading.Lock(), self._choose(run.problem)
        self._last = min(run.problem.cutoffs.max_length, run.problem.sizes.longest)
        self._frontier: Frontier | None = Frontier(self._last if self._method.has_one_level else 1)
        self._goes_alone = run.problem.is_walk_slower or is_too_large_to_walk(run.problem)
        self._proved = self._batches_out = self._grown = 0
        self._spent = self._spent_before_level = 0
        self._level_costs: list[int] = []
        self._walked, self._credit = 0, 0.0  # in the walk's records, so that a new forecast takes effect at once

    def after_slice(self, run: Run) -> None:
        super().after_slice(run)
        walked = run.walked
        with self._lock:
            self._credit = self._credit + walked - self._walked if self._share(run, walked) else 0
            self._walked = walked

    def _growth_left(self) -> float:
        if (frontier := self._frontier) is None or self._method.has_one_level:
            return float("inf")
        spent, level = self._spent - self._spent_before_level, frontier.level
        return growth_left(self._level_costs, spent, level - self._proved, self._last - level, self._method.most_growth)

    def next_side_task(self, run: Run, records: int) -> SideTask | None:
        if self._credit <= 0 and not self._goes_alone:
            return None
        with self._lock:
            if self._frontier is None:
                return None
            # No more than a quarter, since the best-first order raises the threshold.
            count = min(records * self._grown // max(self._spent, 1), len(self._frontier) // 4) + 1
            if nodes := self._frontier.take(count, run.top.threshold):
                self._batches_out += 1
                return Batch(self._method.builder, nodes, self._frontier.level, records)
            self._rise_if_done(run, self._frontier)
            return Pause() if self._goes_alone else None

    def take_outcome(self, run: Run, outcome: GrownBatch | None) -> None:
        if outcome is None:
            return
        with self._lock:
            self._batches_out -= 1
            self._spent, self._grown = self._spent + outcome.records, self._grown + outcome.grown
            if self._frontier is not None:
                self._frontier.put_back(outcome.left)
                self._frontier.add(outcome.children, run.top.threshold)
                self._rise_if_done(run, self._frontier)
            ratio = self._share(run, self._walked)
            self._credit = self._credit - outcome.records / ratio if ratio else 0

    def _rise_if_done(self, run: Run, frontier: Frontier) -> None:
        if frontier.size > MOST_GROWN_PATTERNS:
            self._frontier = None
        elif not (len(frontier) or self._batches_out):
            self._proved, self._frontier = frontier.level, None
            self._level_costs.append(max(self._spent - self._spent_before_level, 1))
            self._spent_before_level = self._spent
            if self._proved >= self._last:
                run.declare_proved()
            elif self._proved < self._method.highest_level:
                # The level just below the last would cost much, and add little.
                level = self._last if self._last - self._proved <= 2 else self._proved + 1
                self._frontier = Frontier(min(level, self._method.highest_level))

    def exact_up_to(self, run: Run) -> int:
        return self._proved
