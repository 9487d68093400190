"""Searches a run's tasks on threads. A busy worker splits its task when another has none."""

import threading

from ..search.core.explorer import SLICE, Explorer
from ..search.core.run import Run
from ..search.core.tasks import Task


class _Crew:
    def __init__(self, run: Run) -> None:
        self.run = run
        self.changed = threading.Condition()
        self.idle = 0
        self.slice = SLICE * max(1, len(run.explorers) // 4)  # many workers would queue for the GIL

    def work(self, explorer: Explorer) -> None:
        try:
            while (task := self._take()) is not None:
                explorer.top.raise_cut(self.run.top.cut)
                self._search(explorer, task)
            self.run.sync(explorer)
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
                if self.idle == len(self.run.explorers):
                    break
                self.changed.wait()
            return None

    def _search(self, explorer: Explorer, task: Task) -> None:
        explorer.start(task)
        while explorer.busy and not self.run.stop.is_set():
            if not self.run.run_errand(explorer, self.slice):
                explorer.advance(self.slice)
                self.run.sync(explorer, wait=False)
            if self.idle > len(self.run.tasks) and (half := explorer.split()) is not None:
                with self.changed:
                    self.run.tasks.append(half)
                    self.changed.notify()
        self.run.tasks.extend(explorer.abandon())


def search_on_threads(run: Run) -> None:
    run.in_parallel(_Crew(run).work, run.explorers)
