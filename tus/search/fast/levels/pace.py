"""Forecasts what each search has left to do, and divides the time between them. Work is counted in records."""

import math
import time
from collections import deque

from ....model.limits import UNLIMITED
from ...core.problem import Problem
from ...core.run import Run
from ...core.worker import Worker
from ...structures.indexed_database import IndexedDatabase

LARGE, _SHORT = 8_000_000, 6  # entries, and items
_LEAST_HEAD_START = 4_000_000
_HEAD_START_PER_SEQUENCE = 4096
_FEWEST_PASSES, _MOST_PASSES = 8, 128  # over the database
_LEAST_GROWTH = 2.0  # in the cost of a level, with each further item
_SAMPLE_SPACING = 1.4
_DOUBT = 3_000_000  # a walk that has read n times this much may be forecast to go on n times as long
_LONG_WALK = 100_000_000
_ENDLESS = 100
ENDLESS_AFTER_SECONDS = 3.0
_PATIENCE = 5  # times as long, unless the walk is stuck: one that is near the threshold speeds up as it goes


def _head_start(data: IndexedDatabase) -> int:
    """For the walk. The shorter the sequences, the nearer its bound is to the truth, and the less growth can add."""
    entries, by_sequence = len(data.entries), _HEAD_START_PER_SEQUENCE * len(data.sequence_utility)
    return max(_LEAST_HEAD_START, _FEWEST_PASSES * entries, min(by_sequence, _MOST_PASSES * entries))


def is_too_large_to_walk(problem: Problem) -> bool:
    """Each thread of the walk would copy much of a large, dense database, and growth nearly always wins there."""
    data = problem.data
    return len(data.entries) > LARGE and bool(data.has_long_sequences) and problem.rules.max_length <= _SHORT


class Pause:
    """A side task that keeps a worker from walking until there are more patterns to grow."""

    def carry_out(self, worker: Worker) -> None:
        time.sleep(0.001)


class Pace:
    def __init__(self, run: Run) -> None:
        self._head_start = _head_start(run.problem.data)
        self._sample: tuple[int, float] | None = None
        self._forecasts = deque([math.inf], 2)  # the higher counts, since a rise of the threshold looks like progress
        self._most_excess, self._is_stuck = 0.0, False

    def observe(self, run: Run, walked: int, growth_left: float) -> None:
        """The walk works off its children's bounds, as far as they exceed the threshold, at a fairly even pace."""
        if not run.is_walking or walked < (self._sample[0] * _SAMPLE_SPACING if self._sample else self._head_start / 2):
            return
        if 2 * walked < _LONG_WALK and 2 * growth_left > self.walk_left(2 * walked):  # no forecast would matter
            return
        threshold, waiting = run.top.threshold, run.waiting()
        excess = sum(float((task.children["bound"] / threshold - 1).clip(0).sum()) for task in waiting)
        self._most_excess = max(self._most_excess, excess)
        self._is_stuck = excess > max(sum(len(task.children) for task in waiting), 0.9 * self._most_excess)
        if self._sample:
            done = self._sample[1] - excess
            self._forecasts.append((walked - self._sample[0]) * excess / done if done > 0 else math.inf)
        self._sample = max(walked, 1), excess

    def walk_left(self, walked: int) -> float:
        """Early on, and during seeding, sparse data shows no more progress than dense data does."""
        return min(max(self._forecasts), walked * max(2, walked / _DOUBT))

    def ratio(self, run: Run, walked: int, growth_left: float) -> float:
        """The records that growth gets for each one of the walk."""
        if walked < self._head_start:
            return 0
        walk_left = self.walk_left(walked)
        if 2 * growth_left < walk_left:
            return 15
        # If the run will probably be stopped, prove what can be.
        if growth_left < walk_left or 2 * run.seconds > run.time_limit:
            return 1
        if run.problem.rules.max_length != UNLIMITED:  # enough to improve the forecast
            return 1 / 7
        return 1 / 15 if walked > _LONG_WALK and walk_left > 10 * walked else 0

    def is_endless(self, run: Run, walked: int, growth_left: float) -> bool:
        left = min(self.walk_left(walked), growth_left)
        wait = ENDLESS_AFTER_SECONDS * (1 if self._is_stuck else _PATIENCE)
        return run.seconds > wait and left > _ENDLESS * run.work.records


def growth_left(level_costs: list[int], spent: int, from_last: int, to_go: int, most_growth: float) -> float:
    """From the levels done, what this one has cost so far, and how many items lie between the levels."""
    earlier, _, last = [1, 1, 1, *level_costs][-3:]
    growth = min(max(math.sqrt(last / earlier), _LEAST_GROWTH), most_growth)
    return max(last * growth**from_last - spent, spent / 2) * growth ** min(to_go, 100)
