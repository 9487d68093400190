"""Checks the arguments of `mine`, and makes a problem of them."""

from collections.abc import Collection, Mapping
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any

from ..model.amounts import units_reaching
from ..model.checks import check_ties, count_of
from ..model.database import QDatabase
from ..model.errors import InputError
from .algorithms import ALGORITHMS, PAPER, STRATEGIES
from .core.problem import Goal, Problem, Question, prepare

CONSTRAINTS = tuple(sorted(file.stem for file in Path(__file__).with_name("constraints").glob("[!_]*.py")))
DURATIONS = ("max_wait", "within")
MATCH_RULES = ("max_gap", *DURATIONS)  # those that say which matches count


@cache
def _module(folder: str, name: str) -> Any:
    return import_module(f"{__package__}.{folder}.{name}")


def goal_of(db: QDatabase, k: int | None, min_utility: Any, ties: str, per_unit: int = 1) -> Goal:
    check_ties(ties)
    if (k is None) == (min_utility is None):
        raise InputError("give either k or min_utility")
    if k is None:
        return Goal(cut=units_reaching(min_utility, db.decimals, per_unit))
    margin = int(ties == "drop")  # Definition 2 asks for more than the utility in place k + 1
    return Goal(rank=count_of("k", k) + margin, margin=margin, breaks_ties=ties == "first")


def question_of(db: QDatabase, keywords: Mapping[str, Any]) -> Question:
    """The database under each constraint that has a value among these keywords."""
    given = {name: keywords.get(name) for name in CONSTRAINTS}
    question = Question(db)
    for name, value in given.items():
        if value is not None:
            question = _module("constraints", name).constrain(question, value, given)
    return question


def matching_in(db: QDatabase, keywords: Mapping[str, Any]) -> Question:
    return question_of(db, {name: keywords.get(name) for name in MATCH_RULES})


def strategies_of(algorithm: str | Collection[str], goal: Goal) -> list[str]:
    if isinstance(algorithm, Collection) and not isinstance(algorithm, str):
        for unknown in set(algorithm).difference(STRATEGIES):
            raise InputError(f"unknown strategy {unknown!r}: choose from {', '.join(STRATEGIES)}")
        return [name for name in STRATEGIES if name in algorithm]
    if algorithm not in ALGORITHMS:
        raise InputError(f"unknown algorithm {algorithm!r}: choose from {', '.join(ALGORITHMS)}")
    if algorithm == "uspan" and goal.rank:
        raise InputError("uspan runs at a fixed threshold: give min_utility in place of k")
    return list(ALGORITHMS[algorithm])


def problem_of(question: Question, goal: Goal, algorithm: str | Collection[str]) -> Problem:
    strategies, problem = strategies_of(algorithm, goal), prepare(question, goal)
    for name in strategies:
        problem = _module("paper" if name in PAPER else "fast", name).switch_on(problem)
    return problem if "one_pass" in strategies else _module("paper", "uspan").switch_on(problem)
