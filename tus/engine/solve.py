"""One run from start to finish, off the main thread so that Ctrl-C never lands in the middle of a step."""

import time
from collections.abc import Callable
from concurrent.futures import Executor, ThreadPoolExecutor, wait

from ..strategies import Strategies
from .run import Run
from .seeding import beam, open_root, pre_insert

SearchTasks = Callable[[Run, Executor], None]  # works off `Run.tasks`, on threads or on a cluster

_POLL_SECONDS = 0.1


def solve(
    run: Run, strategies: Strategies, time_limit: float, search_tasks: SearchTasks, on_tick: Callable[[Run], None]
) -> bool:
    """True if the search was completed, and not cut short by the time limit or by Ctrl-C."""
    with ThreadPoolExecutor(len(run.explorers) + 1, "tus") as threads:
        outcome = threads.submit(_search, run, strategies, search_tasks, threads)
        try:
            while (left := run.started + time_limit - time.perf_counter()) > 0:
                if wait([outcome], min(left, _POLL_SECONDS)).done:
                    break
                on_tick(run)
        except KeyboardInterrupt:
            pass
        finally:
            run.stop.set()
        return outcome.result()


def _search(run: Run, strategies: Strategies, search_tasks: SearchTasks, threads: Executor) -> bool:
    open_root(run)
    if run.problem.goal.rank:
        if strategies.pre_insertion:
            pre_insert(run, thorough=strategies.seeding)
        if strategies.seeding:
            beam(run, threads)
    search_tasks(run, threads)
    recovered = run.recovery.finish(run.explorers, threads)
    run.note_cut()
    return recovered and not run.tasks
