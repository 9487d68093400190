"""Forecasts what each search has left to do, and divides the time between them. Work is counted in records."""

import math

from ....model.limits import UNLIMITED
from ...core.run import Run

HEAD_START = 4_000_000  # for the walk, which finishes most sparse data within it; at least `_HEAD_START_PASSES` too
_HEAD_START_PASSES = 8  # over the database
_GROWTH = 3  # in the cost of a level, with each further item
_SAMPLE_SPACING = 1.4
_LONG_SEEDING = 5_000_000
_LONG_WALK = 100_000_000
_HOPELESS = 1000  # times the work done, where no progress shows
_ENDLESS = 100
ENDLESS_AFTER_SECONDS = 3.0


class Pace:
    def __init__(self, run: Run) -> None:
        self._head_start = max(HEAD_START, _HEAD_START_PASSES * len(run.problem.corpus.entries)) if HEAD_START else 0
        self._sample: tuple[int, float] | None = None
        self._walk_left: float | None = None

    def observe(self, run: Run, walked: int) -> None:
        """The walk works off its children's bounds, as far as they exceed the cut, at a fairly even pace."""
        if not run.is_walking or walked < (self._sample[0] * _SAMPLE_SPACING if self._sample else self._head_start / 2):
            return
        cut = run.top.cut
        excess = sum(float((task.children["bound"] / cut - 1).clip(0).sum()) for task in run.waiting())
        if self._sample:
            done = self._sample[1] - excess
            self._walk_left = (walked - self._sample[0]) * excess / done if done > 0 else math.inf
        self._sample = max(walked, 1), excess

    def walk_left(self, walked: int) -> float:
        if self._walk_left is None:  # the longer seeding lasts, the denser the data
            return walked * max(4, walked / _LONG_SEEDING)
        return min(self._walk_left, _HOPELESS * walked)

    def ratio(self, run: Run, walked: int, growth_left: float) -> float:
        """The records that growth gets for each one of the walk."""
        if walked < self._head_start:
            return 0
        walk_left = self.walk_left(walked)
        if 2 * growth_left < walk_left:
            return 15
        if 2 * run.seconds > run.time_limit:  # the run will probably be stopped, so prove what can be
            return 1
        if run.problem.rules.max_length != UNLIMITED:  # enough to improve the forecast
            return 1 / 7
        return 1 / 15 if walked > _LONG_WALK and walk_left > 10 * walked else 0

    def is_endless(self, run: Run, walked: int, growth_left: float) -> bool:
        left = min(self.walk_left(walked), growth_left)
        return run.seconds > ENDLESS_AFTER_SECONDS and left > _ENDLESS * run.work.records


def growth_left(last_cost: int, spent: int, from_last: int, to_go: int) -> float:
    """From the cost of the last level, what this one has cost so far, and how many items lie between the levels."""
    return max(last_cost * _GROWTH**from_last - spent, spent / 2) * float(_GROWTH) ** min(to_go, 100)
