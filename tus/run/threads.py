"""Searches a run's tasks on threads. A busy worker splits its task when another has none."""

import threading

from ..search.core.run import Run
from ..search.core.worker import Task, Worker
from ..search.tuning import SLICE


class _Threads:
    def __init__(self, run: Run) -> None:
        self.run = run
        self.changed = threading.Condition()
        self.idle = 0
        self.slice = SLICE * max(1, len(run.workers) // 4)  # many workers would queue for the GIL

    def work(self, worker: Worker) -> None:
        try:
            while (task := self._take()) is not None:
                worker.top.raise_threshold(self.run.top.threshold)
                self._search(worker, task)
            self.run.sync(worker)
        except BaseException:
            self.run.stop.set()
            raise
        finally:
            with self.changed:
                self.changed.notify_all()

    def _take(self) -> Task | None:
        """Wait for a task. None when the run is stopped, or when nobody has work left to split."""
        with self.changed:
            self.idle += 1
            while not self.run.stop.is_set():
                if self.run.tasks:
                    self.idle -= 1
                    return self.run.tasks.popleft()
                if self.idle == len(self.run.workers):
                    break
                self.changed.wait()
            return None

    def _search(self, worker: Worker, task: Task) -> None:
        worker.start(task)
        while worker.busy and not self.run.stop.is_set():
            if not self.run.run_side_task(worker, self.slice):
                worker.advance(self.slice)
                self.run.sync(worker, wait=False)
            if self.idle > len(self.run.tasks) and (half := worker.split()) is not None:
                with self.changed:
                    self.run.tasks.append(half)
                    self.changed.notify()
        self.run.tasks.extend(worker.abandon())


def search_on_threads(run: Run) -> None:
    for _ in run.rounds():
        run.in_parallel(_Threads(run).work, run.workers)
