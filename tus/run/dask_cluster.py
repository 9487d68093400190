"""A `Cluster` on a dask.distributed client.

Any call to Dask may block, so a thread of its own makes them all, and a run can always stop at once.
"""

import time
import warnings
from contextlib import closing, nullcontext
from queue import Empty, SimpleQueue
from threading import Event, Thread
from typing import Any

from ..model.errors import InputError
from ..native import clock_stopped
from ..search.core.problem import Problem
from ..search.core.run import Run
from .cluster import Job, JobReport, search_on_cluster
from .dask_workers import DaskWorkers

QUIET_SECONDS = 3.0  # without workers, before the user is told
NO_WORKERS = "the Dask cluster has no workers: waiting for one to join"
_POLL_SECONDS = 0.1


class DaskCluster:
    def __init__(self, client: Any, problem: Problem) -> None:
        self.slots = 1  # at least: without workers, a job waits for one
        self._submitted: SimpleQueue[Job] = SimpleQueue()
        self._finished: SimpleQueue[tuple[Job, JobReport] | BaseException] = SimpleQueue()
        self._changed, self._closed = Event(), Event()
        self._in_first_compile = False
        self._thread = Thread(target=self._serve, args=(client, problem), name="tus-dask", daemon=True)
        self._thread.start()

    def submit(self, job: Job) -> None:
        self._submitted.put(job)
        self._changed.set()

    def collect(self) -> tuple[Job, JobReport] | None:
        try:
            with clock_stopped() if self._in_first_compile else nullcontext():
                outcome = self._finished.get(timeout=_POLL_SECONDS)
        except Empty:
            return None
        if isinstance(outcome, BaseException):
            raise outcome
        return outcome

    def close(self) -> None:
        self._closed.set()
        self._changed.set()
        self._thread.join(2 * _POLL_SECONDS)  # if it is blocked, it tidies up later

    def _serve(self, client: Any, problem: Problem) -> None:
        try:
            workers = DaskWorkers(client, problem, lambda _: self._changed.set())
            try:
                self._relay(workers)
            finally:
                workers.release()
        except BaseException as error:
            lost = InputError("the connection to the Dask scheduler was lost")
            self._finished.put(error if client.status == "running" else lost)

    def _relay(self, workers: DaskWorkers) -> None:
        next_survey, last_staffed = 0.0, time.monotonic()
        warned = ever_ready = False
        while not self._closed.is_set():
            self._changed.clear()
            if time.monotonic() >= next_survey:
                if workers.survey():
                    last_staffed = time.monotonic()
                elif not warned and time.monotonic() - last_staffed >= QUIET_SECONDS:
                    warned = True
                    warnings.warn(NO_WORKERS, stacklevel=1)
                next_survey = time.monotonic() + _POLL_SECONDS
            slots = workers.slots
            ever_ready = ever_ready or slots > 0
            self.slots, self._in_first_compile = max(1, slots), not ever_ready and workers.compiling
            for outcome in workers.finished_jobs():
                self._finished.put(outcome)
            while not self._submitted.empty():
                workers.waiting.append(self._submitted.get())
            workers.start_jobs()
            self._changed.wait(_POLL_SECONDS)


def check_client(client: Any) -> None:
    """Call this on the user's thread: Dask counts a client as asynchronous only on the thread of its event loop."""
    if not hasattr(client, "scatter"):
        raise InputError(f"client must be a dask.distributed.Client, not {client!r}")
    if client.status != "running":
        raise InputError(f"the Dask client is {client.status}, and must be running")
    if client.asynchronous:
        raise InputError(
            "mine would block the event loop of this asynchronous client: "
            "use await asyncio.to_thread(tus.mine, db, k, client=client)"
        )


def search_on_dask(client: Any, run: Run) -> None:
    with closing(DaskCluster(client, run.problem)) as cluster:
        search_on_cluster(run, cluster)
