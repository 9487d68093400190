"""Ranks patterns by what they earn beyond a baseline, and keeps those whose excess is beyond chance."""

import math
import warnings
from collections.abc import Mapping
from decimal import Decimal
from functools import partial
from numbers import Real
from typing import Any, NamedTuple, Self

import numpy as np

from ...model.columns import BASELINE, EXCESS, LIFT, P_VALUE, UTILITY, Column, Exact
from ...model.database import QDatabase, has_losses
from ...model.durations import kind_of_times
from ...model.errors import InputError
from ...model.extensions import NO_ITEM, extension_count
from ...model.limits import UNLIMITED, switch_of
from ...model.ranking import facts_of
from ...model.shuffling import shuffled
from ...model.subsets import REST, refuse_other_case, rest_of
from ...native import Array
from ..constraints import Constraints
from ..core.problem import Question, Scoring
from ..state import Search
from ..structures.indexed_database import indexed
from .alignment import are_paired, in_codes_of, in_order_of, scaled
from .excess import Against, Side
from .productive import Productive
from .significance import Sides, Significance

DEFAULT_ALPHA = 0.05


class Comparison(NamedTuple):
    """The keywords of `tus.mine` that go with `against`, checked."""

    other: QDatabase  # the baseline
    is_paired: bool
    alpha: float
    productive: bool
    settings: dict[str, Any]  # in a form that JSON can hold

    @classmethod
    def of(cls, db: QDatabase, against: Any, seed: Any, alpha: Any, productive: Any, paired: Any) -> Self | None:
        given = {"seed": seed, "alpha": alpha, "productive": productive, "paired": paired}
        if against is None:
            if names := [name for name, value in given.items() if value is not None]:
                raise InputError(f"{names[0]} goes with against, which names the baseline")
            return None
        alpha, productive = _checked_alpha(alpha), switch_of("productive", productive) is not False
        tests, paired = {"alpha": alpha, "productive": productive}, switch_of("paired", paired)
        against = rest_of(db) if isinstance(against, str) and against == REST else against
        if not isinstance(against, QDatabase):
            settings = {"against": against, "seed": 0 if seed is None else seed, **tests}
            other = shuffled(db, against, settings["seed"])
            return cls(
                other, paired is not False, alpha, productive, settings | ({"paired": False} if paired is False else {})
            )
        if seed is not None:
            raise InputError("seed goes with a shuffle as the baseline: baskets, order or items")
        if not len(against):
            raise InputError("against: the baseline has no sequences")
        refuse_other_case(db.items, db, against, "the baseline")
        paired = are_paired(db, against, paired)
        settings = {"against": facts_of(against), **tests, "paired": paired}
        return cls(in_order_of(db, against) if paired else against, paired, alpha, productive, settings)


def _checked_alpha(alpha: Any) -> float:
    if alpha is None:
        return DEFAULT_ALPHA
    if isinstance(alpha, bool) or not isinstance(alpha, Real | Decimal) or not 0 < float(alpha) <= 1:
        raise InputError(f"alpha must be a number above 0 and at most 1, such as 0.05, not {alpha!r}")
    return float(alpha)


def compared(
    db: QDatabase, question: Question, comparison: Comparison, constraints: Constraints
) -> tuple[Question, bool]:
    """`db` is the whole data, which the question may have cut down."""
    other, baseline = comparison.other, in_codes_of(question.db, comparison.other)
    _check(question.db, baseline, constraints)
    sides = Sides(comparison.is_paired, len(db), len(other))
    own, theirs = 10**baseline.decimals, 10**db.decimals
    if not sides.is_paired:
        own, theirs = own * len(other), theirs * max(len(db), 1)
    own, theirs = own // math.gcd(own, theirs), theirs // math.gcd(own, theirs)
    whole = scaled(db, own)
    data, sizes = indexed(whole)
    searches = Search(data, question.limits), Search(indexed(scaled(baseline, theirs))[0], constraints.limits_in(other))

    items = len(db.items) + int(np.count_nonzero(db.codes_of(other.items) == NO_ITEM))
    test, lengths = Significance(sides, items, comparison.alpha), np.arange(sizes.longest + 4)
    supports = test.least_supports(lengths)
    least = int(supports[min(question.rules.min_length, sizes.longest)])
    question = question._replace(db=whole if question.db is db else scaled(question.db, own)).limited(min_support=least)
    if np.array_equal(other.entries[:100], db.entries[:100]) and other.checksum == db.checksum:
        question = question.limited(min_support=UNLIMITED)  # with no excess anywhere, no threshold would rise
    question = question.plus(
        Against(Side(searches[0]), Side(searches[1]), sides, test.least_statistics(lengths), supports)
    )
    if comparison.productive:
        question = question.plus(Productive(*searches, extension_count(len(db.items)).bit_length()))
    format = Exact(db.decimals, own)
    too_few = comparison.alpha < 1 and least > len(db)
    return question._replace(scoring=Scoring(format, more=partial(_columns, format, test))), too_few


def _check(db: QDatabase, baseline: QDatabase, constraints: Constraints) -> None:
    if len(db.entries) and not len(baseline.entries):
        warnings.warn("against: the baseline has none of the items", stacklevel=4)
    if constraints.durations and kind_of_times(db) != kind_of_times(baseline):
        raise InputError(
            f"against cannot go with {constraints.durations[0]} unless both databases have times of one kind"
        )
    if has_losses(baseline.entries):
        raise InputError(
            "against cannot be exact with negative utilities in the baseline, since they would raise the excess "
            "without bound: net the returns, or exclude those items"
        )


def _columns(format: Exact, test: Significance, found: Array) -> list[Column]:
    utilities = found["score"] + found["baseline"]
    pairs = zip(utilities.tolist(), found["baseline"].tolist(), strict=True)
    return [
        UTILITY.holding(utilities // format.denominator, Exact(format.decimals)),
        BASELINE.holding(found["baseline"], format),
        EXCESS.holding(found["score"], format),
        LIFT.holding([utility / baseline if baseline else math.inf for utility, baseline in pairs]),
        P_VALUE.holding(test.p_values(found["statistic"], found["length"])),
    ]


def tests_in_words(settings: Mapping[str, Any]) -> list[str]:
    """What every listed pattern meets."""
    said = []
    if settings.get("alpha", 1) < 1:
        said.append(
            f"It is beyond chance: the risk of any false finding here is at most {100 * settings['alpha']:.3g}%."
        )
    if settings.get("productive"):
        said.append("Each of its items matters: without any one, it would stand out less.")
    return said
