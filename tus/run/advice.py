"""Finds a length limit under which an endless search would finish, by trying.

What the run has proved is no guide: it did so at a threshold that longer patterns raised.
"""

from ..native import clock
from ..search.core.run import Run
from .solve import solve
from .threads import search_on_threads

_MOST_SECONDS = 2.0


def finishable_length(run: Run) -> int | None:
    """The greatest that one thread finishes in a moment. It stops when the run does."""
    deadline = clock() + min(_MOST_SECONDS, (run.time_limit - run.seconds) / 2)
    cutoffs, built, finished = run.problem.cutoffs, run.problem.built.copy(), None
    length = max(cutoffs.min_length, min(2, cutoffs.max_length - 1))

    def stop_with_the_run(trial: Run) -> None:
        if run.stop.is_set():
            trial.stop.set()

    while length < min(cutoffs.max_length, run.problem.sizes.longest) and not run.stop.is_set():
        trial = Run(
            run.problem._replace(cutoffs=cutoffs._replace(max_length=length), built=built), 1, deadline - clock()
        )
        if not solve(trial, search_on_threads, stop_with_the_run):
            break
        finished, length = length, length + max(1, length // 3)
    return finished
