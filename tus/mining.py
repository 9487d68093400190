"""`tus.mine`."""

from collections.abc import Collection, Hashable, Iterable
from decimal import Decimal
from functools import partial
from typing import Any, Literal

from .model.amounts import as_amount
from .model.database import QDatabase, check_database
from .model.durations import Duration
from .model.errors import InputError
from .model.limits import seconds_of
from .model.ranking import Ranking
from .model.shuffling import Shuffle
from .model.signatures import with_args
from .result import Result, as_result
from .run.answer import Running, answer
from .run.cores import threads_of
from .run.diverse import diverse_list
from .run.solve import SearchTasks
from .run.threads import search_on_threads
from .search.baseline import Comparison, compared
from .search.constraints import MEANINGS, Constraints
from .search.request import goal_of, problem_of
from .search.toplist.top_list import by_utility


@with_args(MEANINGS)
def mine(
    db: QDatabase,
    k: int | None = None,
    *,
    min_utility: float | Decimal | str | None = None,
    algorithm: str | Collection[str] = "fast",
    ties: Literal["first", "drop", "keep"] = "first",
    against: QDatabase | Literal[Shuffle, "rest"] | None = None,
    seed: int | None = None,
    alpha: float | None = None,
    productive: bool | None = None,
    paired: bool | None = None,
    diverse: bool = False,
    min_support: int | float | None = None,
    min_length: int | None = None,
    max_length: int | None = None,
    min_itemsets: int | None = None,
    max_copies: int | None = None,
    min_confidence: float | None = None,
    max_gap: int | None = None,
    min_wait: Duration | None = None,
    max_wait: Duration | None = None,
    within: Duration | None = None,
    starts_with: Hashable | None = None,
    ends_with: Hashable | None = None,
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
        min_utility: Find every pattern worth at least this, or at least a share of the total utility, as in 1.5%.
        algorithm: Which algorithm searches. All give the same answer in the same order. For an ablation, give the
            names of the strategies to switch on, and the .py files of your own.
        ties: What to do with a group of equal utilities that would take the count past k. "first" lists as many
            of them as make k, in the order of the result. "drop" lists none, as in the paper, and "keep" all.
        against: Rank by the excess over a baseline, and list only what is beyond chance. Give another `Database`,
            "rest" for the rows that `where` left out, or a shuffle of this one: "baskets" asks what is bought
            together, "order" what order adds, and "items" what the same sequences hold.
        seed: For that shuffle; by default 0.
        alpha: With `against`, the largest p-value listed; by default 0.05, and 1 lists all. A p-value allows for
            every pattern that could have been tried.
        productive: With `against`, leave out a pattern if deleting one item keeps its lift; on by default.
        paired: Whether `against` holds the same customers in another period. Then sequences are matched by name, an
            absent one counts as 0, and nothing is scaled. It must be given if most names are shared. A shuffle is
            paired by default.
        diverse: List next the pattern that earns most from the events that earlier patterns have not used.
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
    check_database("mine", db)
    constraints = Constraints.of_all(
        min_support=min_support,
        min_length=min_length,
        max_length=max_length,
        min_itemsets=min_itemsets,
        max_copies=max_copies,
        min_confidence=min_confidence,
        max_gap=max_gap,
        min_wait=min_wait,
        max_wait=max_wait,
        within=within,
        starts_with=starts_with,
        ends_with=ends_with,
        closed=closed,
        include=include,
        exclude=exclude,
    )
    question, measure = constraints.question_of(db), by_utility(db.decimals)
    workers = threads_of(threads, use_all_cores=algorithm == "fast")
    running = Running(seconds_of(time_limit), workers, _searcher(client), progress)
    settings: dict[str, Any] = {"min_utility": min_utility, "ties": ties} if k is None else {"k": k, "ties": ties}
    if k is None and ties == "drop":
        raise InputError("ties=drop goes with k: min_utility lists every pattern that reaches it")
    least = as_amount(min_utility, int(db.entries["utility"].sum()), db.decimals) if k is None else min_utility
    if diverse:
        _check_diverse(against, closed, ties, algorithm)
    comparison = Comparison.of(db, against, seed, alpha, productive, paired)
    if diverse:
        ranking = diverse_list(question, goal_of(k, least, ties, measure.format), algorithm, running)
        return _result_of(ranking, db, settings | {"diverse": True}, constraints)
    if comparison is not None:
        question, measure = compared(db, question, comparison, constraints)
        settings |= comparison.settings
    goal = goal_of(k, least, ties, measure.format)
    ranking = answer(db, partial(problem_of, question, goal, algorithm), running, measure)
    return _result_of(ranking, db, settings, constraints)


def _result_of(ranking: Ranking, db: QDatabase, settings: dict[str, Any], constraints: Constraints) -> Result:
    result = as_result(ranking, db=db, settings=settings | constraints.settings)
    if "min_confidence" in constraints.values:
        from .analysis.rules import confidence_column

        result.add_column(confidence_column(result))
    return result


def _check_diverse(against: Any, closed: bool, ties: str, algorithm: Any) -> None:
    causes = {
        "against": (against is not None, "the baseline has no events that patterns have used"),
        "closed": (closed, "taking events away changes which patterns are closed"),
        f"ties={ties}": (ties != "first", "each choice among equals changes the gains after it"),
        "uspan": (algorithm == "uspan", "that runs at a fixed threshold"),
    }
    for name, (is_given, cause) in causes.items():
        if is_given:
            raise InputError(f"diverse cannot go with {name}: {cause}")


def _searcher(client: Any) -> SearchTasks:
    if client is None:
        return search_on_threads
    if not hasattr(client, "scatter"):
        raise InputError(f"client must be a dask.distributed.Client, not {client!r}")
    from .run.dask_cluster import check_client, search_on_dask

    check_client(client)
    return partial(search_on_dask, client)
