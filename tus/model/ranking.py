"""Mined patterns in the order in which they are listed, with what is known of the list."""

from abc import abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Any, NamedTuple, overload

import numpy as np

from ..native import Array, record
from .amounts import to_number
from .database import QDatabase
from .durations import kind_of_times
from .findings import Profile, Summary
from .measure import Measure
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


# `score` is what the list is ranked by, and `first` is where the pattern starts among the steps.
RECORD = record(score=np.int64, utility=np.int64, support=np.int64, length=np.int64, first=np.int64)


class Listed(NamedTuple):
    """`tie` and `bound` are scores."""

    records: Array
    steps: Array
    stats: Stats
    tie: int | None = None
    bound: int | None = None
    exact_up_to: int | None = None
    interrupted: bool = False  # by Ctrl-C, even if that came too late to cut the search short

    def steps_at(self, index: int) -> Array:
        first = self.records["first"][index]
        return self.steps[first : first + self.records["length"][index]]


def make_records(*columns: Any) -> Array:
    records = np.empty(len(columns[0]), RECORD)
    for name, column in zip(RECORD.names or (), columns, strict=True):
        records[name] = column
    return records


def listed_of(rows: list[tuple[Array, int, int, int]], stats: Stats) -> Listed:
    """From each pattern's steps, score, utility and support."""
    steps, *figures = zip(*rows, strict=True) if rows else [()] * 4
    lengths = np.array(list(map(len, steps)), int)
    records = make_records(*figures, lengths, np.cumsum(lengths) - lengths)
    return Listed(records, np.concatenate([np.empty(0, np.int32), *steps]).astype(np.int32), stats)


class Ranking(Sequence[Pattern]):
    def __init__(
        self,
        db: QDatabase,
        listed: Listed,
        measure: Measure,
        settings: dict[str, Any],
        stored_facts: dict[str, Any] | None = None,
    ) -> None:
        """With `stored_facts`, the list comes from a file, and `db` has the items alone."""
        self.db, self.measure, self.settings = db, measure, settings
        self.records, self.stats, self.steps_at = listed.records, listed.stats, listed.steps_at
        self.has_data, self._stored_facts = stored_facts is None, stored_facts
        threshold = self.records["score"].min() if len(self) else None
        self._marks = {"threshold": threshold, "tie": listed.tie, "bound": listed.bound}
        self.threshold, self.tie, self.bound = (
            None if score is None else measure.number(score) for score in self._marks.values()
        )
        self.complete, self.exact_up_to = listed.bound is None, listed.exact_up_to

    @abstractmethod
    def summary(self, top: int | None = None) -> Summary: ...

    @abstractmethod
    def profiles(self, top: int) -> Iterator[Profile]: ...

    @cached_property
    def data_facts(self) -> dict[str, Any]:
        return facts_of(self.db) if self._stored_facts is None else self._stored_facts

    def __len__(self) -> int:
        return len(self.records)

    @overload
    def __getitem__(self, index: int) -> Pattern: ...
    @overload
    def __getitem__(self, index: slice) -> list[Pattern]: ...
    def __getitem__(self, index: int | slice) -> Pattern | list[Pattern]:
        if isinstance(index, slice):
            return [self[each] for each in range(len(self))[index]]
        score, utility, support, _, _ = self.records[index].item()
        figures = {
            name: self.measure.number(extra) for name, extra in self.measure.extra_scores(utility, score).items()
        }
        return Pattern(self.itemsets_at(index), to_number(utility, self.db.decimals), support, **figures)

    def __iter__(self) -> Iterator[Pattern]:
        return map(self.__getitem__, range(len(self)))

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
        return None if units is None else self.measure.text(units)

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
                f"Fewer than k patterns: a tie at {self.measure.name} {self.exact('tie')} was dropped. "
                'Use --ties keep (ties="keep") to list it.'
            )
        return notes


def facts_of(db: QDatabase) -> dict[str, Any]:
    """What a stored result says of its data."""
    facts = {"sha256": db.checksum, "sequences": len(db), "events": len(db.entries), "items": len(db.items)}
    facts |= {"decimals": db.decimals, "times": kind_of_times(db)}
    if db.times is not None and db.times.dtype.kind == "M" and len(db.times):
        facts |= {"first": str(db.times.min().date()), "last": str(db.times.max().date())}
    return facts


def _proved_lengths(exact_up_to: int | None) -> str:
    if not exact_up_to:
        return "Patterns of any length may be missing."
    return f"No pattern of up to {counted(exact_up_to, 'item')} is missing."


def in_order(records: Array, steps: Array) -> Array:
    spelled = steps.astype(">u4").tobytes()  # big-endian, so that bytes compare as the steps do
    columns = (records[name].tolist() for name in ("score", "length", "first"))
    keys = [(-score, size, spelled[4 * at : 4 * (at + size)]) for score, size, at in zip(*columns, strict=True)]
    return records.take(np.array(sorted(range(len(keys)), key=keys.__getitem__), np.intp))
