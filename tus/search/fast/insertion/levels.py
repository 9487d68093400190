"""Runs growth by insertion for rising length limits, and decides how much of the time it gets."""

import os
import threading

from ...core.run import Run
from .frontier import Batch, Frontier, Outcome
from .shelves import lane_type

MOST_PATTERNS = 1_000_000  # in memory; past that it gives up
SHARE = float(os.environ.get("SHARE", 0))


class Levels:
    def __init__(self, run: Run) -> None:
        self._lock = threading.Lock()
        self._last = min(run.problem.rules.max_length, run.problem.sizes.longest)
        self._frontier: Frontier | None = Frontier(1)
        self._proved = self._batches_out = self._spent = self._grown = 0

    def next_errand(self, run: Run, records: int) -> Batch | None:
        if self._frontier is None or self._spent >= SHARE * run.work.records:
            return None
        with self._lock:
            if self._frontier is None or lane_type(run.problem) is None:
                self._frontier = None
                return None
            count = min(records * self._grown // max(self._spent, 1), len(self._frontier) // 4) + 1
            nodes = self._frontier.take(count, run.top.cut)
            if not nodes:
                self._rise_if_done(run)
                return None
            self._batches_out += 1
            return Batch(nodes, self._frontier.level, records)

    def take_outcome(self, run: Run, outcome: Outcome) -> None:
        with self._lock:
            self._batches_out -= 1
            self._spent, self._grown = self._spent + outcome.records, self._grown + outcome.grown
            if self._frontier is not None:
                self._frontier.put_back(outcome.left)
                self._frontier.add(outcome.children, run.top.cut)
                self._rise_if_done(run)

    def _rise_if_done(self, run: Run) -> None:
        assert self._frontier is not None
        if self._frontier.size > MOST_PATTERNS:
            self._frontier = None
        elif not (len(self._frontier) or self._batches_out):
            self._proved = self._frontier.level
            if os.environ.get("TRACE"): print("  level", self._proved, round(run.seconds,3), self._grown, self._spent, run.work.records, run.top.cut)
            if self._proved >= self._last:
                self._frontier = None
                run.declare_proved()
            else:  # the level just below the last would cost much, and add little
                self._frontier = Frontier(self._last if self._last - self._proved <= 2 else self._proved + 1)

    def exact_up_to(self, run: Run) -> int:
        return self._proved
