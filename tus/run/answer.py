"""Runs one search, and puts what it found in order."""

import warnings
from collections.abc import Callable
from contextlib import closing
from typing import NamedTuple

from ..model.columns import COLUMNS, SUPPORT
from ..model.ranking import Ranking, Stats, columns_of
from ..native import clock
from ..search.core.problem import Problem, Question
from ..search.core.run import Run
from ..search.toplist.ties import array_of
from .interrupts import on_ctrl_c
from .progress import Progress
from .solve import SearchTasks, solve
from .threads import search_on_threads


class Running(NamedTuple):
    seconds: float
    threads: int = 1
    searcher: SearchTasks = search_on_threads
    progress: bool | None = None
    is_stopped: Callable[[], bool] = bool  # from outside; it is asked ten times a second


def answer(
    question: Question, make_problem: Callable[[], Problem], running: Running, started: float | None = None
) -> Ranking:
    """The list has the scores, the supports and the lengths. Its seconds count from `started`."""
    format, scores = question.scoring.format, next(each for each in COLUMNS if each.name == question.ranked_by)
    started = clock() if started is None else started
    problem = make_problem()
    goal, indexing = problem.goal, clock() - started
    run = Run(problem, running.threads, running.seconds)
    with closing(Progress(format, running.progress)) as progress:

        def on_tick(run: Run) -> None:
            progress.update(run)
            if running.is_stopped():
                run.stop.set()

        complete = solve(run, running.searcher, on_tick)
    work = run.work
    bound, exact_up_to = (None, None) if complete else (run.missing_bound(), run.exact_up_to())
    if run.is_out_of_memory:
        run.release_workers()
        warnings.warn("the search ran out of memory: try a smaller max_length or k, or fewer threads", stacklevel=2)

    found, extensions, threshold, _ = run.top.found()
    unordered = array_of(found, extensions)
    order = unordered.order_by(found["score"])
    patterns = unordered.take(order)
    columns = [SUPPORT.holding(found["support"][order]), scores.holding(found["score"][order], format)]
    if question.scoring.columns:
        with on_ctrl_c(run.interrupt):
            columns += question.scoring.columns(run.coordinator, patterns)
    is_tied = goal.margin and threshold > goal.threshold and len(found) < goal.rank - 1
    rises = tuple((moment, format.number(risen - goal.margin)) for moment, risen in run.rises)
    return Ranking(
        question.db,
        patterns,
        columns_of(patterns, *columns),
        scores.name,
        Stats(
            indexing + run.seconds,
            work.nodes,
            work.records,
            running.threads,
            rises,
            work.candidates,
            problem.switched_on,
        ),
        tie_score=threshold - 1 if is_tied else None,
        bound_score=bound,
        exact_up_to=exact_up_to,
        is_interrupted=run.is_interrupted,
        has_overtaken_walk=run.is_proved,
    )
