"""What one run searches: the indexed database, the rules, the features and the goal."""

import threading
from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar

import numpy as np

from ...model.database import QDatabase, has_losses
from ...model.errors import InputError
from ...model.limits import UNLIMITED
from ...native import Array, bind
from .buffers import Sizes
from .corpus import LONG_SEQUENCE, OCCURRENCE, Corpus, index_items
from .state import Rules

Feature = TypeVar("Feature")


class Goal(NamedTuple):
    """The patterns that reach a cut, which the `rank` best utilities raise. See `listing.LIST_STATE`."""

    cut: int = 1
    rank: int = 0
    margin: int = 0
    breaks_ties: bool = False


class Question(NamedTuple):
    """A database under constraints."""

    db: QDatabase
    rules: Rules = Rules()
    constraints: tuple[Any, ...] = ()  # features

    def limited(self, **limits: int) -> "Question":
        """With each of these rules, or the present one where that is stricter."""
        rules = self.rules._asdict()
        for name, limit in limits.items():
            rules[name] = max(rules[name], limit) if name.startswith("min_") else min(rules[name], limit)
        if rules["min_length"] > rules["max_length"]:
            raise InputError(f"min_length {rules['min_length']} is above max_length {rules['max_length']}")
        return self._replace(rules=Rules(**rules))

    def gapped(self, earliest: Array) -> "Question":
        """With this limit too on how far back the element before can lie."""
        if not self._can_bind(earliest):
            return self
        earliest = np.maximum(earliest, self.rules.earliest) if self.rules.has_gap_limit else earliest
        return self._replace(rules=self.rules._replace(earliest=earliest))

    def windowed(self, earliest: Array) -> "Question":
        """With this limit on how far back a match's first element can lie."""
        if not self._can_bind(earliest):
            return self
        latest = np.searchsorted(earliest, np.arange(len(earliest)), "right") - 1
        return self._replace(rules=self.rules._replace(latest=latest.astype(np.int32)))

    def _can_bind(self, earliest: Array) -> bool:
        """A limit that cannot would only slow the search."""
        return bool((earliest != self.db.first_itemsets()).any())

    def plus(self, constraint: Any) -> "Question":
        return self._replace(constraints=(*self.constraints, constraint))


Builder = Callable[["Problem"], Any]  # makes a feature that is too dear to have in every run


class Built:
    """What builders have made, for the threads of one process to share. It is made again, not sent, on a cluster."""

    def __init__(self) -> None:
        self._features: dict[Builder, Any] = {}
        self._lock = threading.Lock()
        self.stop = threading.Event()  # the run's, for a builder that takes long

    def __reduce__(self) -> tuple[Any, ...]:
        return Built, ()

    def copy(self) -> "Built":
        """For another run on the same database."""
        other = Built()
        other._features = self._features.copy()
        return other

    def feature(self, builder: Builder, problem: "Problem") -> Any:
        with self._lock:
            if builder not in self._features:
                self._features[builder] = builder(problem)
            return self._features[builder]


class Problem(NamedTuple):
    corpus: Corpus
    sizes: Sizes
    rules: Rules
    goal: Goal
    constraints: tuple[Any, ...]
    built: Built
    strategies: tuple[Any, ...] = ()
    planners: tuple[type, ...] = ()  # see `hooks`

    @property
    def features(self) -> tuple[Any, ...]:
        return (*self.strategies, *self.constraints)

    def find(self, kind: type[Feature]) -> Feature | None:
        return next((feature for feature in self.features if type(feature) is kind), None)

    def plus(self, strategy: Any) -> "Problem":
        """It takes the place of a strategy of its kind."""
        by_kind = {type(each): each for each in (*self.strategies, strategy)}
        return self._replace(strategies=tuple(by_kind.values()))

    def planned_by(self, planner: type) -> "Problem":
        return self._replace(planners=(*self.planners, planner))

    @property
    def has_losses(self) -> bool:
        return has_losses(self.corpus.entries)


def prepare(question: Question, goal: Goal) -> Problem:
    db, rules = question.db, question.rules
    corpus = Corpus(
        db.entries,
        db.itemset_start,
        db.sequence_start,
        occurrences=np.empty(len(db.entries), OCCURRENCE),
        occurrence_start=np.zeros(len(db.items) + 2, np.int32),
        sequence_utility=np.empty(len(db), np.int64),
        has_long_sequences=len(db.entries) > LONG_SEQUENCE * len(db),
    )
    longest = bind(index_items, corpus)()
    if rules.max_length >= longest:  # the search is quicker with no limit
        rules = rules._replace(max_length=UNLIMITED)
    return Problem(corpus, Sizes(len(db.items), longest), rules, goal, question.constraints, Built())
