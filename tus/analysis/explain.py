"""Scores any pattern, and shows the events behind it."""

from collections.abc import Hashable, Iterable
from contextlib import suppress
from typing import TYPE_CHECKING, Any

import numpy as np

from ..model.amounts import to_number
from ..model.database import QDatabase, check_database
from ..model.durations import Duration
from ..model.errors import InputError
from ..model.extensions import extensions_of
from ..model.pattern import Pattern, parse
from ..model.sheet import Sheet
from ..model.signatures import meanings_in, with_args
from ..native import Array
from ..search.constraints import MEANINGS, Constraints
from ..search.matching.best_matches import Matches, MatchFinder
from .progression import Progression, steps_sheet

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
    rules = Constraints.of_match_rules(max_gap=max_gap, min_wait=min_wait, max_wait=max_wait, within=within)
    return to_number(find_matches(db, pattern, rules).shares.sum(), db.decimals)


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

    rules = Constraints.of_match_rules(max_gap=max_gap, min_wait=min_wait, max_wait=max_wait, within=within)
    found = find_matches(db, pattern, rules)
    columns = event_columns(db, found)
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

    rules = Constraints.of_match_rules(max_gap=max_gap, min_wait=min_wait, max_wait=max_wait, within=within)
    return sheet_frame(find_steps(db, pattern, rules))


def event_columns(db: QDatabase, found: Matches) -> dict[str, Any]:
    """The matched events in the user's terms, but for utilities, which stay in units."""
    entries = db.entries.take(found.entries.ravel())
    sequences = np.repeat(found.sequences, found.entries.shape[1])
    itemsets = entries["itemset"]
    return {
        "sequence": db.names_of(sequences),
        "time": itemsets - db.sequence_start[sequences] + 1 if db.times is None else db.times[itemsets],
        "item": [db.items[code] for code in entries["item"].tolist()],
        "utility": entries["utility"],
    }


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


def find_matches(db: QDatabase, pattern: Any, rules: Constraints) -> Matches:
    """The largest share first."""
    spelled = _extensions_in(db, pattern)
    return MatchFinder(db, rules.limits_in(db)).matches(spelled).largest_first()


def find_occasions(db: QDatabase, pattern: Any, rules: Constraints) -> Matches:
    return MatchFinder(db, rules.limits_in(db)).of_occasions().matches(_extensions_in(db, pattern))


def find_steps(db: QDatabase, pattern: Any, rules: Constraints) -> Sheet:
    check_database("steps", db)
    itemsets = itemsets_of(db, pattern)
    spelled, progression = _extensions_in(db, itemsets), Progression(db, rules.limits_in(db))
    found = progression.steps(spelled, progression.finder.matches(spelled))
    return steps_sheet(db, [str(Pattern((tuple(each),), 0, 0)) for each in itemsets], list(found))
