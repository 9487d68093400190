"""Makes a problem of a question, a goal and an algorithm.

An algorithm is the one search with some strategies switched on. A strategy is a file or folder of its name in `paper`,
`later` or `fast`, which declares its `STRATEGY`. A user's own is such a file anywhere, and is named by its path.
"""

import warnings
from collections.abc import Collection, Iterable
from importlib import import_module
from typing import Any

from ..model.columns import Scale
from ..model.errors import InputError
from ..model.limits import check_ties, count_of
from ..native import hooks_of
from .core import hooks
from .core.forecast import Watcher
from .core.problem import Problem, Question, Twins, prepare
from .core.strategy import Strategy
from .toplist.top_list import Goal

PAPER = ("sru", "pre_insertion", "sorting")
LATER = ("rsu", "trsu", "iip", "two_sequences", "peu_order")
# Each strategy's folder, in the order in which they are switched on. One comes after those that it names.
_FOLDERS = {
    **dict.fromkeys(PAPER, "paper"),
    **dict.fromkeys(LATER, "later"),
    **dict.fromkeys(("one_pass", "seeding", "trimming", "rare_items", "dominance", "bitmaps"), "fast"),
    **dict.fromkeys(("rounds", "pairing", "partners"), "fast"),
    **dict.fromkeys(("insertion", "halves", "average_insertion"), "fast.growth"),
    **dict.fromkeys(("lengths", "dense_scoring", "outcome_bitmaps"), "fast"),
}
STRATEGIES = tuple(_FOLDERS)
ALGORITHMS: dict[str, tuple[str, ...]] = {
    "fast": tuple(name for name in STRATEGIES if name not in LATER),
    "tus": PAPER,
    "naive": (),
    "naive_sru": ("sru",),
    "naive_insert": ("sru", "pre_insertion"),
    "naive_sort": ("sru", "sorting"),
    "uspan": (),  # runs at a fixed threshold
    "hus_span": ("rsu",),
    "tkus": ("pre_insertion", "rsu", "two_sequences", "peu_order"),
    "husp_trsu": ("trsu", "iip"),
}


def is_file_name(strategy: Any) -> bool:
    return str(strategy).endswith(".py")


def _declared(name: str) -> Strategy:
    if not is_file_name(name):
        return import_module(f"{__package__}.{_FOLDERS[name]}.{name}").STRATEGY
    from .outside import module_in

    names = vars(module_in(name))
    if isinstance(names.get("STRATEGY"), Strategy):
        return names["STRATEGY"]
    if not callable(names.get("switch_on")):
        raise InputError(f"{name} has no function switch_on, and declares no STRATEGY")
    return Strategy(names["switch_on"])


def label_of(strategy: str) -> str:
    return _declared(strategy).label or strategy


def goal_of(k: int | None, min_utility: Any, ties: str, format: Scale) -> Goal:
    check_ties(ties)
    if (k is None) == (min_utility is None):
        raise InputError("give either k or min_utility; by support, min_support will do too")
    if k is None:
        return Goal(threshold=format.least_reaching(min_utility))
    margin = int(ties == "drop")  # Definition 2 asks for more than the utility in place k + 1
    return Goal(rank=count_of("k", k) + margin, margin=margin, breaks_ties=ties == "first")


class Ablation(list[str]):
    """What is left of an algorithm's strategies, of which perhaps none is for the question at hand."""


def left_without(strategies: Iterable[str], off: Collection[str]) -> Ablation:
    """Those that are not `off`, and do not need one that is."""
    left = Ablation()
    for name in _in_order(list(strategies)):
        if name not in off and not _declared(name).lacks(left):
            left.append(name)
    return left


def _in_order(names: Collection[Any]) -> list[str]:
    own = [str(name) for name in names if name not in STRATEGIES]
    if unknown := [name for name in own if not is_file_name(name)]:
        raise InputError(f"unknown strategy {unknown[0]!r}: give a .py file, or choose from {', '.join(STRATEGIES)}")
    return [*(name for name in STRATEGIES if name in names), *own]


def _asked_for(algorithm: str | Collection[str], goal: Goal) -> list[str]:
    if isinstance(algorithm, Collection) and not isinstance(algorithm, str):
        names = _in_order(algorithm)
        for name in names:
            if lacking := _declared(name).lacks(names):
                raise InputError(f"the strategy {name} would do nothing without {lacking}")
        return names
    if algorithm not in ALGORITHMS:
        raise InputError(f"unknown algorithm {algorithm!r}: choose from {', '.join(ALGORITHMS)}")
    if algorithm == "uspan" and goal.rank:
        raise InputError("uspan runs at a fixed threshold: give min_utility in place of k")
    return list(ALGORITHMS[algorithm])


def _chosen(names: list[str], question: Question, problem: Problem) -> tuple[list[str], dict[str, str]]:
    """Those that run, and why each of the others does not."""
    running, idle = list[str](), dict[str, str]()
    for name in names:
        if name not in question.sound and not (
            is_file_name(name) and question.ranked_by in _declared(name).sound_under
        ):
            idle[name] = f"it is not declared sound for a list by {question.ranked_by}"
            continue
        strategy = _declared(name)
        rivals = {rival: is_better for rival, is_better in strategy.replaces.items() if rival in running}
        if lacking := strategy.lacks(running):
            idle[name] = f"it needs {lacking}"
        elif cause := strategy.why_idle(problem):
            idle[name] = cause
        elif better := [rival for rival, is_better in rivals.items() if not is_better(problem)]:
            idle[name] = f"{better[0]} takes its place"
        else:
            idle |= dict.fromkeys(rivals, f"{name} takes its place")
            running = [*(each for each in running if each not in rivals), name]
    return running, idle


def _switched_on(problem: Problem, names: list[str]) -> Problem:
    for name in names:
        strategy = _declared(name)
        for switch_on in (strategy.switch_on, *(each for other, each in strategy.beside.items() if other in names)):
            problem = switch_on(problem) if switch_on else problem
    if not problem.answers("find_children"):
        from .paper.uspan import baseline

        problem = problem.plus(baseline(problem))
    is_watched = any(issubclass(planner, Watcher) for planner in problem.planners)
    return (problem if is_watched else problem.planned_by(Watcher))._replace(switched_on=tuple(names))


def problem_of(question: Question, goal: Goal, algorithm: str | Collection[str]) -> Problem:
    names, bare = _asked_for(algorithm, goal), prepare(question, goal)
    running, idle = _chosen(names, question, bare)
    problem = _switched_on(bare, running)
    answered = {hook for feature in problem.strategies for hook in hooks_of(feature)}
    if answered.intersection(hooks.REJECTING):  # a strategy of the user's own is a constraint too
        running, idle = _chosen(names, question, bare := bare._replace(twins=Twins.NOWHERE))
        problem = _switched_on(bare, running)
    if idle and not isinstance(algorithm, str):
        does_nothing = not running and not isinstance(algorithm, Ablation)
        _report_idle(idle, is_refused=does_nothing or any(map(is_file_name, idle)))
    return problem


def _report_idle(idle: dict[str, str], is_refused: bool) -> None:
    """A list such as all but one names strategies for every kind of question, and so is not refused for those."""
    causes = "; ".join(f"the strategy {name} would do nothing, since {cause}" for name, cause in idle.items())
    if is_refused:
        raise InputError(causes)
    warnings.warn(causes, stacklevel=5)
