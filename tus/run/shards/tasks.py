"""What is asked of one shard: its own best patterns, and the figures of given ones."""

from collections.abc import Collection
from typing import Any, NamedTuple

import numpy as np

from ...model.columns import SUPPORT
from ...model.database import QDatabase
from ...model.errors import InputError
from ...model.extensions import PatternArray
from ...model.ranking import Stats
from ...model.shards import Shard
from ...native import Array, hooks_of
from ...search.constraints import Constraints
from ...search.core.problem import Problem
from ...search.measures import declared
from ...search.request import problem_of
from ...search.sums import sums_in
from ...search.toplist.top_list import Goal
from ..answer import Running, answer
from .stop import Stop, StoppedError

MOST_CANDIDATES = 100_000  # of a shard, unless so many patterns are asked for
_FEW_SEQUENCES = 10


class ShardList(NamedTuple):
    """What a shard's search found."""

    patterns: PatternArray
    scores: Array
    supports: Array
    cap: int | None  # no other pattern scores more there; None if that is not known
    stats: Stats | None = None
    has_overflowed: bool = False


NOTHING = ShardList(PatternArray.of([]), np.empty(0, np.int64), np.empty(0, np.int64), None)


class ShardedRun(NamedTuple):
    """What all the tasks of a run share."""

    outline: QDatabase
    longest: int  # sequence of the whole log
    rank_by: str
    algorithm: str | Collection[str]
    running: Running
    stop: Stop


class _OverflowError(Exception):
    pass


def search_shard(shared: ShardedRun, shard: Shard, constraints: dict[str, Any], goal: Goal) -> ShardList:
    if shared.stop.is_set():
        return NOTHING
    question = Constraints(constraints).question_of(shard.loaded(shared.outline))
    question = declared(shared.rank_by).applied(question._replace(longest_elsewhere=shared.longest))
    running = shared.running._replace(is_stopped=shared.stop.is_set)
    try:
        found = answer(question, lambda: _checked(problem_of(question, goal, shared.algorithm)), running)
    except _OverflowError:
        return NOTHING._replace(has_overflowed=True)
    scores, supports = found.scores.values, found.columns[SUPPORT.name].values
    cap = int(scores[-1]) if 0 < goal.rank <= len(found) else goal.threshold - 1
    return ShardList(found.patterns.packed(), scores, supports, max(cap, found.bound_score or 0), found.stats)


def check_candidates(k: int, supports: Array) -> None:
    """A threshold may rightly have a long answer, but not one that is made of the parts of a few sequences."""
    if len(supports) > max(MOST_CANDIDATES, 8 * k) and (k or np.median(supports) <= _FEW_SEQUENCES):
        raise _OverflowError


def _checked(problem: Problem) -> Problem:
    for strategy in problem.strategies:
        if {"rejects_support", "rejects"}.intersection(hooks_of(strategy)):
            raise InputError(f"{type(strategy).__name__} rejects patterns by figures that a shard has only a part of")
    return problem


def score_shard(
    shared: ShardedRun, shard: Shard, constraints: Constraints, patterns: PatternArray, names: list[str], may_stop: bool
) -> Array | None:
    """A row for each of the named columns, or None if the run was stopped."""
    check = shared.stop.check if may_stop else lambda: None
    try:
        check()
        return sums_in(
            constraints.limits_in, patterns, names, shared.running.threads, shard.loaded(shared.outline), check
        )
    except StoppedError:
        return None
