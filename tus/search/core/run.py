"""The state that all workers of one run share: the list, the tasks left, the clock and the counters."""

import math
import threading
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np

from ...native import clock
from .explorer import Explorer
from .problem import Builder, Problem
from .tasks import Task, Work
from .top_list import TopList


class Run:
    def __init__(self, problem: Problem, workers: int, time_limit: float = math.inf) -> None:
        self.problem, self.time_limit = problem, time_limit
        self.top = TopList(problem.goal)
        self.keeper = Explorer(problem, self.top)  # does the features' work on the list; used under the lock
        # A lone worker writes to the list itself, so that each pattern raises the cut at once.
        self.explorers = [
            Explorer(problem, self.top if workers == 1 else TopList(problem.goal)) for _ in range(workers)
        ]
        self._errand_runners: dict[Explorer, Explorer] = {}
        self.arrivals: tuple[Builder, ...] = ()  # of the features that every worker is to take on
        self.is_walking = self.is_proved = self.is_interrupted = self.seems_endless = False
        self.remote_work, self.remote_walked = Work(), 0
        self.remote_tasks: list[Task] = []  # in the hands of a cluster
        self.tasks: deque[Task] = deque()
        self.stop = problem.built.stop = threading.Event()
        self.rises: list[tuple[float, int]] = []
        self.lock = threading.Lock()
        self.threads = ThreadPoolExecutor(workers, "tus")  # `solve` shuts it down
        self._planners = [planner(self) for planner in problem.planners]
        self._started = clock()

    @property
    def seconds(self) -> float:
        return clock() - self._started

    @property
    def work(self) -> Work:
        explorers = (self.keeper, *self.explorers, *self._errand_runners.copy().values())
        return Work(*map(sum, zip(self.remote_work, *(explorer.work for explorer in explorers), strict=True)))

    @property
    def walked(self) -> int:
        """The records read, other than on errands."""
        return self.remote_walked + sum(int(each.state["records"]) for each in (self.keeper, *self.explorers))

    def waiting(self) -> list[Task]:
        """About what is left to walk. Workers move on meanwhile."""
        return [*self.tasks.copy(), *self.remote_tasks, *(task for each in self.explorers for task in each.waiting())]

    def ask(self, method: str, *arguments: Any) -> list[Any]:
        """Call the method of each feature and planner that has it; `hooks` lists them."""
        kinds = [type(feature) for feature in self.problem.features if hasattr(feature, method)]
        owners = [*map(self.keeper.feature, kinds), *(each for each in self._planners if hasattr(each, method))]
        return [getattr(owner, method)(self, *arguments) for owner in owners]

    def bring_in(self, builder: Builder) -> None:
        """Call under the lock. The workers follow when they next sync."""
        self.keeper.admit(builder)
        self.arrivals += (builder,)

    def next_errand(self, records: int) -> Any:
        """Work of another kind than the walk, if a planner wants about this much done now."""
        return next(filter(None, self.ask("next_errand", records)), None)

    def run_errand(self, explorer: Explorer, records: int) -> bool:
        """With other buffers than those of the worker's paused walk. False if there is none."""
        if self.stop.is_set() or (errand := self.next_errand(records)) is None:
            return False
        if explorer not in self._errand_runners:
            self._errand_runners[explorer] = Explorer(self.problem, explorer.top)
        outcome = errand.carry_out(self._errand_runners[explorer])
        self.sync(explorer)  # its finds must be listed before they count as proved
        self.ask("take_outcome", outcome)
        return True

    def declare_proved(self) -> None:
        """The list is complete, whatever tasks are left."""
        self.is_proved = True
        self.stop.set()

    def interrupt(self) -> None:
        self.is_interrupted = True
        self.stop.set()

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
        for builder in self.arrivals:
            explorer.admit(builder)

    def take_reports(self, reports: dict[type, Any]) -> None:
        """Follow up on what a worker has just added to the list."""
        for kind, report in reports.items():
            self.keeper.feature(kind).take_report(self, report)
        self.ask("after_slice")
        self.note_cut()

    def missing_bound(self) -> int:
        """No pattern that is missing from the list is worth more than this."""
        return max([self.top.missing_bound, *self.ask("missing_bound"), *(task.bound for task in self.tasks)])

    def exact_up_to(self) -> int:
        """No pattern of up to this many items is missing from the list."""
        walked = min([*(task.exact_up_to for task in self.tasks), *self.ask("unskipped_length")], default=0)
        return max([walked, *self.ask("exact_up_to")])
