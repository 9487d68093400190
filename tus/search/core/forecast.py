"""Forecasts how much the walk has left to do, and so tells a run that will not end. Work is counted in records."""

import math
from collections import deque

from ..structures.indexed_database import IndexedDatabase
from ..tuning import (
    ENDLESS_AFTER_SECONDS,
    ENDLESS_RATIO,
    FEWEST_PASSES,
    FORECAST_DOUBT,
    HEAD_START_PER_SEQUENCE,
    LEAST_HEAD_START,
    LONG_WALK,
    MOST_PASSES,
    PATIENCE,
    SAMPLE_SPACING,
)
from .run import Planner, Run


def head_start(data: IndexedDatabase) -> int:
    """For the walk. The shorter the sequences, the nearer its bound is to the truth, and the less growth can add."""
    entries, by_sequence = len(data.entries), HEAD_START_PER_SEQUENCE * len(data.sequence_utility)
    return max(LEAST_HEAD_START, FEWEST_PASSES * entries, min(by_sequence, MOST_PASSES * entries))


class Forecast:
    def __init__(self, run: Run) -> None:
        self.head_start = head_start(run.problem.data)
        self._sample: tuple[int, float] | None = None
        self._forecasts = deque([math.inf], 2)  # the higher counts, since a rise of the threshold looks like progress
        self._most_excess, self._is_stuck = 0.0, False

    def observe(self, run: Run, walked: int, growth_left: float) -> None:
        """The walk works off its children's bounds, as far as they exceed the threshold, at a fairly even pace."""
        if not run.is_walking or walked < (self._sample[0] * SAMPLE_SPACING if self._sample else self.head_start / 2):
            return
        if 2 * walked < LONG_WALK and 2 * growth_left > self.walk_left(2 * walked):  # no forecast would matter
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
        return min(max(self._forecasts), walked * max(2, walked / FORECAST_DOUBT))

    def is_endless(self, run: Run, walked: int, growth_left: float) -> bool:
        left = min(self.walk_left(walked), growth_left)
        wait = ENDLESS_AFTER_SECONDS * (1 if self._is_stuck else PATIENCE)
        return run.seconds > wait and left > ENDLESS_RATIO * run.work.records


class Watcher(Planner):
    """Every run has one. A second search that could end the run is a subclass of it."""

    def __init__(self, run: Run) -> None:
        self._forecast = Forecast(run)

    def _growth_left(self) -> float:
        return math.inf

    def after_slice(self, run: Run) -> None:
        walked, left = run.walked, self._growth_left()
        self._forecast.observe(run, walked, left)
        run.seems_endless |= self._forecast.is_endless(run, walked, left)
