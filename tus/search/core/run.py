"""The state that all workers of one run share: the list, the tasks left, the clock and the counters."""

import threading
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np

from ...native import clock
from .explorer import Explorer
from .problem import Problem
from .tasks import Task, Work
from .top_list import TopList


class Run:
    def __init__(self, problem: Problem, workers: int) -> None:
        self.problem = problem
        self.top = TopList(problem.goal)
        self.keeper = Explorer(problem, self.top)  # does the features' work on the list; used under the lock
        # A lone worker writes to the list itself, so that each pattern raises the cut at once.
        self.explorers = [
            Explorer(problem, self.top if workers == 1 else TopList(problem.goal)) for _ in range(workers)
        ]
        self.remote_work = Work()
        self.tasks: deque[Task] = deque()
        self.stop = threading.Event()
        self.rises: list[tuple[float, int]] = []
        self.lock = threading.Lock()
        self.threads = ThreadPoolExecutor(workers, "tus")  # `solve` shuts it down
        self._started = clock()

    @property
    def seconds(self) -> float:
        return clock() - self._started

    @property
    def work(self) -> Work:
        total = self.remote_work
        for explorer in (self.keeper, *self.explorers):
            total = total.plus(explorer.work)
        return total

    def ask(self, method: str, *arguments: Any) -> list[Any]:
        """Call the method of each feature that has it; `hooks` lists them."""
        kinds = [type(feature) for feature in self.problem.features if hasattr(feature, method)]
        return [getattr(self.keeper.feature(kind), method)(self, *arguments) for kind in kinds]

    def in_parallel(self, function: Callable[[Any], Any], arguments: Sequence[Any]) -> list[Any]:
        """One call for each worker at most. The calling thread makes the first."""
        others = [self.threads.submit(function, argument) for argument in arguments[1:]]
        return [function(arguments[0]), *(other.result() for other in others)]

    def open_root(self) -> None:
        self.tasks.append(self.keeper.probe(np.empty(0, np.int32)))
        self.note_cut()

    def note_cut(self) -> None:
        if self.top.cut > (self.rises[-1][1] if self.rises else self.problem.goal.cut):
            self.rises.append((self.seconds, self.top.cut))

    def sync(self, explorer: Explorer, wait: bool = True) -> None:
        """Take a worker's finds and give it the cut. Unless told to wait, a worker does not queue up."""
        if not self.lock.acquire(blocking=wait):
            explorer.top.raise_cut(self.top.cut)
            return
        try:
            if explorer.top is not self.top:
                explorer.top.drain_into(self.top)
            self.take_reports(explorer.reports())
            explorer.top.raise_cut(self.top.cut)
        finally:
            self.lock.release()

    def take_reports(self, reports: dict[type, Any]) -> None:
        """Follow up on what a worker has just added to the list."""
        for kind, report in reports.items():
            self.keeper.feature(kind).take_report(self, report)
        self.ask("after_slice")
        self.note_cut()

    def missing_bound(self) -> int:
        """No pattern that is missing from the list is worth more than this."""
        return max([self.top.missing_bound, *self.ask("missing_bound"), *(task.bound for task in self.tasks)])
