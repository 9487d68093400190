"""One run from start to finish, off the main thread so that Ctrl-C never lands in the middle of a step."""

import signal
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import wait
from contextlib import contextmanager
from types import FrameType

from ..search.core.run import Run

SearchTasks = Callable[[Run], None]  # works off `Run.tasks`, on threads or on a cluster

_POLL_SECONDS = 0.1


def solve(run: Run, search_tasks: SearchTasks, on_tick: Callable[[Run], None]) -> bool:
    """True if the search was completed, and not cut short by the time limit, Ctrl-C or a lack of memory."""
    try:
        return _solve(run, search_tasks, on_tick)
    except MemoryError:
        run.is_out_of_memory = True
        return False


def _solve(run: Run, search_tasks: SearchTasks, on_tick: Callable[[Run], None]) -> bool:
    with run.pool:
        try:
            with _on_ctrl_c(run.interrupt):
                outcome = run.pool.submit(_search, run, search_tasks)
                while not run.stop.is_set() and (left := run.time_limit - run.seconds) > 0:
                    if wait([outcome], min(left, _POLL_SECONDS)).done:
                        break
                    on_tick(run)
        finally:
            run.stop.set()
        return outcome.result()


@contextmanager
def _on_ctrl_c(stop: Callable[[], None]) -> Iterator[None]:
    """Call `stop` in place of the first KeyboardInterrupt, which could land in a thread's start or inside a lock."""
    earlier = signal.getsignal(signal.SIGINT)
    if threading.current_thread() is not threading.main_thread() or not callable(earlier):
        yield
        return

    def handle(number: int, frame: FrameType | None) -> None:
        try:
            earlier(number, frame)  # the caller's own handler may decide not to raise
        except KeyboardInterrupt:
            signal.signal(signal.SIGINT, earlier)
            stop()

    signal.signal(signal.SIGINT, handle)
    try:
        yield
    finally:
        if signal.getsignal(signal.SIGINT) is handle:
            signal.signal(signal.SIGINT, earlier)


def _search(run: Run, search_tasks: SearchTasks) -> bool:
    run.start()
    run.is_walking = True
    search_tasks(run)
    return run.finish()
