"""Scores any pattern, and shows the events behind it."""

from collections.abc import Hashable, Iterable
from contextlib import suppress
from functools import partial, reduce
from typing import TYPE_CHECKING, Any

import numpy as np

from ..model.columns import OCCASIONS, TOTAL, UTILITY
from ..model.database import QDatabase, check_database
from ..model.durations import Duration
from ..model.errors import InputError
from ..model.extensions import PatternArray, extensions_of
from ..model.pattern import Pattern, parse
from ..model.shards import concatenated
from ..model.sheet import Sheet
from ..model.signatures import meanings_in, with_args
from ..native import Array
from ..search.constraints import MEANINGS, Constraints
from ..search.matching.best_matches import MatchFinder
from ..search.sums import summed_columns
from .progression import Progression, StepCounts, added_steps, steps_of, steps_sheet

if TYPE_CHECKING:
    import pandas as pd


@with_args(MEANINGS)
def utility(
    db: QDatabase,
    pattern: Any,
    *,
    max_gap: int | None = None,
    min_wait: Duration | None = None,
    max_wait: Duration | None = None,
    within: Duration | None = None,
) -> int | float:
    """A pattern's utility, or 0 if no sequence holds it.

    Args:
        db: The database.
        pattern: A `Pattern`, its text (`"a -> (b, c)"`) or its itemsets (`["a", ("b", "c")]`).

    Example:
        >>> tus.utility(tus.datasets.load("paper"), "(a, d) -> a")
        71
    """
    constraints = Constraints.of_matches(max_gap=max_gap, min_wait=min_wait, max_wait=max_wait, within=within)
    (column,) = summed_columns(db, constraints.limits_in, PatternArray.of([_extensions_in(db, pattern)]), [UTILITY])
    return column.numbers()[0]


@with_args(meanings_in(utility))
def matches(
    db: QDatabase,
    pattern: Any,
    *,
    max_gap: int | None = None,
    min_wait: Duration | None = None,
    max_wait: Duration | None = None,
    within: Duration | None = None,
) -> "pd.DataFrame":
    """The events of each sequence's best match. Their utilities add up to the pattern's.

    Args:
        db: The database. Without names or times, its sequences and their itemsets count from 1.

    Example:
        >>> tus.matches(tus.datasets.load("paper"), "e -> c").head(2)
           sequence  time item  utility
        0         1     1    e        1
        1         1     2    c       16
    """
    import pandas as pd

    constraints = Constraints.of_matches(max_gap=max_gap, min_wait=min_wait, max_wait=max_wait, within=within)
    columns, _ = find_events(db, pattern, constraints)
    columns["utility"] = columns["utility"] / 10**db.decimals if db.decimals else columns["utility"]
    return pd.DataFrame(columns)


@with_args(meanings_in(matches))
def steps(
    db: QDatabase,
    pattern: Any,
    *,
    max_gap: int | None = None,
    min_wait: Duration | None = None,
    max_wait: Duration | None = None,
    within: Duration | None = None,
) -> "pd.DataFrame":
    """A row for each element of a pattern: who gets so far, and whether the earlier elements lead to it.

    `sequences` hold the pattern up to the element, and `utility` is its part of the pattern's. `occasions` are the
    itemsets at which a match of the earlier elements ends. `followed` is the share of those after which it comes, and
    `usual` the mean, over the occasions, of that share for their own sequence's other itemsets. `held_with` is the
    share of the sequences with the earlier elements that hold it anywhere, and `held_without` that of the others.
    `next_value` is its mean utility the first time that it comes, and
    `wait_25`, `wait_50` and `wait_75` are the quartiles of the time until then.

    Args:
        db: The database. Without dates or numbers as times, a wait counts itemsets.

    Example:
        >>> tus.steps(tus.datasets.load("paper"), "a -> b")[["element", "sequences", "followed", "wait_50"]]
          element  sequences  followed  wait_50
        0       a          3       NaN      NaN
        1       b          3     0.625      1.0
    """
    from ..writers.frame import sheet_frame

    constraints = Constraints.of_matches(max_gap=max_gap, min_wait=min_wait, max_wait=max_wait, within=within)
    return sheet_frame(find_steps(db, pattern, constraints))


def itemsets_of(db: QDatabase, pattern: Any) -> list[list[Hashable]]:
    if isinstance(pattern, Pattern):
        pattern = pattern.itemsets
    elif isinstance(pattern, str):
        pattern = _read_pattern(db, pattern)
    if not isinstance(pattern, Iterable):
        raise InputError(f"a pattern is a list of itemsets, not {pattern!r}")
    itemsets = [list(each) if isinstance(each, tuple | list | set | frozenset) else [each] for each in pattern]
    if not itemsets or not all(itemsets):
        raise InputError("a pattern needs an itemset, and each itemset an item")
    return itemsets


def _read_pattern(db: QDatabase, text: str) -> list[list[str]]:
    """An item with marks in its name needs no quotes, unless the text also spells a pattern of other items."""
    if db.code_of(text) is None:
        return parse(text)
    with suppress(InputError):
        itemsets = parse(text)
        if all(db.code_of(item) is not None for itemset in itemsets for item in itemset):
            return itemsets
    return [[text]]


def _extensions_in(db: QDatabase, pattern: Any) -> Array:
    check_database("a pattern's match", db)
    return extensions_of(sorted(set(db.codes_of(each).tolist())) for each in itemsets_of(db, pattern))


def find_events(db: QDatabase, pattern: Any, constraints: Constraints) -> tuple[dict[str, Any], Array]:
    """The events of the best matches, with the largest share first, and those shares. Utilities are in units."""
    spelled = _extensions_in(db, pattern)
    parts = zip(*db.over_shards(partial(_events_in, spelled, constraints)), strict=True)
    places, shares, sequences, times, items, utilities = map(concatenated, parts)
    order = np.lexsort((places, -shares))
    events = (order[:, None] * len(spelled) + np.arange(len(spelled))).ravel()
    columns = {
        "sequence": sequences[np.repeat(order, len(spelled))],
        "time": times[events],
        "item": [db.items[code] for code in items[events].tolist()],
        "utility": utilities[events],
    }
    return columns, shares[order]


def _events_in(pattern: Array, constraints: Constraints, db: QDatabase) -> tuple[Any, ...]:
    sequences, shares, positions = MatchFinder(db, constraints.limits_in(db)).matches(pattern)
    entries = db.entries.take(positions.ravel())
    firsts = np.repeat(db.sequence_start[sequences], len(pattern))
    times = entries["itemset"] - firsts + 1 if db.times is None else db.times[entries["itemset"]]
    return db.places_of(sequences), shares, db.names_of(sequences), times, entries["item"], entries["utility"]


def find_occasions(db: QDatabase, pattern: Any, constraints: Constraints) -> list[int]:
    """Their count and their total."""
    spelled = PatternArray.of([_extensions_in(db, pattern)])
    return [int(each.values[0]) for each in summed_columns(db, constraints.limits_in, spelled, [OCCASIONS, TOTAL])]


def find_steps(db: QDatabase, pattern: Any, constraints: Constraints) -> Sheet:
    check_database("steps", db)
    itemsets = itemsets_of(db, pattern)
    counts = reduce(added_steps, db.over_shards(partial(_steps_in, _extensions_in(db, itemsets), constraints)))
    return steps_sheet(db, [str(Pattern((tuple(each),), 0, 0)) for each in itemsets], steps_of(counts, db.decimals))


def _steps_in(pattern: Array, constraints: Constraints, db: QDatabase) -> list[StepCounts]:
    progression = Progression(db, constraints.limits_in(db))
    return list(progression.steps(pattern, progression.finder.matches(pattern)))
