"""A `Cluster` on a dask.distributed client."""

from concurrent.futures import CancelledError, Executor
from contextlib import closing
from dataclasses import dataclass
from queue import Empty, SimpleQueue
from typing import Any

from .cluster import Job, Report, run_job, search_on_cluster
from .problem import Problem
from .run import Run

_POLL_SECONDS = 0.1


@dataclass
class _Parcel:
    """Dask would take a tuple apart, and scatter its members one by one."""

    problem: Problem


def _run_job(parcel: _Parcel, job: Job) -> Report:
    return run_job(parcel.problem, job)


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

    def submit(self, job: Job) -> None:
        if self._shipped is None or self._shipped.status != "finished":  # lost with the workers that held it
            self._shipped = self._client.scatter(self._parcel, broadcast=True, hash=False)
        future = self._client.submit(_run_job, self._shipped, job, pure=False)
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


def search_on_dask(client: Any, run: Run, _: Executor) -> None:
    with closing(DaskCluster(client, run.problem)) as cluster:
        search_on_cluster(run, cluster)
