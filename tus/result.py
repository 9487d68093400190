"""The answer to one call of `mine`."""

import shutil
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from os import PathLike
from typing import TYPE_CHECKING, Any, overload

import numpy as np

from .engine.top_list import Found
from .model.amounts import to_number, to_text
from .model.database import Database
from .model.pattern import Notation, Pattern
from .native import Array

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure

_ROWS_SHOWN = 30


@dataclass(frozen=True)
class Stats:
    seconds: float
    nodes: int  # patterns whose projection was built
    records: int  # entries and markers scanned
    threads: int
    threshold_rise: tuple[tuple[float, int | float], ...]  # (seconds, threshold)


class Result(Sequence[Pattern]):
    """Patterns by falling utility. Among equals the shorter comes first, then the one with earlier items.

    Attributes:
        threshold: The lowest utility listed (ξ*), or None if nothing is.
        tie: With `ties="drop"`, the utility of a tie that kept the list shorter than k.
        complete: False if the run was stopped early.
        bound: Then, the most that any pattern missing from the list can be worth.
    """

    def __init__(
        self, db: Database, found: Found, stats: Stats, tie: int | None, bound: int | None, max_gap: int | None
    ) -> None:
        self.db, self.stats, self.max_gap = db, stats, max_gap
        self._steps = found.steps
        self.records = _in_order(found)
        self._marks = {"threshold": self.records["utility"][-1] if len(self) else None, "tie": tie, "bound": bound}
        self.threshold, self.tie, self.bound = (
            None if units is None else to_number(units, db.decimals) for units in self._marks.values()
        )
        self.complete = bound is None

    def __len__(self) -> int:
        return len(self.records)

    @overload
    def __getitem__(self, index: int) -> Pattern: ...
    @overload
    def __getitem__(self, index: slice) -> list[Pattern]: ...
    def __getitem__(self, index: int | slice) -> Pattern | list[Pattern]:
        if isinstance(index, slice):
            return [self[each] for each in range(len(self))[index]]
        steps, record = self._steps_of(index), self.records[index]
        items = tuple(self._items[steps >> 1])
        edges = [*np.flatnonzero(steps & 1).tolist(), len(steps)]
        itemsets = tuple([items[first:stop] for first, stop in pairwise(edges)])
        return Pattern(itemsets, to_number(record["utility"], self.db.decimals), int(record["support"]))

    def __iter__(self) -> Iterator[Pattern]:
        return map(self.__getitem__, range(len(self)))

    @cached_property
    def _items(self) -> Array:
        return np.fromiter(self.db.items, object, len(self.db.items))

    def spelled(self, notation: Notation, limit: int | None = None) -> Iterator[str]:
        """The patterns as text, made without building them as objects."""
        tokens, known = np.empty(4 * len(self.db.items), object), np.zeros(4 * len(self.db.items), bool)
        for index in range(len(self))[:limit]:
            steps = self._steps_of(index)
            forms = 2 * steps + 1  # a step, and whether it closes its itemset
            forms[:-1] -= 1 - (steps[1:] & 1)
            for form in set(forms[~known[forms]].tolist()):
                tokens[form] = notation.token(self.db.items[form >> 2], bool(form & 2), bool(form & 1))
                known[form] = True
            yield "".join(tokens[forms].tolist()).removesuffix(notation.between_itemsets)

    def _steps_of(self, index: int) -> Array:
        record = self.records[index]
        return self._steps[record["first"] : record["first"] + record["length"]]

    def exact(self, mark: str) -> str | None:
        """`threshold`, `tie` or `bound` with every digit."""
        units = self._marks[mark]
        return None if units is None else to_text(units, self.db.decimals)

    @property
    def notes(self) -> list[str]:
        """What a reader must know about this list."""
        notes = []
        if not self.complete:
            notes.append(f"PARTIAL: stopped early; a missing pattern can be worth up to {self.exact('bound')}.")
        if self.tie is not None:
            notes.append(
                f"Fewer than k patterns: a tie at utility {self.exact('tie')} was dropped. "
                'Use --ties keep (ties="keep") to list it.'
            )
        return notes

    def to_frame(self) -> "pd.DataFrame":
        from .writers.formats import to_frame

        return to_frame(self)

    def write(self, path: str | PathLike[str], format: str | None = None) -> None:
        """Save as "table", "csv", "json" or "spmf"; by default as the file's ending says."""
        from .writers.formats import write

        write(self, path, format)

    def matches(self, pattern: Any) -> "pd.DataFrame":
        """`tus.matches` under this result's `max_gap`."""
        from .explain import matches

        return matches(self.db, pattern, max_gap=self.max_gap)

    def plot(self, path: str | PathLike[str] | None = None, top: int = 20) -> "Figure":
        """Draw the best patterns as bars, and save the figure if given a path."""
        from .writers.plot import plot

        return plot(self, path, top)

    def __repr__(self) -> str:
        from .writers.display import as_table

        return as_table(self, shutil.get_terminal_size().columns, _ROWS_SHOWN).rstrip()

    def _repr_html_(self) -> str:
        from .writers.display import as_html

        return as_html(self, rows=_ROWS_SHOWN)


def _in_order(found: Found) -> Array:
    patterns = found.patterns
    spelled = found.steps.astype(">u4").tobytes()  # big-endian, so that bytes compare as the steps do
    columns = (patterns[name].tolist() for name in ("utility", "length", "first"))
    keys = [(-utility, size, spelled[4 * at : 4 * (at + size)]) for utility, size, at in zip(*columns, strict=True)]
    return patterns.take(np.array(sorted(range(len(keys)), key=keys.__getitem__), np.intp))
