"""What one run searches: the indexed database, the cutoffs, the features and the goal."""

import threading
from collections.abc import Callable, Iterable
from enum import Flag, auto
from typing import Any, NamedTuple

import numpy as np

from ...model.columns import Column, Exact, Scale
from ...model.database import QDatabase, has_losses
from ...model.errors import InputError
from ...model.extensions import PatternArray
from ...model.limits import UNLIMITED
from ...native import HUGE, Array, KernelError, hooks_of
from ..state import Cutoffs, MatchLimits
from ..structures.buffers import Sizes
from ..structures.indexed_database import IndexedDatabase, indexed
from ..toplist.top_list import Goal
from . import hooks


class Twins(Flag):
    """Where a pattern that meets the constraints can take one more item, and still meet them.

    Dominance skips a pattern for such a twin, so it uses only the places that every constraint allows.
    """

    NOWHERE = 0
    INSIDE = auto()  # in an element
    BETWEEN = auto()  # as a new element between two others
    BEFORE = auto()  # as a new first element
    BRIDGING = auto()  # between two others under a limit on gaps, where more sequences may then hold it
    ANYWHERE = INSIDE | BETWEEN | BEFORE | BRIDGING


class Scoring(NamedTuple):
    """What a measure makes of one question."""

    format: Scale = Exact()  # of the scores, and so of the threshold
    features: tuple[Any, ...] = ()  # one of them answers `find_children` with scores and bounds; by utility, none
    keeps_latest: bool = False  # as in `Search`
    highest: int = HUGE  # no score is higher; by utility the data shows that
    # The figures of the listed patterns that only the measure's own features can work out, from a `Worker`.
    columns: Callable[[Any, PatternArray], list[Column]] | None = None


class Question(NamedTuple):
    """A database under constraints, and a measure."""

    db: QDatabase
    limits: MatchLimits = MatchLimits()
    cutoffs: Cutoffs = Cutoffs()
    constraints: tuple[Any, ...] = ()  # features
    twins: Twins = Twins.ANYWHERE
    # Each marks the entries whose item a twin may not gain.
    barred_entries: tuple[Callable[[IndexedDatabase], Array], ...] = ()
    required: frozenset[int] = frozenset()  # the items that a pattern must hold
    excluded: frozenset[int] = frozenset()
    whole: QDatabase | None = None  # before constraints cut `db` down
    bars_twinned: bool = False  # a pattern that has a twin is not listed, whatever either is worth
    indexed_db: tuple[IndexedDatabase, Sizes] | None = None  # of `db`, if the measure has made it already
    longest_elsewhere: int = 0  # of a shard: the most events in a sequence of the whole log
    ranked_by: str = "utility"  # the measure's name
    scoring: Scoring = Scoring()
    sound: frozenset[str] = frozenset()  # the strategies that lose nothing under that measure

    def limited(self, **limits: int) -> Question:
        """With each of these cutoffs, or the present one where that is stricter."""
        cutoffs = self.cutoffs._asdict()
        for name, limit in limits.items():
            limit = min(limit, UNLIMITED)
            cutoffs[name] = max(cutoffs[name], limit) if name.startswith("min_") else min(cutoffs[name], limit)
        if cutoffs["min_length"] > cutoffs["max_length"]:
            raise InputError(f"min_length {cutoffs['min_length']} is above max_length {cutoffs['max_length']}")
        return self._replace(cutoffs=Cutoffs(**cutoffs))

    def naming(self, required: Iterable[int] = (), excluded: Iterable[int] = ()) -> Question:
        named = self._replace(required=self.required.union(required), excluded=self.excluded.union(excluded))
        if both := named.required & named.excluded:
            raise InputError(f"item {self.db.items[min(both)]!r} is both included and excluded")
        return named

    def plus(self, constraint: Any) -> Question:
        """Dominance goes off, unless a declaration says where the constraint `allows_twins`."""
        return self._replace(constraints=(*self.constraints, constraint), twins=Twins.NOWHERE)


Builder = Callable[["Problem"], Any]  # makes a feature that is too dear to have in every run


class Built:
    """What builders have made, for the threads of one process to share. It is made again, not sent, on a cluster."""

    def __init__(self) -> None:
        self._features: dict[Builder, Any] = {}
        self._lock = threading.Lock()
        self.stop = threading.Event()  # the run's, for a builder that takes long

    def __reduce__(self) -> tuple[Any, ...]:
        return Built, ()

    def copy(self) -> Built:
        """For another run on the same database."""
        other = Built()
        other._features = self._features.copy()
        return other

    def feature(self, builder: Builder, problem: Problem) -> Any:
        with self._lock:
            if builder not in self._features:
                self._features[builder] = builder(problem)
            return self._features[builder]


class Problem(NamedTuple):
    data: IndexedDatabase
    sizes: Sizes
    limits: MatchLimits
    cutoffs: Cutoffs
    goal: Goal
    constraints: tuple[Any, ...]  # features
    twins: Twins
    barred_entries: tuple[Callable[[IndexedDatabase], Array], ...]  # as in the question
    bars_twinned: bool  # likewise
    requires_items: bool
    scoring: Scoring
    built: Built
    switched_on: tuple[str, ...] = ()  # the names of the strategies
    strategies: tuple[Any, ...] = ()  # features
    planners: tuple[Any, ...] = ()  # subclasses of `run.Planner`
    is_walk_slower: bool = False  # than growth, as a search of nearly the same data has shown

    @property
    def features(self) -> tuple[Any, ...]:
        return (*self.scoring.features, *self.strategies, *self.constraints)

    def find[Feature](self, kind: type[Feature]) -> Feature | None:
        return next((feature for feature in self.features if type(feature) is kind), None)

    def answers(self, hook: str) -> bool:
        return any(hook in hooks_of(feature) for feature in self.features)

    def plus(self, strategy: Any) -> Problem:
        """It takes the place of a strategy of its kind."""
        for hook in hooks_of(strategy):
            if hook in hooks.ASKED_WHILE_SHRINKING and not self.answers("shrink_projection"):
                raise KernelError(f"{type(strategy).__name__}.{hook} would be ignored without the strategy sru")
        by_kind = {type(each): each for each in (*self.strategies, strategy)}
        return self._replace(strategies=tuple(by_kind.values()))

    def planned_by(self, planner: type) -> Problem:
        return self._replace(planners=tuple(dict.fromkeys((*self.planners, planner))))

    @property
    def has_losses(self) -> bool:
        return has_losses(self.data.entries)

    @property
    def matches_substrings(self) -> bool:
        """Whether a match is a run of adjacent entries, as in a clickstream under `max_gap=1`."""
        reach = self.limits.first_before
        is_contiguous = len(reach) > 0 and bool((np.arange(len(reach)) - reach <= 1).all())
        return is_contiguous and bool((np.diff(self.data.itemset_start) <= 1).all())


def prepare(question: Question, goal: Goal) -> Problem:
    (data, sizes), cutoffs = question.indexed_db or indexed(question.db), question.cutoffs
    if cutoffs.max_length >= sizes.longest:  # the search is quicker with no limit
        cutoffs = cutoffs._replace(max_length=UNLIMITED)
    return Problem(
        data,
        sizes,
        question.limits,
        cutoffs,
        goal,
        question.constraints,
        question.twins,
        question.barred_entries,
        question.bars_twinned,
        bool(question.required),
        question.scoring._replace(columns=None),  # which a cluster does not need
        Built(),
    )
