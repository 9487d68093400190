"""Runs one search, and puts what it found in order."""

from collections.abc import Callable
from contextlib import closing
from typing import NamedTuple

from ..model.measure import Measure
from ..model.ranking import Listed, Stats, in_order, make_records
from ..native import clock
from ..search.core.problem import Problem
from ..search.core.run import Run
from .progress import Progress
from .solve import SearchTasks, solve
from .threads import search_on_threads


class Running(NamedTuple):
    seconds: float
    workers: int = 1
    searcher: SearchTasks = search_on_threads
    progress: bool | None = None


def answer(make_problem: Callable[[], Problem], measure: Measure, running: Running) -> Listed:
    started = clock()
    problem = make_problem()
    goal, indexing = problem.goal, clock() - started
    run = Run(problem, running.workers, running.seconds)
    with closing(Progress(measure, running.progress)) as bar:
        complete = solve(run, running.searcher, bar.update)

    (patterns, steps, cut, _), work = run.top.found(), run.work
    tied = goal.margin and cut > goal.cut and len(patterns) < goal.rank - 1
    rises = tuple((moment, measure.number(cut - goal.margin)) for moment, cut in run.rises)
    utilities = (patterns["utility"] + patterns["discount"]) // measure.per_unit
    records = make_records(patterns["utility"], utilities, patterns["support"], patterns["length"], patterns["first"])
    return Listed(
        in_order(records, steps),
        steps,
        Stats(indexing + run.seconds, work.nodes, work.records, running.workers, rises, work.candidates),
        tie=cut - 1 if tied else None,
        bound=None if complete else run.missing_bound(),
        exact_up_to=None if complete else run.exact_up_to(),
        interrupted=run.is_interrupted,
    )
