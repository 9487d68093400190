"""`tus.mine`."""

from collections.abc import Callable, Collection, Hashable, Iterable
from contextlib import closing
from decimal import Decimal
from functools import partial
from typing import Any, Literal

from .model.amounts import to_number
from .model.checks import seconds_of
from .model.database import QDatabase
from .model.errors import InputError
from .model.limits import UNLIMITED
from .model.ranking import Stats
from .native import clock
from .result import Result
from .run.cores import threads_of
from .run.progress import Progress
from .run.solve import SearchTasks, solve
from .run.threads import search_on_threads
from .search.core.problem import Problem
from .search.core.run import Run
from .search.request import goal_of, problem_of, question_of


def mine(
    db: QDatabase,
    k: int | None = None,
    *,
    min_utility: float | Decimal | str | None = None,
    algorithm: str | Collection[str] = "fast",
    ties: Literal["first", "drop", "keep"] = "first",
    min_support: int | None = None,
    min_length: int | None = None,
    max_length: int | None = None,
    max_gap: int | None = None,
    closed: bool = False,
    include: Iterable[Hashable] | None = None,
    exclude: Iterable[Hashable] | None = None,
    threads: int | None = None,
    client: Any = None,
    time_limit: float | None = None,
    progress: bool | None = None,
) -> Result:
    """Find the `k` patterns of highest utility, or all that reach `min_utility`.

    The top k is taken among the patterns that meet the constraints and have a positive utility.

    Args:
        db: From `tus.read`, `tus.datasets.load` or a class method of `Database`.
        k: How many patterns.
        min_utility: Find every pattern worth at least this.
        algorithm: Which algorithm searches. All give the same answer in the same order. For an ablation, give the
            names of the strategies to switch on.
        ties: What to do with a group of equal utilities that would take the count past k. "first" lists as many
            of them as make k, in the order of the result. "drop" lists none, as in the paper, and "keep" all.
        min_support: The fewest sequences that must hold a pattern.
        min_length: The fewest items in a pattern.
        max_length: The most items in a pattern.
        max_gap: The largest step in itemsets between elements; 1 is contiguous.
        closed: Omit a pattern if one more item leaves its support the same.
        include: Items that must all appear.
        exclude: Items that must not appear.
        threads: By default all cores for fast, within a container's CPU quota, and one for the others.
        client: A `dask.distributed.Client` to search on.
        time_limit: Seconds after which, as on Ctrl-C, the best patterns so far are given as partial.
        progress: Whether to show progress; by default, on a terminal. False also silences the advice to an
            endless run.

    Example:
        >>> for pattern in tus.mine(tus.datasets.load("paper"), 2, max_length=2):
        ...     print(pattern, pattern.utility)
        c -> b 87
        c -> a 85
    """
    if not isinstance(db, QDatabase):
        raise InputError(f"mine needs a Database, not {type(db).__name__}: see tus.read and Database.from_frame")
    question, goal = question_of(db, locals()), goal_of(db, k, min_utility, ties)
    workers = threads_of(threads, use_all_cores=algorithm == "fast")
    return search_for(db, partial(problem_of, question, goal, algorithm), workers, client, time_limit, progress)


def search_for(
    db: QDatabase,
    make_problem: Callable[[], Problem],
    workers: int = 1,
    client: Any = None,
    time_limit: float | None = None,
    progress: bool | None = None,
) -> Result:
    """`mine`, for a problem of the caller's making."""
    seconds, started = seconds_of(time_limit), clock()
    problem = make_problem()
    goal, indexing = problem.goal, clock() - started
    run = Run(problem, workers, seconds)
    with closing(Progress(db.decimals, progress)) as bar:
        complete = solve(run, _searcher(client), bar.update)

    found, work = run.top.found(), run.work
    tied = goal.margin and found.cut > goal.cut and len(found.patterns) < goal.rank - 1
    rises = tuple((moment, to_number(cut - goal.margin, db.decimals)) for moment, cut in run.rises)
    return Result(
        db,
        found.patterns,
        found.steps,
        Stats(indexing + run.seconds, work.nodes, work.records, workers, rises, work.candidates),
        tie=run.top.cut - 1 if tied else None,
        bound=None if complete else run.missing_bound(),
        exact_up_to=None if complete else run.exact_up_to(),
        max_gap=None if problem.rules.max_gap == UNLIMITED else problem.rules.max_gap,
    )


def _searcher(client: Any) -> SearchTasks:
    if client is None:
        return search_on_threads
    if not hasattr(client, "scatter"):
        raise InputError(f"client must be a dask.distributed.Client, not {client!r}")
    from .run.dask_cluster import check_client, search_on_dask

    check_client(client)
    return partial(search_on_dask, client)
