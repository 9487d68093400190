"""`tus.mine`."""

from collections.abc import Collection, Hashable, Iterable
from decimal import Decimal
from functools import partial
from pathlib import PurePath
from typing import Any, Literal

from .model.amounts import as_amount, is_share
from .model.columns import EXCESS, GAIN, SUPPORT, UTILITY
from .model.database import QDatabase, check_database
from .model.durations import Duration
from .model.errors import InputError
from .model.limits import seconds_of, switch_of
from .model.shards import ShardedData
from .model.signatures import with_args
from .native import clock
from .result import Result, as_result
from .run.answer import Running, answer
from .run.cores import threads_of
from .run.interrupts import ctrl_c_held_back
from .run.solve import SearchTasks
from .run.threads import search_on_threads
from .search.constraints import MEANINGS, Constraints
from .search.measures import Measure, declared, measure_of
from .search.request import goal_of, problem_of
from .search.sums import summed_columns


@with_args(MEANINGS)
def mine(
    db: QDatabase,
    k: int | None = None,
    *,
    min_utility: float | Decimal | str | None = None,
    rank_by: str = "utility",
    algorithm: str | Collection[str] = "fast",
    ties: Literal["first", "drop", "keep"] = "first",
    against: QDatabase | Literal["baskets", "items", "order", "rest"] | None = None,
    outcome: Any = None,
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
    """Find the `k` patterns of highest score, or all that reach `min_utility`. By default the score is the utility.

    The top k is taken among the patterns that meet the constraints and have a positive score.

    Args:
        db: From `tus.read`, `tus.datasets.load` or a class method of `Database`.
        k: How many patterns.
        min_utility: Find every pattern whose score is at least this, or a share of the whole, as in 1.5%.
        rank_by: The score: utility, support, occasions or average, or the .py file of a measure of your own. "support"
            counts sequences, and then `min_support` can stand in place of `k`. "occasions" counts the times that a
            pattern happens, and "average" is its utility over its length.
        algorithm: Which algorithm searches. All give the same answer in the same order. For an ablation, give the
            names of the strategies to switch on, and the .py files of your own.
        ties: What to do with a group of equal scores that would take the count past k. "first" lists as many
            of them as make k, in the order of the result. "drop" lists none, as in the paper, and "keep" all.
        against: Rank by the excess over a baseline, and list only what is beyond chance. "baskets" asks what is bought
            together, "items" the same with all sequences pooled, and "order" what order adds. Another `Database`, or
            "rest" for the rows that `where` left out, asks what is higher here.
        outcome: Rank by the extra cases of an outcome, from earlier events alone, and list only what is beyond chance.
            It is an item, or a yes or no for each sequence by name: a dict, a Series or a file of two columns.
        seed: For the shuffle of "order"; by default 0.
        alpha: The largest p-value listed; by default 0.05, and 1 lists all. A p-value allows for every pattern that
            could have been tried.
        productive: Leave out a finding that a shorter pattern explains; on by default.
        paired: Whether `against` holds the same customers in another period. Then sequences are matched by name, an
            absent one counts as 0, and nothing is scaled. It must be given if most names are shared.
        diverse: List next the pattern that earns most from the events that earlier patterns have not used.
        threads: By default all cores for fast, within a container's CPU quota, and one for the others.
        client: A `dask.distributed.Client` to search on. With shards, by default the one that read them.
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
    asked = {"against": against, "outcome": outcome, "seed": seed, "alpha": alpha, "productive": productive}
    asked = {name: value for name, value in (asked | {"paired": paired}).items() if value is not None}
    diverse = bool(switch_of("diverse", diverse))
    measure = _measure_of(rank_by, asked, diverse)
    running = Running(
        seconds_of(time_limit), threads_of(threads, algorithm == "fast"), progress=switch_of("progress", progress)
    )
    if isinstance(db, ShardedData):
        from .run.shards import request as shards

        shards.check_question(locals())
        db = shards.with_runner(db, client, running.progress)
        if workers := db.runner.workers:
            running = running._replace(
                threads=min(running.threads if threads else min(workers), *workers), progress=False
            )
    else:
        running = running._replace(searcher=_searcher(client))
    settings = {name: value for name, value in {"k": k, "min_utility": min_utility}.items() if value is not None}
    settings |= {"ties": ties} | ({} if rank_by == UTILITY.name else {"rank_by": PurePath(rank_by).name})
    if k is None and ties == "drop":
        raise InputError("ties=drop goes with k: a threshold lists every pattern that reaches it")
    if diverse:
        _check_diverse(closed, ties, algorithm)
    started, finding, data = clock(), None, db.outline if isinstance(db, ShardedData) else db
    if asked:
        from .findings import finding_for, known_of

        finding = finding_for(data, asked)
        question, measure, settings = finding.question_of(constraints), finding.measure, settings | finding.settings
    else:
        question = constraints.question_of(data)
    if isinstance(db, ShardedData):
        question = shards.for_whole_log(question, db, constraints)
    least = _least_score(measure, db, min_utility)
    if k is None and least is None and measure.column is SUPPORT and min_support is not None:
        least = question.cutoffs.min_support
    question = measure.applied(question)
    goal = goal_of(k, least, ties, question.scoring.format)
    if isinstance(db, ShardedData):
        ranking = shards.sharded_answer(db, question, finding, constraints, goal, algorithm, running)
    elif diverse:
        from .run.diverse import diverse_list

        ranking, settings["diverse"] = diverse_list(question, goal, algorithm, running), True
    else:
        ranking = answer(question, partial(problem_of, question, goal, algorithm), running, started)
    known = known_of(finding, db, asked) if finding else {"db": db}
    result = as_result(ranking, settings=settings | constraints.settings, **known)
    with ctrl_c_held_back():  # the list is found, and these columns are all that is left to do
        limits_in = constraints.limits_in if isinstance(db, ShardedData) else lambda _: question.limits
        result.add_columns(summed_columns(db, limits_in, result.patterns, measure.beside, running.threads))
        if "min_confidence" in constraints.values:
            from .analysis.rules import confidence_column

            result.add_columns([confidence_column(result)])
    return result


def _measure_of(rank_by: Any, asked: dict[str, Any], diverse: bool) -> Measure:
    """Findings bring their own, once their keywords are checked."""
    measure, finders = measure_of(rank_by), [name for name in asked if name in ("against", "outcome")]
    if asked and not finders:
        raise InputError(f"{next(iter(asked))} goes with against or outcome")
    if diverse and finders:
        raise InputError(f"diverse cannot go with {finders[0]}: a baseline has no events that patterns have used")
    if (diverse or finders) and rank_by != UTILITY.name:
        keyword, column = ("diverse", GAIN) if diverse else (finders[0], EXCESS)
        raise InputError(f"{keyword} ranks by the {column.name}, and cannot go with rank_by={rank_by}")
    return declared(GAIN.name) if diverse else measure


def _least_score(measure: Measure, db: QDatabase, threshold: Any) -> Any:
    if not is_share(threshold):
        return threshold
    if measure.whole is None:
        raise InputError(f"min_utility cannot be a share in a list by {measure.column.name}: give a number")
    return as_amount(threshold, *measure.whole(db))


def _check_diverse(closed: bool, ties: str, algorithm: Any) -> None:
    causes = {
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
    from .run.dask_cluster import check_client, search_on_dask

    check_client(client)
    return partial(search_on_dask, client)
