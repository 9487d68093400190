"""Mined patterns in the order in which they are listed, with what is known of the list."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import overload

import numpy as np

from ..native import Array
from .amounts import to_number, to_text
from .database import QDatabase
from .pattern import Itemsets, Pattern
from .steps import item_of, opens_itemset
from .wording import counted


@dataclass(frozen=True)
class Stats:
    """What a run cost.

    Attributes:
        seconds: The time to index the database and search it.
        nodes: The patterns whose children were looked for.
        records: The entries and markers scanned.
        threads: The threads that searched.
        threshold_rise: (seconds, threshold) for each time that the threshold rose.
        candidates: The patterns whose utility the walk computed.
    """

    seconds: float
    nodes: int
    records: int
    threads: int
    threshold_rise: tuple[tuple[float, int | float], ...]
    candidates: int


class Ranking(Sequence[Pattern]):
    """`records` has the fields utility, support, length and first, where a pattern starts in `steps`.

    They may come in any order. `tie` and `bound` are in units, like the utilities.
    """

    def __init__(
        self,
        db: QDatabase,
        records: Array,
        steps: Array,
        stats: Stats,
        tie: int | None,
        bound: int | None,
        exact_up_to: int | None,
    ) -> None:
        self.db, self.stats = db, stats
        self.records, self._steps = _in_order(records, steps), steps
        self._marks = {"threshold": self.records["utility"][-1] if len(self) else None, "tie": tie, "bound": bound}
        self.threshold, self.tie, self.bound = (
            None if units is None else to_number(units, db.decimals) for units in self._marks.values()
        )
        self.complete, self.exact_up_to = bound is None, exact_up_to

    def __len__(self) -> int:
        return len(self.records)

    @overload
    def __getitem__(self, index: int) -> Pattern: ...
    @overload
    def __getitem__(self, index: slice) -> list[Pattern]: ...
    def __getitem__(self, index: int | slice) -> Pattern | list[Pattern]:
        if isinstance(index, slice):
            return [self[each] for each in range(len(self))[index]]
        record = self.records[index]
        return Pattern(self.itemsets_at(index), to_number(record["utility"], self.db.decimals), int(record["support"]))

    def __iter__(self) -> Iterator[Pattern]:
        return map(self.__getitem__, range(len(self)))

    def steps_at(self, index: int) -> Array:
        first = self.records["first"][index]
        return self._steps[first : first + self.records["length"][index]]

    def itemsets_at(self, index: int) -> Itemsets:
        steps = self.steps_at(index)
        codes, firsts = item_of(steps), opens_itemset(steps).nonzero()[0]
        if len(firsts) == len(steps):  # as in click streams, which give the longest patterns
            return tuple(self._lone_items[codes].tolist())
        items = tuple(self._items[codes].tolist())
        return tuple([items[first:stop] for first, stop in pairwise([*firsts.tolist(), len(steps)])])

    @cached_property
    def _items(self) -> Array:
        return np.fromiter(self.db.items, object, len(self.db.items))

    @cached_property
    def _lone_items(self) -> Array:
        """For each item, the itemset that holds it alone."""
        return np.fromiter(zip(self.db.items), object, len(self.db.items))

    def exact(self, mark: str) -> str | None:
        """A figure of the list as text with every digit, where a float would round. None if there is none.

        Args:
            mark: "threshold", "tie" or "bound".

        Example:
            >>> import tus
            >>> from decimal import Decimal
            >>> db = tus.Database.from_sequences([[{"a": Decimal("1234567890123456.78")}]])
            >>> tus.mine(db, k=1).exact("threshold")
            '1234567890123456.78'
        """
        units = self._marks[mark]
        return None if units is None else to_text(units, self.db.decimals)

    @property
    def notes(self) -> list[str]:
        """What a reader must know about this list: that it is partial, or that a tie was dropped.

        Example:
            >>> import tus
            >>> tus.mine(tus.Database.from_sequences([["a"], ["b"]]), k=1, ties="drop").notes
            ['Fewer than k patterns: a tie at utility 1 was dropped. Use --ties keep (ties="keep") to list it.']
        """
        notes = []
        if not self.complete:
            notes.append(
                f"PARTIAL: stopped early; a missing pattern can be worth up to {self.exact('bound')}. "
                + _proved_lengths(self.exact_up_to)
            )
        if self.tie is not None:
            notes.append(
                f"Fewer than k patterns: a tie at utility {self.exact('tie')} was dropped. "
                'Use --ties keep (ties="keep") to list it.'
            )
        return notes


def _proved_lengths(exact_up_to: int | None) -> str:
    if not exact_up_to:
        return "Patterns of any length may be missing."
    return f"No pattern of up to {counted(exact_up_to, 'item')} is missing."


def _in_order(records: Array, steps: Array) -> Array:
    spelled = steps.astype(">u4").tobytes()  # big-endian, so that bytes compare as the steps do
    columns = (records[name].tolist() for name in ("utility", "length", "first"))
    keys = [(-utility, size, spelled[4 * at : 4 * (at + size)]) for utility, size, at in zip(*columns, strict=True)]
    return records.take(np.array(sorted(range(len(keys)), key=keys.__getitem__), np.intp))
