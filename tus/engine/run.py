"""The state that all workers of one run share: the list, the tasks left, the clock and the counters."""

import threading
import time
from collections import deque

from .explorer import Explorer, Task, Work
from .problem import Problem
from .top_list import TopList

SLICE = 400_000  # records between two looks at the shared state: about a millisecond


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
        self.lock = threading.Lock()
        self.started = time.perf_counter()

    @property
    def work(self) -> Work:
        total = self.remote_work
        for explorer in (self.keeper, *self.explorers):
            total = total.plus(explorer.work)
        return total

    @property
    def _recovers(self) -> bool:
        """A pattern that dominance skips is never closed."""
        return bool(self.keeper.state["widest_skip"]) and not self.problem.rules.closed

    def widen(self, rows: int) -> None:
        self.keeper.state["widest_skip"] = max(self.keeper.state["widest_skip"], rows)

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
            self.widen(explorer.state["widest_skip"])
            self.recover_some()
            explorer.top.raise_cut(self.top.cut)
        finally:
            self.lock.release()

    def recover_some(self) -> bool:
        """One slice of recovery, which also raises the cut. True if none is left for now."""
        done = not (self._recovers and self.top.state["queued"])
        if not done and not self.stop.is_set():
            done = self.keeper.recover(SLICE)
        self.note_cut()
        return done

    def recover_all(self) -> bool:
        """False if the run was stopped first."""
        if self._recovers:
            self.top.make_room(0, 0)  # queues the patterns passed over while the skips were narrower
        while not self.recover_some():
            if self.stop.is_set():
                return False
        return True

    def unsearched_bound(self) -> int:
        """No pattern that is missing from the list is worth more than this."""
        bounds = [self.top.cut - 1, *(task.bound for task in self.tasks)]
        if self._recovers:
            listed = self.top.found().patterns
            twins = listed[(listed["tried"] < listed["length"]) & (listed["support"] <= self.work.widest_skip)]
            bounds.append(int(twins["utility"].max(initial=1)) - 1)
        return max(bounds)
