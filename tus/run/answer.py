"""Runs one search, and puts what it found in order."""

import warnings
from collections.abc import Callable
from contextlib import closing
from typing import NamedTuple

from ..model.database import QDatabase
from ..model.ranking import Ranking, Stats, columns_of
from ..native import clock
from ..search.core.problem import Problem
from ..search.core.run import Run
from ..search.toplist.ties import array_of
from ..search.toplist.top_list import Measure
from .progress import Progress
from .solve import SearchTasks, solve
from .threads import search_on_threads


class Running(NamedTuple):
    seconds: float
    threads: int = 1
    searcher: SearchTasks = search_on_threads
    progress: bool | None = None


def answer(db: QDatabase, make_problem: Callable[[], Problem], running: Running, measure: Measure) -> Ranking:
    started = clock()
    problem = make_problem()
    goal, indexing = problem.goal, clock() - started
    run = Run(problem, running.threads, running.seconds)
    with closing(Progress(measure.format, running.progress)) as progress:
        complete = solve(run, running.searcher, progress.update)
    if run.is_out_of_memory:
        warnings.warn("the search ran out of memory: try a smaller max_length or k, or fewer threads", stacklevel=2)

    (found, steps, threshold, _), work = run.top.found(), run.work
    found = found.take(array_of(found, steps).order_by(found["utility"]))
    patterns, (utility, *extras) = array_of(found, steps), measure.columns(found)
    is_tied = goal.margin and threshold > goal.threshold and len(found) < goal.rank - 1
    rises = tuple((moment, measure.format.number(risen - goal.margin)) for moment, risen in run.rises)
    return Ranking(
        db,
        patterns,
        columns_of(patterns, utility, found["support"], *extras),
        measure.name,
        Stats(indexing + run.seconds, work.nodes, work.records, running.threads, rises, work.candidates),
        tie_score=threshold - 1 if is_tied else None,
        bound_score=None if complete else run.missing_bound(),
        exact_up_to=None if complete else run.exact_up_to(),
        has_too_few_sequences=measure.has_too_few_sequences,
        is_interrupted=run.is_interrupted,
        has_overtaken_walk=run.is_proved,
    )
