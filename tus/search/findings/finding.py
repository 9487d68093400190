"""What the kinds of finding share: their tests' settings, and how the figures of a listed pattern are worked out."""

from collections.abc import Callable
from typing import Any, ClassVar, NamedTuple

import numpy as np
from numpy import float64, int64

from ...model.columns import BASELINE, EXCESS, LIFT, OCCASIONS, P_VALUE, SUPPORT, TOTAL, Column, Exact
from ...model.database import QDatabase
from ...model.extensions import PatternArray
from ...model.findings import Wording
from ...native import Array, struct
from ..constraints import Constraints
from ..core.problem import Question, Scoring
from ..core.worker import Worker
from ..measures import Measure
from ..measures._declaration import total_utility
from ..structures.buffers import Sizes
from ..structures.indexed_database import IndexedDatabase, indexed
from .significance import log_tries, p_values

# The figures of one pattern. Each finding's feature has one as its `verdict`, which its entry point `judge` fills in.
VERDICT = struct(
    support=int64,
    occasions=int64,  # or, of an outcome, the holders that have it
    total=int64,
    score=int64,  # the excess
    baseline=int64,  # in the same unit
    lift=float64,
    evidence=float64,  # see `significance`
)
EXCESS_IN_WORDS = (
    "accounts for {total_worth} on {occasions} occasions, an excess of {excess} over the {baseline} {elsewhere}"
)
_FINEST = 9  # decimal places beyond the data's own, in an excess that is no whole number
_MOST_SCORE = 2**46  # a float's error is then far below one unit, so equal excesses tie


class Tests(NamedTuple):
    alpha: float
    productive: bool


class Finding:
    """One question of what is beyond chance, put to one database."""

    words: ClassVar[Wording]
    sound: ClassVar[tuple[str, ...]]

    def __init__(self, db: QDatabase, tests: Tests, settings: dict[str, Any]) -> None:
        self.db, self.tests, self.settings = db, tests, settings | tests._asdict()
        self.items = len(db.items)  # the N of the p-value
        self.has_too_few_sequences = False  # for any pattern to be beyond chance
        self.whole_lift: float | None = None
        self.list_size: int | None = None  # if it is known beforehand, a p-value allows for those patterns alone

    def question_of(self, constraints: Constraints) -> Question:
        raise NotImplementedError

    def _columns(self, verdicts: Array, format: Exact) -> list[Column]:
        return [
            OCCASIONS.holding(verdicts["occasions"]),
            TOTAL.holding(verdicts["total"], Exact(self.db.decimals)),
            BASELINE.holding(verdicts["baseline"], format),
            EXCESS.holding(verdicts["score"], format),
        ]

    @property
    def measure(self) -> Measure:
        return Measure(
            scoring=lambda question: question.scoring,
            column=EXCESS,
            beside=(),
            words=self.words,
            sound=self.sound,
            whole=self._whole,
        )

    def _whole(self, db: QDatabase) -> tuple[int, int]:
        return total_utility(db)

    def columns_of(self, format: Any, patterns: PatternArray, verdicts: Array) -> list[Column]:
        tries = log_tries(self.items, patterns.lengths) if self.list_size is None else np.log(self.list_size or 1)
        return [
            *self._columns(verdicts, format),
            SUPPORT.holding(verdicts["support"]),
            LIFT.holding(verdicts["lift"]),
            P_VALUE.holding(p_values(verdicts["evidence"], tries)),
        ]

    def _scoring(self, format: Exact, features: tuple[Any, ...], highest: int) -> Scoring:
        """The first feature judges."""

        def columns(worker: Worker, patterns: PatternArray) -> list[Column]:
            return self.columns_of(format, patterns, _judged(worker, patterns, type(features[0])))

        return Scoring(format, features, keeps_latest=True, highest=highest, columns=columns)


def _judged(worker: Worker, patterns: PatternArray, kind: Any) -> Array:
    verdicts = np.zeros(len(patterns), VERDICT)
    judge: Callable[..., Any] = kind.judge
    for place, extensions in enumerate(patterns):
        worker.search.path[: len(extensions)] = extensions
        worker.call(judge, len(extensions))
        verdicts[place] = worker.feature(kind).verdict[0]
    return verdicts


def denominator_for(largest: int) -> int:
    """For an excess that is rounded, and is at most so many units."""
    return int(10 ** min(max(len(str(_MOST_SCORE // max(largest, 1))) - 1, 0), _FINEST))


def with_index(question: Question, whole: QDatabase) -> tuple[Question, IndexedDatabase, Sizes]:
    """A test reads the whole data, which constraints may have cut down for the search. So buffers get its sizes."""
    data, sizes = indexed(whole)
    searched = data if question.db is whole else indexed(question.db)[0]
    return question._replace(indexed_db=(searched, sizes)), data, sizes


def absolute_total(db: QDatabase) -> int:
    return db.totals.gains - db.totals.losses
