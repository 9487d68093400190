"""The figures of given patterns that add up over sequences, and so over shards."""

from collections.abc import Callable, Collection
from functools import partial
from typing import Any

import numpy as np

from ..model.columns import OCCASIONS, SUPPORT, TOTAL, UTILITY, Column, Exact
from ..model.database import QDatabase
from ..model.extensions import NO_ITEM, PatternArray, item_of
from ..native import Array
from .matching.best_matches import MatchFinder
from .state import MatchLimits

LimitsIn = Callable[[QDatabase], MatchLimits]


def summed_columns(
    db: QDatabase, limits_in: LimitsIn, patterns: PatternArray, kinds: Collection[Column], threads: int = 1
) -> list[Column]:
    """Those of the support, the utility, the occasions and the total that `kinds` has, in its order."""
    if not kinds:
        return []
    names = [kind.name for kind in kinds]
    sums: Any = sum(db.over_shards(partial(sums_in, limits_in, patterns, names, threads)))
    return [kind.holding(sums[at], Exact(db.decimals * kind.is_amount)) for at, kind in enumerate(kinds)]


def sums_in(
    limits_in: LimitsIn,
    patterns: PatternArray,
    names: list[str],
    threads: int,
    db: QDatabase,
    check: Callable[[], None] = lambda: None,
) -> Array:
    """A row for each of the named columns. `check` is called now and then, and may raise."""
    finder, figures = finder_of(db, limits_in, patterns), dict[str, Array]()
    finder.check = check
    if UTILITY.name in names:
        best = finder.sums(patterns, threads)
        figures |= {SUPPORT.name: best.supports, UTILITY.name: best.utilities}
    if OCCASIONS.name in names or TOTAL.name in names:
        every = finder.of_occasions().sums(patterns, threads)
        figures |= {SUPPORT.name: every.supports, OCCASIONS.name: every.matches, TOTAL.name: every.utilities}
    figures = figures or {SUPPORT.name: finder.supports(patterns, threads=threads)}
    return np.array([figures[name] for name in names], np.int64)


def holders_of(db: QDatabase, limits_in: LimitsIn, patterns: PatternArray, most: Array | int, threads: int) -> Array:
    """The support of each, or anything above its `most`. One that is given many times is counted once."""
    numbers: dict[bytes, int] = {}
    number_of = np.array([numbers.setdefault(each.tobytes(), len(numbers)) for each in patterns], np.intp)
    examples, limits = np.zeros((2, len(numbers)), np.int64)
    examples[number_of] = np.arange(len(number_of))
    np.maximum.at(limits, number_of, most)
    holders: Any = sum(
        db.over_shards(partial(_holders_in, limits_in, patterns.take(examples).packed(), limits, threads))
    )
    return holders[number_of]


def _holders_in(limits_in: LimitsIn, patterns: PatternArray, most: Array, threads: int, db: QDatabase) -> Array:
    return finder_of(db, limits_in, patterns).supports(patterns, most, threads).astype(np.int64)


def finder_of(db: QDatabase, limits_in: LimitsIn, patterns: PatternArray) -> MatchFinder:
    """For these patterns' items alone, which are quicker to index and to search."""
    is_used, items = np.zeros(len(db.items), bool), item_of(patterns.packed().extensions)
    is_used[items[items != NO_ITEM]] = True
    return MatchFinder(db.keeping(is_used[db.entries["item"]]), limits_in(db))
