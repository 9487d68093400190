"""The state that all workers of one run share: the list, the tasks left, the clock and the counters."""

import threading
import time
from collections import deque

from .explorer import Explorer, Task, Work
from .problem import Problem
from .recovery import Recovery
from .top_list import TopList


class Run:
    def __init__(self, problem: Problem, workers: int) -> None:
        self.problem = problem
        self.top = TopList(problem.goal)
        self.keeper = Explorer(problem, self.top)  # seeds and recovers; used under the lock
        # A lone worker writes to the list itself, so that each pattern raises the cut at once.
        self.explorers = [
            Explorer(problem, self.top if workers == 1 else TopList(problem.goal)) for _ in range(workers)
        ]
        self.remote_work = Work()
        self.tasks: deque[Task] = deque()
        self.stop = threading.Event()
        self.rises: list[tuple[float, int]] = []
        self.recovery = Recovery(self.keeper, self.stop)
        self.lock = threading.Lock()
        self.started = time.perf_counter()

    @property
    def work(self) -> Work:
        total = self.remote_work
        for explorer in (self.keeper, *self.explorers):
            total = total.plus(explorer.work)
        return total

    def note_cut(self) -> None:
        if self.top.cut > (self.rises[-1][1] if self.rises else self.problem.goal.cut):
            self.rises.append((time.perf_counter() - self.started, self.top.cut))

    def sync(self, explorer: Explorer, wait: bool = True) -> None:
        """Take a worker's finds and give it the cut. Unless told to wait, a worker does not queue up."""
        if not self.lock.acquire(blocking=wait):
            explorer.top.raise_cut(self.top.cut)
            return
        try:
            if explorer.top is not self.top:
                explorer.top.drain_into(self.top)
            self.account_for(explorer.work)
            explorer.top.raise_cut(self.top.cut)
        finally:
            self.lock.release()

    def account_for(self, work: Work) -> None:
        """Follow up on what a worker has just added to the list."""
        self.recovery.widen(work.widest_skip)
        self.recovery.advance_if_it_pays(self.work.records)
        self.note_cut()

    def unsearched_bound(self) -> int:
        """No pattern that is missing from the list is worth more than this."""
        return max([self.top.cut - 1, self.recovery.bound, *(task.bound for task in self.tasks)])
