"""Keeps the problem on a Dask cluster's workers as they come and go, and runs jobs on them. Its calls may block."""

from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError
from dataclasses import dataclass, field
from typing import Any

from ..model.errors import InputError
from ..search.core.problem import Problem
from .cluster import Job, JobReport, run_job

MOST_LOSSES_IN_A_ROW = 5
_GONE = ("cancelled", "lost")


@dataclass
class _Parcel:
    """Dask would take a tuple apart, and scatter its members one by one."""

    problem: Problem


def _hold(parcel: _Parcel) -> _Parcel:
    return parcel


def _compile(parcel: _Parcel) -> None:
    run_job(parcel.problem, Job([], parcel.problem.goal.threshold, 0))


def _run_job(parcel: _Parcel, job: Job) -> JobReport:
    return run_job(parcel.problem, job)


@dataclass
class _Worker:
    threads: int
    # Dask deletes spare copies of scattered data every few seconds, and would then send them again.
    # So each worker holds the parcel as a result of its own.
    held: Any
    compiled: Any
    jobs: dict[Any, Job] = field(default_factory=dict)

    @property
    def ready(self) -> bool:
        return bool(self.compiled.status == "finished")

    @property
    def futures(self) -> list[Any]:
        return [self.held, self.compiled, *self.jobs]


class DaskWorkers:
    def __init__(self, client: Any, problem: Problem, on_done: Callable[[Any], None]) -> None:
        """`on_done` is called whenever a task ends."""
        self.waiting: deque[Job] = deque()
        self._client, self._parcel, self._on_done = client, _Parcel(problem), on_done
        self._workers: dict[str, _Worker] = {}
        self._shipped: Any = None
        self._losses = 0
        # An adaptive cluster keeps a worker only while it has tasks, and sending data is no task.
        # This one asks for a resource that no worker has, so it waits for as long as we run.
        self._demand = client.submit(bool, resources={"tus-keeps-a-worker": 1}, pure=False)

    @property
    def slots(self) -> int:
        return sum(worker.threads for worker in self._workers.values() if worker.ready)

    @property
    def compiling(self) -> bool:
        return any(worker.held.done() and not worker.compiled.done() for worker in self._workers.values())

    def survey(self) -> bool:
        """Take back the jobs of workers that have left, and equip those that have joined. False if there are none."""
        threads = self._client.nthreads()  # lists them all, where `scheduler_info` may stop at five
        lost = [
            address
            for address, worker in self._workers.items()
            if address not in threads or any(future.status in _GONE for future in worker.futures)
        ]
        for address in lost:
            worker = self._workers.pop(address)
            self.waiting.extend(worker.jobs.values())
            self._client.cancel(worker.futures)
        if lost:
            self._count_loss()
        joined = [address for address in threads if address not in self._workers]
        if joined and self._ship(joined):
            for address in joined:
                held = self._submit(address, _hold, self._shipped)
                self._workers[address] = _Worker(threads[address], held, self._submit(address, _compile, held))
        return bool(threads)

    def start_jobs(self) -> None:
        for address, worker in self._workers.items():
            while self.waiting and worker.ready and len(worker.jobs) < worker.threads:
                job = self.waiting.popleft()
                worker.jobs[self._submit(address, _run_job, worker.held, job)] = job

    def finished_jobs(self) -> Iterator[tuple[Job, JobReport]]:
        for address, worker in self._workers.items():
            if worker.compiled.status == "error":
                raise InputError(
                    f"the worker {address} cannot search ({worker.compiled.exception()!r}): "
                    "it needs this version of tus, and memory for the database"
                )
            for future in [future for future in worker.jobs if future.status in ("finished", "error")]:
                try:
                    # Without a timeout, a result that is lost just now would be awaited for ever.
                    report = future.result(timeout=1)
                except CancelledError, TimeoutError:
                    continue
                self._losses = 0
                yield worker.jobs.pop(future), report

    def release(self) -> None:
        futures = [future for worker in self._workers.values() for future in worker.futures]
        self._client.cancel([self._demand, *futures, *filter(None, [self._shipped])])

    def _ship(self, addresses: list[str]) -> bool:
        """Send the parcel to one of these workers, unless they can fetch it from another. False if that failed."""
        if self._shipped is None or self._shipped.status != "finished":
            try:
                self._shipped = self._client.scatter(self._parcel, workers=addresses, hash=False, timeout=1)
            except TimeoutError:  # they are paused, or about to retire
                return False
            except OSError, KeyError:  # one has died since it was listed
                self._count_loss()
                return False
        return True

    def _submit(self, address: str, function: Callable[..., Any], *arguments: Any) -> Any:
        future = self._client.submit(function, *arguments, workers=[address], pure=False)
        future.add_done_callback(self._on_done)
        return future

    def _count_loss(self) -> None:
        self._losses += 1
        if self._losses >= MOST_LOSSES_IN_A_ROW:
            raise InputError(
                f"workers were lost {self._losses} times with no job finished: "
                "each needs this version of tus, and memory for the database"
            )
