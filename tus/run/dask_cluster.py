"""A `Cluster` on a dask.distributed client."""

from concurrent.futures import CancelledError
from contextlib import closing
from dataclasses import dataclass
from queue import Empty, SimpleQueue
from threading import Event
from typing import Any

from ..native import clock_stopped
from ..search.core.problem import Problem
from ..search.core.run import Run
from .cluster import Job, Report, run_job, search_on_cluster

_POLL_SECONDS = 0.1


@dataclass
class _Parcel:
    """Dask would take a tuple apart, and scatter its members one by one."""

    problem: Problem


def _run_job(parcel: _Parcel, job: Job) -> Report:
    return run_job(parcel.problem, job)


def _compile(parcel: _Parcel) -> None:
    run_job(parcel.problem, Job([], parcel.problem.goal.cut, 0))


class DaskCluster:
    def __init__(self, client: Any, problem: Problem) -> None:
        self._client, self._parcel = client, _Parcel(problem)
        self._jobs: dict[Any, Job] = {}
        self._finished: SimpleQueue[Any] = SimpleQueue()
        self._shipped: Any = None

    @property
    def slots(self) -> int:
        """Asked again for each round, as workers come and go."""
        return sum(self._client.nthreads().values())

    def _ship(self) -> Any:
        if self._shipped is None or self._shipped.status != "finished":  # lost with the workers that held it
            self._shipped = self._client.scatter(self._parcel, broadcast=True, hash=False)
        return self._shipped

    def compile(self, stop: Event) -> None:
        """Have each worker compile its kernels, while the time limit waits."""
        shipped, workers = self._ship(), self._client.nthreads()
        futures = [
            self._client.submit(_compile, shipped, workers=[worker], allow_other_workers=True, pure=False)
            for worker in workers
        ]
        with clock_stopped():
            while not all(future.done() for future in futures) and not stop.wait(_POLL_SECONDS / 20):
                pass

    def submit(self, job: Job) -> None:
        future = self._client.submit(_run_job, self._ship(), job, pure=False)
        self._jobs[future] = job
        future.add_done_callback(self._finished.put)

    def collect(self) -> tuple[Job, Report] | None:
        try:
            future = self._finished.get(timeout=_POLL_SECONDS)
        except Empty:
            return None
        job = self._jobs.pop(future)
        try:
            return job, future.result()
        except CancelledError:
            self._shipped = None
            self.submit(job)
            return None

    def close(self) -> None:
        self._client.cancel(list(self._jobs))


def search_on_dask(client: Any, run: Run) -> None:
    with closing(DaskCluster(client, run.problem)) as cluster:
        cluster.compile(run.stop)
        search_on_cluster(run, cluster)
