"""Scores any pattern, and shows the events behind it."""

from collections.abc import Hashable, Iterable, Iterator
from contextlib import suppress
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from .model.amounts import to_number
from .model.database import QDatabase
from .model.errors import InputError
from .model.pattern import Pattern, parse
from .model.signatures import with_args_of
from .model.steps import item_of, make_step, opens_itemset
from .native import Array
from .search.core.explorer import Explorer
from .search.core.problem import Goal, prepare
from .search.core.top_list import TopList
from .search.core.walk import PROJECT
from .search.request import question_of

if TYPE_CHECKING:
    import pandas as pd


class Matches(NamedTuple):
    """The best match in each sequence that holds a pattern, the largest share first."""

    sequences: Array
    shares: Array
    entries: Array  # a row of entry positions for each sequence


def utility(db: QDatabase, pattern: Any, *, max_gap: int | None = None) -> int | float:
    """A pattern's utility, or 0 if no sequence holds it.

    Args:
        db: The database.
        pattern: A `Pattern`, its text (`"a -> (b, c)"`) or its itemsets (`["a", ("b", "c")]`).
        max_gap: The largest step in itemsets between elements; 1 is contiguous.

    Example:
        >>> tus.utility(tus.datasets.load("paper"), "(a, d) -> a")
        71
    """
    return to_number(find_matches(db, pattern, max_gap).shares.sum(), db.decimals)


@with_args_of(utility)
def matches(db: QDatabase, pattern: Any, *, max_gap: int | None = None) -> "pd.DataFrame":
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

    found = find_matches(db, pattern, max_gap)
    columns = event_columns(db, found)
    columns["utility"] = columns["utility"] / 10**db.decimals if db.decimals else columns["utility"]
    return pd.DataFrame(columns)


def event_columns(db: QDatabase, found: Matches) -> dict[str, Any]:
    """The matched events in the user's terms, but for utilities, which stay in units."""
    entries = db.entries.take(found.entries.ravel())
    sequences = np.repeat(found.sequences, found.entries.shape[1])
    itemsets = entries["itemset"]
    return {
        "sequence": sequences + 1 if db.sequence_ids is None else db.sequence_ids[sequences],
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
        if all(db.code_of(item) is not None for itemset in parse(text) for item in itemset):
            return parse(text)
    return [[text]]


def find_matches(db: QDatabase, pattern: Any, max_gap: int | None) -> Matches:
    elements: list[set[Any]] = [{db.code_of(item) for item in each} for each in itemsets_of(db, pattern)]
    length = sum(map(len, elements))
    problem = prepare(question_of(db, {"max_gap": max_gap}), Goal())
    if length > problem.sizes.longest or any(None in element for element in elements):
        return Matches(np.empty(0, int), np.empty(0, int), np.empty((0, length), int))
    path = np.array([make_step(code, code == min(element)) for element in elements for code in sorted(element)])
    explorer = Explorer(problem, TopList(problem.goal))
    explorer.open(path, PROJECT)
    rows, markers = explorer.search.rows[: explorer.search.frames[1]["row_stop"]], explorer.search.markers
    ends = _best_markers(rows, markers)
    order = np.argsort(-markers["utility"][ends], kind="stable")
    itemsets = np.column_stack(list(_read_back(markers, ends[order], len(elements)))[::-1])
    keys = db.entries["itemset"].astype(np.int64) * len(db.items) + db.entries["item"]
    wanted = itemsets[:, np.cumsum(opens_itemset(path)) - 1].astype(np.int64) * len(db.items) + item_of(path)
    return Matches(rows["sequence"][order], markers["utility"][ends[order]], np.searchsorted(keys, wanted))


def _best_markers(rows: Array, markers: Array) -> Array:
    """For each row, the first of its markers with the highest utility."""
    counts = rows["stop"] - rows["first"]
    firsts = np.cumsum(counts) - counts
    owners = np.repeat(np.arange(len(rows)), counts)
    indexes = np.arange(len(owners)) + (rows["first"] - firsts)[owners]
    return indexes[np.lexsort((-markers["utility"][indexes], owners))[firsts]]


def _read_back(markers: Array, ends: Array, elements: int) -> Iterator[Array]:
    """The itemsets of the matches that end at these markers, last element first."""
    for _ in range(elements):
        yield markers["itemset"][ends]
        ends = markers["link"][ends]
