"""The data model: sequences of itemsets, in which each item has a utility."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np

from ..native import Array, struct
from .amounts import Amounts, check_total, to_number
from .errors import InputError, nearest
from .extensions import NO_ITEM, runs_from
from .items import normalised_names
from .limits import MAX_EVENTS
from .origin import Origin
from .row_counts import RowCounts

# One event: an item in an itemset.
ENTRY = struct(
    item=np.int32,  # its code
    itemset=np.int32,  # counted through the whole database
    utility=np.int64,  # in units of the finest decimal place
)
_UNTOUCHED, _UNKNOWN = RowCounts(), Origin()


class Totals(NamedTuple):
    """Of a database. Utilities are in units."""

    sequences: int = 0
    itemsets: int = 0
    events: int = 0
    gains: int = 0  # the sum of the positive utilities
    losses: int = 0  # and of the negative ones
    zeros: int = 0  # the events that are worth 0
    negatives: int = 0
    longest: int = 0  # the most events in a sequence

    @property
    def utility(self) -> int:
        return self.gains + self.losses


@dataclass(frozen=True, eq=False, repr=False)
class QDatabase:
    """The paper's q-sequence database. `tus.Database` adds the ways in and out."""

    entries: Array  # by itemset, then by item code
    itemset_start: Array  # by itemset: its first entry
    sequence_start: Array  # by sequence: its first itemset
    decimals: int  # of the utilities
    items: Sequence[Hashable]  # the user's item for each code
    item_ids: Sequence[int] | None = None  # their numbers in SPMF files, where those are not the items
    sequence_ids: Any = None  # by default sequences count from 1, as do the itemsets of each
    times: Any = None  # one for each itemset
    row_counts: RowCounts = _UNTOUCHED
    ids_are_rows: bool = False  # `sequence_ids` number the lines of a file, and name nobody
    origin: Origin = _UNKNOWN
    read_rest: Callable[[], QDatabase] | None = None  # makes one of the rows that `where` left out
    first_rows: Array | None = None  # in a shard: where in the whole log each sequence starts

    def __len__(self) -> int:
        return len(self.sequence_start) - 1

    def __repr__(self) -> str:
        sizes = f"{len(self):,} sequences, {self.totals.events:,} events, {len(self.items):,} items"
        return f"<Database: {sizes}; {self.row_counts}>" if any(self.row_counts) else f"<Database: {sizes}>"

    @cached_property
    def totals(self) -> Totals:
        utilities = self.entries["utility"]
        losses = utilities[utilities < 0]
        return Totals(
            len(self),
            len(self.itemset_start) - 1,
            len(utilities),
            int(utilities.sum() - losses.sum()),
            int(losses.sum()),
            len(utilities) - int(np.count_nonzero(utilities)),
            len(losses),
            int(np.diff(self.itemset_start[self.sequence_start]).max(initial=0)),
        )

    def over_shards[Returned](self, work: Callable[[QDatabase], Returned]) -> Iterator[Returned]:
        """What `work` gives for each shard, in turn. A database in memory is one shard."""
        yield work(self)

    def places_of(self, sequences: Array) -> Array:
        """Numbers that put sequences of any shards in the order of the log, if sorted stably."""
        return sequences if self.first_rows is None else self.first_rows[sequences]

    def describe(self) -> dict[str, int | float]:
        """The figures that `tus stats` prints.

        Example:
            >>> import tus
            >>> figures = tus.datasets.load("paper").describe()
            >>> figures["sequences"], figures["distinct_items"], figures["total_utility"]
            (3, 6, 334)
        """
        totals = self.totals
        itemsets, events = totals.itemsets, totals.events
        return {
            "sequences": len(self),
            "itemsets": itemsets,
            "events": events,
            "distinct_items": len(self.items),
            "itemsets_per_sequence": round(itemsets / max(len(self), 1), 2),
            "items_per_itemset": round(events / max(itemsets, 1), 2),
            "items_per_sequence": round(events / max(len(self), 1), 2),
            "longest_sequence": totals.longest,
            "total_utility": to_number(totals.utility, self.decimals),
            "zero_utilities": totals.zeros,
            "negative_utilities": totals.negatives,
            **{f"rows_{fate}": count for fate, count in self.row_counts._asdict().items() if count},
        }

    def rename(self, names: Mapping[Any, Hashable]) -> Self:
        """The same data under other item names. Items that would share a name keep the old one in brackets.

        Args:
            names: The new name of each item. An item that is left out keeps its name.

        Example:
            >>> import tus
            >>> db = tus.Database.from_sequences([[{1: 5, 2: 3}, {3: 1, 4: 2}]])
            >>> db.rename({1: "tea", 2: "milk", 3: "milk"}).items
            ['tea', 'milk (2)', 'milk (3)', 4]
        """
        renamed = [names.get(item, item) for item in self.items]
        uses = Counter(renamed)
        items = [f"{new} ({old})" if uses[new] > 1 else new for old, new in zip(self.items, renamed, strict=True)]
        return replace(self, items=items, item_ids=self.spmf_ids, read_rest=None)

    @cached_property
    def spmf_ids(self) -> Sequence[Any]:
        numbers = self.items if self.item_ids is None else self.item_ids
        if all(type(number) is int and 0 <= number < 2**31 for number in numbers):  # SPMF reads 32 bits
            return numbers
        return range(1, len(self.items) + 1)

    def code_of(self, item: Hashable) -> int | None:
        """An item's code. It may be given as it prints, since a command line has only text."""
        if not isinstance(item, Hashable):
            raise InputError(f"{item!r:.60} cannot be an item")
        return self._code_of(item, *normalised_names([item]))

    def _code_of(self, item: Hashable, normal: str) -> int | None:
        code = self._codes.get(item, self._codes.get(str(item)))
        return self._codes_by_normal_name.get(normal) if code is None else code

    def codes_of(self, items: Sequence[Hashable]) -> Array:
        """With NO_ITEM for those that it lacks."""
        codes = list(map(self._codes.get, items))
        if None in codes:
            codes = list(map(self._code_of, items, normalised_names(items), strict=True))
        return np.array([NO_ITEM if code is None else code for code in codes], np.int32)

    @cached_property
    def checksum(self) -> str:
        """A SHA-256 of the items, utilities and times, with the sequences in their order but without their names.

        Example:
            >>> import tus
            >>> tus.datasets.load("paper").checksum == tus.datasets.load("paper").rename({"a": "z"}).checksum
            False
        """
        import hashlib

        digest = hashlib.sha256(repr((self.decimals, len(self), [str(item) for item in self.items])).encode())
        digest.update(self.sequence_start.astype("<i4").data)
        digest.update(self.entries.view(np.uint8).data)
        if self.times is not None and self.times.dtype.kind in "mM":
            digest.update(self.times.as_unit("us").asi8.tobytes())
        elif self.times is not None and self.times.dtype.kind in "iuf":
            digest.update(self.times.to_numpy(float).tobytes())
        return digest.hexdigest()

    def names_of(self, sequences: Array) -> Any:
        return sequences + 1 if self.sequence_ids is None else self.sequence_ids[sequences]

    @cached_property
    def copy_start(self) -> Array:
        """A weight repeats a sequence. Where each run of copies starts, and where the last one ends."""
        if self.origin.weight is None:
            return np.arange(len(self) + 1)
        return np.flatnonzero(
            np.concatenate([[True], self.sequence_ids[1:] != self.sequence_ids[:-1], [True][: len(self)]])
        )

    @property
    def distinct_names(self) -> list[Hashable]:
        """Of those runs."""
        return list(self.names_of(self.copy_start[:-1]).tolist())

    def first_itemsets(self) -> Array:
        """For each itemset, the first of its sequence."""
        return np.repeat(self.sequence_start[:-1], np.diff(self.sequence_start))

    def keeping(self, kept: Array) -> Self:
        """Only the entries marked. An emptied itemset stays, since it still counts in gaps."""
        entries = self.entries.view(np.complex128)[kept].view(ENTRY)  # NumPy copies numbers far faster than structs
        lost = starts_of(self.entries["itemset"][~kept], len(self.itemset_start) - 1)
        return replace(self, entries=entries, itemset_start=self.itemset_start - lost)

    def taking(self, sequences: Array) -> Self:
        """These sequences, in this order. -1 gives an empty one, which has the last one's name."""
        lengths = np.append(np.diff(self.sequence_start), 0)[sequences]
        itemsets = members_of(self.sequence_start, sequences[sequences >= 0])
        return replace(
            self.with_itemsets(itemsets, np.append(0, np.cumsum(lengths))),
            sequence_ids=None if self.sequence_ids is None else self.sequence_ids[sequences],
            origin=self.origin._replace(first=None, last=None),
        )

    def with_itemsets(self, itemsets: Array, sequence_start: Array) -> Self:
        """These itemsets, in this order, as sequences that start at these of them."""
        entries = self.entries.view(np.complex128)[members_of(self.itemset_start, itemsets)].view(ENTRY)
        sizes = np.diff(self.itemset_start)[itemsets]
        entries["itemset"] = np.repeat(np.arange(len(itemsets), dtype=np.int32), sizes)
        return replace(
            self,
            entries=entries,
            itemset_start=np.append(0, np.cumsum(sizes)).astype(np.int32),
            sequence_start=sequence_start.astype(np.int32),
            times=None if self.times is None else self.times[itemsets],
            read_rest=None,
        )

    def with_items(self, items: Iterable[Hashable]) -> Self:
        """With codes too for those of these that it lacks."""
        items = list(items)
        lacking = [item for item, code in zip(items, self.codes_of(items), strict=True) if code == NO_ITEM]
        return replace(self, items=[*self.items, *lacking], item_ids=None) if lacking else self

    def no_such_item(self, item: Hashable) -> str:
        return f"the database has no item {item!r}{nearest(item, self.items)}"

    @cached_property
    def _codes_by_normal_name(self) -> dict[str, int]:
        return {normal: code for code, normal in enumerate(normalised_names(self.items))}

    @cached_property
    def _codes(self) -> dict[Hashable, int]:
        as_text: dict[Hashable, int] = {str(item): code for code, item in enumerate(self.items)}
        return as_text | {item: code for code, item in enumerate(self.items)}


def empty_entries(count: int) -> Array:
    if count > MAX_EVENTS:
        raise InputError(
            f"{count:,} events are more than the limit of {MAX_EVENTS:,}: give {-(-count // 10**7)} shards or more"
        )
    return np.empty(count, ENTRY)


def empty_database(decimals: int, items: Sequence[Hashable]) -> QDatabase:
    return assemble(empty_entries(0), np.zeros(1), decimals, items)


def make_entries(itemsets: Array, codes: Array, amounts: Amounts) -> Array:
    entries = empty_entries(len(codes))
    entries["itemset"], entries["item"], entries["utility"] = itemsets, codes, amounts.units
    return entries


def assemble(entries: Array, sequence_start: Array, decimals: int, items: Sequence[Hashable]) -> QDatabase:
    """Put entries in order, adding up those that repeat an item within an itemset."""
    check_total(entries["utility"], decimals)
    keys = entries["itemset"].astype(np.int64)
    keys *= len(items)
    keys += entries["item"]
    if not (keys[1:] > keys[:-1]).all():
        keys, order = _sorted_with_order(keys)
        firsts = np.flatnonzero(np.diff(keys, prepend=-1))
        utilities = np.add.reduceat(entries["utility"][order], firsts)
        entries = entries.take(order[firsts])
        entries["utility"] = utilities
    del keys
    itemset_start = starts_of(entries["itemset"], int(sequence_start[-1]))
    return QDatabase(entries, itemset_start, sequence_start.astype(np.int32), decimals, items)


def _sorted_with_order(keys: Array) -> tuple[Array, Array]:
    """None is negative. Sorting keys with their places in their low bits is several times quicker than argsort."""
    bits = len(keys).bit_length()
    if int(keys.max(initial=0)).bit_length() + bits > 63:
        return keys[order := np.argsort(keys)], order
    packed = keys.astype(np.int64) << bits
    packed |= np.arange(len(keys))
    packed.sort()
    return packed >> bits, packed & ((1 << bits) - 1)


def starts_of(groups: Array, count: int) -> Array:
    """Where each of `count` groups starts once sorted, and where the last one ends."""
    starts = np.zeros(count + 1, np.int32)
    np.cumsum(np.bincount(groups, minlength=count), out=starts[1:])
    return starts


def members_of(starts: Array, groups: Array) -> Array:
    """The members of these groups, one group after another. `starts` is as `starts_of` gives it."""
    return runs_from(starts[groups], starts[groups + 1] - starts[groups])


def renumber(numbers: Array) -> tuple[Array, Array]:
    """The distinct numbers, none negative, in order; and each element's place among them."""
    largest = int(numbers.max(initial=0))
    if largest > 8 * len(numbers):  # too sparse for a look-up table, which is several times quicker
        rising, order = _sorted_with_order(numbers)
        is_first, places = np.diff(rising, prepend=-1) != 0, np.empty(len(numbers), np.int32)
        places[order] = np.cumsum(is_first, dtype=np.int32) - 1
        return rising[is_first], places
    used = np.zeros(largest + 1, bool)
    used[numbers] = True
    return np.flatnonzero(used), (np.cumsum(used, dtype=np.int32) - 1)[numbers]


def has_losses(entries: Array) -> bool:
    return bool(entries["utility"].min(initial=0) < 0)


def check_database(function: str, db: Any) -> None:
    if not isinstance(db, QDatabase):
        raise InputError(f"{function} needs a Database, not {type(db).__name__}: see tus.read and Database.from_frame")
