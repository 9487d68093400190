"""The state that all workers of one run share: the list, the tasks left, the clock, the counters and its planners."""

import gc
import math
import threading
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any, Protocol

import numpy as np

from ...model.errors import nearest
from ...native import clock
from ..toplist.top_list import TopList
from .problem import Builder, Problem
from .worker import Round, Task, Work, Worker


class SideTask(Protocol):
    """Work that a planner hands to a worker in place of a slice of the walk. On a cluster it is pickled."""

    def carry_out(self, worker: Worker) -> Any:
        """What it returns goes to the planner's `take_outcome`."""


class Planner:
    """The part of a strategy that runs in Python, between slices of the walk. Each run makes one of its own.

    A subclass overrides the methods that it needs. Any other public method is refused, since nothing would call it.
    """

    def __init_subclass__(cls) -> None:
        known = [name for name in vars(Planner) if not name.startswith("_")]
        for name in vars(cls):
            if not name.startswith("_") and name not in known:
                raise TypeError(f"{cls.__name__}.{name} would never be called{nearest(name, known)}")

    def __init__(self, run: Run) -> None:
        """It must not keep the run, whose buffers would then wait for the garbage collector."""

    def before_search(self, run: Run) -> None:
        """Raise the threshold, or reorder the tasks."""

    def trial_rounds(self, run: Run) -> Iterator[Round]:
        """Each is walked, to its end unless the run is stopped, before the next is asked for."""
        yield from ()

    @staticmethod
    def report(worker: Worker) -> Any:
        """What the run should know of a worker's search so far. It is called where the worker runs."""

    def take_report(self, run: Run, report: Any) -> None:
        """Called under the run's lock."""

    def after_slice(self, run: Run) -> None:
        """Called about once a millisecond, under the run's lock."""

    def next_side_task(self, run: Run, records: int) -> SideTask | None:
        """About so much work, if any is due. Several threads may ask at once."""
        return None

    def take_outcome(self, run: Run, outcome: Any) -> None:
        """Of one of this planner's side tasks, whose finds are listed by now."""

    def finish(self, run: Run) -> bool:
        """Called after the last task. False if the run was stopped first."""
        return True

    def missing_bound(self, run: Run) -> int:
        """The most that a pattern can be worth which this strategy has yet to list."""
        return 0

    def unskipped_length(self, run: Run) -> int | None:
        """The length up to which this strategy holds no pattern back, if it holds any back."""
        return None

    def exact_up_to(self, run: Run) -> int:
        """The length up to which this strategy has proved the list."""
        return 0


class Run:
    def __init__(self, problem: Problem, threads: int, time_limit: float = math.inf) -> None:
        self.problem, self.time_limit = problem, time_limit
        self.top = TopList(problem.goal)
        self.coordinator = Worker(problem, self.top)  # does the planners' work on the list; used under the lock
        # A lone worker writes to the list itself, so that each pattern raises the threshold at once.
        self.workers = [Worker(problem, self.top if threads == 1 else TopList(problem.goal)) for _ in range(threads)]
        self._side_workers: dict[Worker, Worker] = {}
        self.late_features: tuple[Builder, ...] = ()  # every worker is to take these on
        self.is_walking = self.is_proved = self.is_interrupted = self.seems_endless = False
        self.is_out_of_memory = False  # then some tasks are lost
        self.remote_work, self.remote_walked = Work(), 0
        self.remote_tasks: list[Task] = []  # in the hands of a cluster
        self.tasks: deque[Task] = deque()
        self.stop = problem.built.stop = threading.Event()
        self.rises: list[tuple[float, int]] = []
        self.lock = threading.Lock()
        self.pool = ThreadPoolExecutor(threads, "tus")  # `solve` shuts it down
        self.planners: list[Planner] = [planner(self) for planner in problem.planners]
        self._started = clock()

    @property
    def seconds(self) -> float:
        return clock() - self._started

    @property
    def work(self) -> Work:
        workers = (self.coordinator, *self.workers, *self._side_workers.copy().values())
        return Work(*map(sum, zip(self.remote_work, *(worker.work for worker in workers), strict=True)))

    @property
    def walked(self) -> int:
        """The records read, other than on side tasks."""
        return self.remote_walked + sum(int(each.state["records"]) for each in (self.coordinator, *self.workers))

    def waiting(self) -> list[Task]:
        """About what is left to walk. Workers move on meanwhile."""
        return [*self.tasks.copy(), *self.remote_tasks, *(task for each in self.workers for task in each.waiting())]

    def bring_in(self, builder: Builder) -> None:
        """Call under the lock. The workers follow when they next sync."""
        self.coordinator.admit(builder)
        self.late_features += (builder,)

    def next_side_task(self, records: int) -> tuple[Planner, SideTask] | None:
        """Work of another kind than the walk, if a planner wants about this much done now."""
        for planner in self.planners:
            if (side_task := planner.next_side_task(self, records)) is not None:
                return planner, side_task
        return None

    def run_side_task(self, worker: Worker, records: int) -> bool:
        """With other buffers than those of the worker's paused walk. False if there is none."""
        if self.stop.is_set() or (due := self.next_side_task(records)) is None:
            return False
        planner, side_task = due
        if worker not in self._side_workers:
            self._side_workers[worker] = Worker(self.problem, worker.top)
        outcome = side_task.carry_out(self._side_workers[worker])
        self.sync(worker)  # its finds must be listed before they count as proved
        planner.take_outcome(self, outcome)
        return True

    def declare_proved(self) -> None:
        """The list is complete, whatever tasks are left."""
        self.is_proved = True
        self.stop.set()

    def interrupt(self) -> None:
        self.is_interrupted = True
        self.stop.set()

    def release_workers(self) -> None:
        """After a lack of memory, to make room for the result."""
        self.workers, self._side_workers, self.planners, self.tasks = [], {}, [], deque()
        gc.collect()

    def in_parallel(self, function: Callable[[Any], Any], arguments: Sequence[Any]) -> list[Any]:
        """One call for each worker at most. The calling thread makes the first."""
        others = [self.pool.submit(function, argument) for argument in arguments[1:]]
        return [function(arguments[0]), *(other.result() for other in others)]

    def start(self) -> None:
        self.tasks.append(self.coordinator.probe(np.empty(0, np.int32)))
        self.note_threshold()
        for planner in self.planners:
            planner.before_search(self)

    def rounds(self) -> Iterator[None]:
        """At each turn, `tasks` holds a round to work off. The last is the whole walk."""
        for planner in self.planners:
            for trial in planner.trial_rounds(self):
                whole, self.tasks = self.tasks, deque(task._replace(round=trial) for task in self.tasks)
                yield
                self.tasks = whole
                if self.stop.is_set():
                    return
        yield

    def finish(self) -> bool:
        """Whether the list is complete."""
        is_complete = self.is_proved or (all(planner.finish(self) for planner in self.planners) and not self.tasks)
        self.note_threshold()
        return is_complete

    def note_threshold(self) -> None:
        if self.top.threshold > (self.rises[-1][1] if self.rises else self.problem.goal.threshold):
            self.rises.append((self.seconds, self.top.threshold))

    def sync(self, worker: Worker, wait: bool = True) -> None:
        """Take a worker's finds and give it the threshold. Unless told to wait, a worker does not queue up."""
        if not self.lock.acquire(blocking=wait):
            worker.top.raise_threshold(self.top.threshold)
            return
        try:
            if worker.top is not self.top:
                worker.top.drain_into(self.top)
            self.take_reports(worker.reports())
            worker.top.raise_threshold(self.top.threshold)
        finally:
            self.lock.release()
        for builder in self.late_features:
            worker.admit(builder)

    def take_reports(self, reports: list[Any]) -> None:
        """Follow up on what a worker has just added to the list."""
        for planner, report in zip(self.planners, reports, strict=True):
            planner.take_report(self, report)
        for planner in self.planners:
            planner.after_slice(self)
        self.note_threshold()

    def missing_bound(self) -> int:
        """No pattern that is missing from the list is worth more than this."""
        if self.is_out_of_memory:
            scoring = self.problem.scoring
            return scoring.highest if scoring.features else int(self.problem.data.sequence_utility.sum())
        held_back = (planner.missing_bound(self) for planner in self.planners)
        return max([self.top.missing_bound, *held_back, *(task.bound for task in self.tasks)])

    def exact_up_to(self) -> int:
        """No pattern of up to this many items is missing from the list."""
        unskipped = [length for planner in self.planners if (length := planner.unskipped_length(self)) is not None]
        walked = min([*(task.exact_up_to for task in self.tasks), *unskipped], default=0)
        return max([0 if self.is_out_of_memory else walked, *(planner.exact_up_to(self) for planner in self.planners)])
