"""`tus.mine`."""

from collections.abc import Collection, Hashable, Iterable, Iterator
from decimal import Decimal
from functools import partial
from typing import Any, Literal

import numpy as np

from .diverse import diverse_list
from .explain import utility
from .model.checks import seconds_of
from .model.database import QDatabase, check_database
from .model.durations import Duration, duration_text
from .model.errors import InputError
from .model.limits import UNLIMITED
from .model.measure import Measure
from .model.ranking import facts_of
from .model.shuffling import Shuffle, shuffled
from .model.signatures import with_args_of
from .result import Result
from .run.answer import Running, answer
from .run.cores import threads_of
from .run.solve import SearchTasks
from .run.threads import search_on_threads
from .search.against import compared
from .search.core.named_items import each_item
from .search.request import CONSTRAINTS, DURATIONS, goal_of, matching_in, problem_of, question_of


@with_args_of(utility)
def mine(
    db: QDatabase,
    k: int | None = None,
    *,
    min_utility: float | Decimal | str | None = None,
    algorithm: str | Collection[str] = "fast",
    ties: Literal["first", "drop", "keep"] = "first",
    against: QDatabase | Shuffle | None = None,
    seed: int = 0,
    diverse: bool = False,
    min_support: int | float | None = None,
    min_length: int | None = None,
    max_length: int | None = None,
    min_itemsets: int | None = None,
    max_copies: int | None = None,
    max_gap: int | None = None,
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
        min_utility: Find every pattern worth at least this.
        algorithm: Which algorithm searches. All give the same answer in the same order. For an ablation, give the
            names of the strategies to switch on.
        ties: What to do with a group of equal utilities that would take the count past k. "first" lists as many
            of them as make k, in the order of the result. "drop" lists none, as in the paper, and "keep" all.
        against: Rank by the excess over a baseline: other data, or this data with its order or its items shuffled.
            Give a `Database`, "order" or "items". A shuffle is one draw, and no test of significance.
        seed: For that shuffle.
        diverse: List next the pattern that earns most from the events that earlier patterns have not used.
        min_support: The fewest sequences that must hold a pattern; below 1, a share of them.
        min_length: The fewest items in a pattern.
        max_length: The most items in a pattern.
        min_itemsets: The fewest elements in a pattern; 2 asks for real sequences.
        max_copies: The most times that one item stands in a pattern.
        starts_with: An item that the first itemset must hold.
        ends_with: An item that the last itemset must hold.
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
    check_database("mine", db)
    keywords = {name: list(value) if isinstance(value, Iterator) else value for name, value in locals().items()}
    question, measure = question_of(db, keywords), Measure(db.decimals, "gain" if diverse else "utility")
    workers = threads_of(threads, use_all_cores=algorithm == "fast")
    running = Running(seconds_of(time_limit), workers, _searcher(client), progress)
    if diverse:
        _check_diverse(keywords)
        listed = diverse_list(question, goal_of(db, k, min_utility, ties), algorithm, running)
        return Result(db, listed, measure, _settings_of(keywords))
    if against is not None:
        baseline = against if isinstance(against, QDatabase) else shuffled(db, against, seed)
        if np.array_equal(baseline.entries[:100], db.entries[:100]) and baseline.checksum == db.checksum:
            question = question.limited(min_support=UNLIMITED)  # with no excess anywhere, the cut would never rise
        has_durations = any(keywords[name] is not None for name in DURATIONS)
        question, per_unit = compared(question, matching_in(baseline, keywords), has_durations)
        measure = Measure(db.decimals, "excess", per_unit)
    goal = goal_of(db, k, min_utility, ties, measure.per_unit)
    listed = answer(partial(problem_of, question, goal, algorithm), measure, running)
    return Result(db, listed, measure, _settings_of(keywords))


def _check_diverse(keywords: dict[str, Any]) -> None:
    causes = {
        "against": (keywords["against"] is not None, "the baseline has no events that patterns have used"),
        "closed": (keywords["closed"], "taking events away changes which patterns are closed"),
        f"ties={keywords['ties']}": (
            keywords["ties"] != "first",
            "each choice among equals changes the gains after it",
        ),
        "uspan": (keywords["algorithm"] == "uspan", "that runs at a fixed threshold"),
    }
    for name, (is_given, cause) in causes.items():
        if is_given:
            raise InputError(f"diverse cannot go with {name}: {cause}")


def _settings_of(keywords: dict[str, Any]) -> dict[str, Any]:
    """The question, in a form that JSON can hold."""
    against, keywords = keywords["against"], keywords | {name: bool(keywords[name]) for name in ("closed", "diverse")}
    names = ("k", "min_utility", "ties", "against", *["seed"] * isinstance(against, str), "diverse", *CONSTRAINTS)
    settings = {name: keywords[name] for name in names if keywords[name] is not None and keywords[name] is not False}
    for name, value in settings.items():
        if isinstance(value, QDatabase):
            settings[name] = facts_of(value)
        elif name in ("include", "exclude"):
            settings[name] = list(each_item(value))
        elif name in DURATIONS and not isinstance(value, int | float):
            settings[name] = duration_text(value)
        elif name == "min_support" and value < 1:
            settings[name] = float(value)
    return {name: value for name, value in settings.items() if not isinstance(value, list) or value}


def _searcher(client: Any) -> SearchTasks:
    if client is None:
        return search_on_threads
    if not hasattr(client, "scatter"):
        raise InputError(f"client must be a dask.distributed.Client, not {client!r}")
    from .run.dask_cluster import check_client, search_on_dask

    check_client(client)
    return partial(search_on_dask, client)
