"""One run from start to finish, off the main thread so that Ctrl-C never lands in the middle of a step."""

from collections.abc import Callable
from concurrent.futures import wait

from ..search.core.run import Run

SearchTasks = Callable[[Run], None]  # works off `Run.tasks`, on threads or on a cluster

_POLL_SECONDS = 0.1


def solve(run: Run, search_tasks: SearchTasks, on_tick: Callable[[Run], None]) -> bool:
    """True if the search was completed, and not cut short by the time limit or by Ctrl-C."""
    with run.threads:
        outcome = run.threads.submit(_search, run, search_tasks)
        try:
            while (left := run.time_limit - run.seconds) > 0:
                if wait([outcome], min(left, _POLL_SECONDS)).done:
                    break
                on_tick(run)
        except KeyboardInterrupt:
            pass
        finally:
            run.stop.set()
        return outcome.result()


def _search(run: Run, search_tasks: SearchTasks) -> bool:
    run.open_root()
    run.ask("before_search")
    run.is_walking = True
    search_tasks(run)
    finished = run.is_proved or (all(run.ask("finish")) and not run.tasks)
    run.note_cut()
    return finished
