"""One run from start to finish, off the main thread so that Ctrl-C never lands in the middle of a step."""

from collections.abc import Callable
from concurrent.futures import wait

from ..model.errors import is_lack_of_memory
from ..search.core.run import Run
from .interrupts import on_ctrl_c

SearchTasks = Callable[[Run], None]  # works off `Run.tasks`, on threads or on a cluster

_POLL_SECONDS = 0.1


def solve(run: Run, search_tasks: SearchTasks, on_tick: Callable[[Run], None]) -> bool:
    """True if the search was completed, and not cut short by the time limit, Ctrl-C or a lack of memory."""
    try:
        return _solve(run, search_tasks, on_tick)
    except Exception as error:
        if not is_lack_of_memory(error):
            raise
        run.is_out_of_memory = True
        return False


def _solve(run: Run, search_tasks: SearchTasks, on_tick: Callable[[Run], None]) -> bool:
    with run.pool:
        try:
            with on_ctrl_c(run.interrupt):
                outcome = run.pool.submit(_search, run, search_tasks)
                while not run.stop.is_set() and (left := run.time_limit - run.seconds) > 0:
                    if wait([outcome], min(left, _POLL_SECONDS)).done:
                        break
                    on_tick(run)
        finally:
            run.stop.set()
        return outcome.result()


def _search(run: Run, search_tasks: SearchTasks) -> bool:
    run.start()
    run.is_walking = True
    search_tasks(run)
    return run.finish()
