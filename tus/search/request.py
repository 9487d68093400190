"""Makes a problem of a question, a goal and an algorithm.

An algorithm is the one search with some strategies switched on. A strategy is a file or folder of its name in `paper`
or `fast`, with a function `switch_on`. A user's own is such a file anywhere, and is named by its path.
"""

from collections.abc import Collection
from importlib import import_module
from typing import Any

from ..model.amounts import units_reaching
from ..model.columns import Exact
from ..model.errors import InputError
from ..model.limits import check_ties, count_of
from .core.problem import Problem, Question, prepare
from .toplist.top_list import Goal

PAPER = ("sru", "pre_insertion", "sorting")
ALGORITHMS: dict[str, tuple[str, ...]] = {
    "fast": (
        *PAPER,
        "one_pass",
        "seeding",
        "trimming",
        "dominance",
        "pairing",
        "partners",
        "insertion",
        "halves",
        "dense_scoring",
    ),
    "tus": PAPER,
    "naive": (),
    "naive_sru": ("sru",),
    "naive_insert": ("sru", "pre_insertion"),
    "naive_sort": ("sru", "sorting"),
    "uspan": (),  # runs at a fixed threshold
}
STRATEGIES = ALGORITHMS["fast"]  # in the order in which they are switched on


def is_file_name(strategy: Any) -> bool:
    return str(strategy).endswith(".py")


def _module(name: str) -> Any:
    if is_file_name(name):
        from .outside import strategy_in

        return strategy_in(name)
    return import_module(f"{__package__}.{'fast' if name in STRATEGIES and name not in PAPER else 'paper'}.{name}")


def goal_of(k: int | None, min_utility: Any, ties: str, unit: Exact) -> Goal:
    check_ties(ties)
    if (k is None) == (min_utility is None):
        raise InputError("give either k or min_utility")
    if k is None:
        return Goal(threshold=units_reaching(min_utility, unit.decimals, unit.denominator))
    margin = int(ties == "drop")  # Definition 2 asks for more than the utility in place k + 1
    return Goal(rank=count_of("k", k) + margin, margin=margin, breaks_ties=ties == "first")


def strategies_of(algorithm: str | Collection[str], goal: Goal) -> list[str]:
    if isinstance(algorithm, Collection) and not isinstance(algorithm, str):
        own = [str(name) for name in algorithm if name not in STRATEGIES]
        if unknown := [name for name in own if not is_file_name(name)]:
            raise InputError(
                f"unknown strategy {unknown[0]!r}: give a .py file, or choose from {', '.join(STRATEGIES)}"
            )
        return [*(name for name in STRATEGIES if name in algorithm), *own]
    if algorithm not in ALGORITHMS:
        raise InputError(f"unknown algorithm {algorithm!r}: choose from {', '.join(ALGORITHMS)}")
    if algorithm == "uspan" and goal.rank:
        raise InputError("uspan runs at a fixed threshold: give min_utility in place of k")
    return list(ALGORITHMS[algorithm])


def problem_of(question: Question, goal: Goal, algorithm: str | Collection[str]) -> Problem:
    strategies, problem = strategies_of(algorithm, goal), prepare(question, goal)
    for name in strategies:
        problem = _module(name).switch_on(problem)
    return problem if problem.answers("find_children") else _module("uspan").switch_on(problem)
