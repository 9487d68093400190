"""`tus.mine`."""

import time
from collections.abc import Hashable, Iterable
from contextlib import closing
from decimal import Decimal
from functools import partial
from typing import Any, Literal

from . import request
from .engine.problem import prepare
from .engine.run import Run
from .engine.solve import SearchTasks, solve
from .engine.threads import search_on_threads
from .model.amounts import to_number
from .model.checks import seconds_of
from .model.database import QDatabase
from .model.errors import InputError
from .model.ranking import Stats
from .progress import Progress
from .result import Result
from .strategies import Strategies


def mine(
    db: QDatabase,
    k: int | None = None,
    *,
    min_utility: float | Decimal | str | None = None,
    algorithm: str | Strategies = "fast",
    ties: Literal["drop", "keep"] = "drop",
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
        algorithm: "fast", or one of the paper's. All give the same answer in the same order.
        ties: Whether to "drop" or "keep" a group of equal utilities that would take the count past k.
        min_support: The fewest sequences that must hold a pattern.
        min_length: The fewest items in a pattern.
        max_length: The most items in a pattern.
        max_gap: The largest step in itemsets between consecutive elements of a match; 1 is contiguous.
        closed: Leave out a pattern when an allowed one with one more item has the same support.
        include: Items that must all appear.
        exclude: Items that must not appear.
        threads: By default all cores for "fast", and one for the others.
        client: A `dask.distributed.Client` to search on.
        time_limit: Seconds after which, as on Ctrl-C, the best patterns so far are returned as partial.
        progress: Whether to show progress; by default, on a terminal.
    """
    if not isinstance(db, QDatabase):
        raise InputError(f"mine needs a Database, not {type(db).__name__}: see tus.read and Database.from_frame")
    goal, strategies = request.goal_of(db, k, min_utility, ties), request.strategies_of(algorithm, k)
    limits = {"min_support": min_support, "min_length": min_length, "max_length": max_length, "max_gap": max_gap}
    constraints = request.constraints_of(db, include, exclude, closed, **limits)
    workers, seconds = request.threads_of(threads, algorithm), seconds_of(time_limit)

    started = time.perf_counter()
    problem = prepare(db, strategies, constraints, goal)
    indexing = time.perf_counter() - started
    run = Run(problem, workers)
    with closing(Progress(db.decimals, progress)) as bar:
        complete = solve(run, strategies, seconds, _searcher(client), bar.update)

    found, work = run.top.found(), run.work
    tied = goal.margin and found.cut > goal.cut and len(found.patterns) < goal.rank - 1
    rises = tuple((moment, to_number(cut - goal.margin, db.decimals)) for moment, cut in run.rises)
    return Result(
        db,
        found.patterns,
        found.steps,
        Stats(indexing + time.perf_counter() - run.started, work.nodes, work.records, workers, rises),
        tie=run.top.cut - 1 if tied else None,
        bound=None if complete else run.unsearched_bound(),
        max_gap=max_gap,
    )


def _searcher(client: Any) -> SearchTasks:
    if client is None:
        return search_on_threads
    if not hasattr(client, "scatter"):
        raise InputError(f"client must be a dask.distributed.Client, not {client!r}")
    from .engine.dask_cluster import search_on_dask

    return partial(search_on_dask, client)
