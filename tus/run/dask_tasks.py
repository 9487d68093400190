"""Carries out the tasks of a sharded log as ordinary Dask tasks, which Dask repeats if their worker is lost."""

import threading
import warnings
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError
from dataclasses import dataclass
from typing import Any

from ..model.errors import InputError
from ..model.shards import Runner
from .dask_cluster import NO_WORKERS, QUIET_SECONDS, check_client

_ONE_SHARD = threading.Lock()  # in a worker's memory, however many threads it has


@dataclass(frozen=True)
class DaskRunner(Runner):
    """Once its client is closed, it works in this process."""

    client: Any = None

    def __post_init__(self) -> None:
        check_client(self.client)

    def __reduce__(self) -> tuple[Any, ...]:
        return Runner, (self.shows_progress,)

    @property
    def workers(self) -> list[int]:
        return (list(self.client.nthreads().values()) or [1]) if self.client.status == "running" else []

    def _carried_out[Returned](self, tasks: Sequence[Callable[[], Returned]]) -> Iterator[Returned]:
        if self.client.status != "running":
            yield from super()._carried_out(tasks)
            return
        from distributed import KilledWorker

        futures = deque(self.client.submit(_alone, task, pure=False) for task in tasks)
        try:
            while futures:
                yield self._result_of(futures[0])
                futures.popleft()
        except KilledWorker as error:
            raise InputError("a task has killed several workers, as a lack of memory does: give more shards") from error
        except CancelledError as error:
            raise InputError("the connection to the Dask scheduler was lost") from error
        finally:
            futures.clear()  # which cancels them

    def _result_of(self, future: Any) -> Any:
        while True:
            try:
                return future.result(QUIET_SECONDS)
            except TimeoutError:
                if future.status == "error":
                    raise
                if not self.client.nthreads():
                    warnings.warn(NO_WORKERS, stacklevel=1)


def _alone[Returned](task: Callable[[], Returned]) -> Returned:
    with _ONE_SHARD:
        return task()
