"""A pattern as a run of extensions. Each adds one item, by I-concatenation or by S-concatenation.

The accessors work on one extension, in a kernel or outside, and on whole arrays of them.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from ..native import Array, kernel

I_CONCATENATION, S_CONCATENATION = 0, 1  # the item joins the last itemset, or opens a new one
SPELLED_EXTENSION = np.dtype(">u4")  # big-endian, so that bytes compare as the extensions do
NO_ITEM = -1  # the code of an item that a database lacks


@kernel
def make_extension(item: Any, opens: Any) -> Any:
    """Extensions order as patterns are listed: by item, and then with the I-concatenation first."""
    return 2 * item + opens


@kernel
def item_of(extension: Any) -> Any:
    return extension >> 1


@kernel
def opens_itemset(extension: Any) -> Any:
    """1 for an S-concatenation, and 0 for an I-concatenation."""
    return extension & 1


@dataclass(frozen=True)
class PatternArray:
    """Many patterns, whose extensions lie in one array."""

    extensions: Array
    firsts: Array  # by pattern: its first extension
    lengths: Array

    @classmethod
    def of(cls, patterns: Sequence[Array]) -> Self:
        lengths = np.array(list(map(len, patterns)), np.int64)
        extensions = np.concatenate([np.empty(0, np.int32), *patterns]).astype(np.int32)
        return cls(extensions, np.cumsum(lengths) - lengths, lengths)

    def __len__(self) -> int:
        return len(self.firsts)

    def __getitem__(self, index: int) -> Array:
        return self.extensions[self.firsts[index] : self.firsts[index] + self.lengths[index]]

    def __iter__(self) -> Iterator[Array]:
        spans = zip(self.firsts.tolist(), self.lengths.tolist(), strict=True)
        return (self.extensions[first : first + length] for first, length in spans)

    def take(self, places: Array | slice) -> Self:
        return replace(self, firsts=self.firsts[places], lengths=self.lengths[places])

    def packed(self) -> Self:
        """With their own extensions alone, end to end."""
        firsts = np.cumsum(self.lengths) - self.lengths
        if len(self.extensions) == self.lengths.sum() and np.array_equal(firsts, self.firsts):
            return self
        return replace(self, extensions=self.extensions[runs_from(self.firsts, self.lengths)], firsts=firsts)

    def antecedents(self) -> Self:
        """Each without its last element."""
        packed = self.packed()
        opening = np.flatnonzero(opens_itemset(packed.extensions))
        lasts = opening[np.searchsorted(opening, packed.firsts + packed.lengths) - 1]
        return replace(packed, lengths=lasts - packed.firsts)

    def used_items(self) -> Array:
        """The codes of the items that they hold, in order."""
        return np.flatnonzero(np.bincount(item_of(self.packed().extensions)))

    def spellings(self) -> list[bytes]:
        """They compare as the patterns' extensions do."""
        return [extensions.astype(SPELLED_EXTENSION).tobytes() for extensions in self]

    def order_by(self, scores: Array) -> Array:
        """As a list has them: by falling score, then the shorter, then the one with earlier items."""
        order, tied, done = np.arange(len(self)), np.arange(len(self)), 0  # `tied` are places in `order`
        longest, bits = int(self.lengths.max(initial=0)), int(self.extensions.max(initial=1)).bit_length()
        falls = scores.max(initial=0) - scores
        groups = (falls if falls.max(initial=0) < 2**31 else np.unique(falls, return_inverse=True)[1]) * (longest + 1)
        groups += self.lengths
        while len(tied):  # each round sorts the ties by as many more extensions as fit into a word
            keys, places, lengths = groups, self.firsts[order[tied]] + done, self.lengths[order[tied]]
            lasts = places + (lengths - done - 1)
            for _ in range(min((63 - int(groups.max()).bit_length()) // bits, longest - done)):
                keys <<= bits
                keys |= self.extensions[np.minimum(places, lasts, out=places)]
                places += 1
                done += 1
            places = np.argsort(keys)
            order[tied], keys = order[tied][places], keys[places]
            is_new = np.concatenate([[True], keys[1:] != keys[:-1], [True]])
            is_tied = ~(is_new[:-1] & is_new[1:]) & (lengths[places] > done)
            tied, groups = tied[is_tied], np.cumsum(is_new[:-1])[is_tied]
        return order

    def recoded(self, codes: Array) -> Self:
        """With each item's code in another database, where the items of an element may sort otherwise."""
        packed = self.packed()
        items, opens = codes[item_of(packed.extensions)], opens_itemset(packed.extensions)
        items = items[np.lexsort((items, np.cumsum(opens)))]
        return replace(packed, extensions=make_extension(items, opens).astype(np.int32))


def runs_from(firsts: Array, lengths: Array) -> Array:
    """The consecutive numbers from each first one on, laid end to end."""
    return np.repeat(firsts - np.cumsum(lengths) + lengths, lengths) + np.arange(lengths.sum())


def extensions_of(elements: Iterable[Iterable[int]]) -> Array:
    """From the codes of each element's items."""
    return np.array([make_extension(code, not place) for each in elements for place, code in enumerate(each)], np.int32)


@kernel
def extension_count(items: int) -> int:
    return make_extension(items, I_CONCATENATION)


@kernel
def spell_insertion(path: Array, parent: Array, length: int, item: int, first: int, stop: int) -> bool:
    """The item joins the parent's element with the extensions `first` to `stop`, or stands alone if there are none.

    False if that element holds the item already.
    """
    place = first
    while place < stop and item_of(parent[place]) <= item:
        place += 1
    if place > first and item_of(parent[place - 1]) == item:
        return False
    for extension in range(length - 1, -1, -1):  # backwards, since the path may be the parent
        path[extension + (extension >= place)] = parent[extension]
    path[place] = make_extension(item, S_CONCATENATION if place == first else I_CONCATENATION)
    if first == place < stop:
        path[place + 1] = make_extension(item_of(path[place + 1]), I_CONCATENATION)
    return True


@kernel
def extension_after_deletion(deleted: int, following: int) -> int:
    """The following extension opens the itemset, if the deleted one did."""
    return make_extension(item_of(following), opens_itemset(following) | opens_itemset(deleted))


@kernel
def spell_deletion(path: Array, extensions: Array, first: int, length: int, deleted: int) -> None:
    """Write a pattern to the path without its extension at `deleted`. One past the end keeps all."""
    for index in range(deleted):
        path[index] = extensions[first + index]
    for index in range(deleted + 1, length):
        path[index - 1] = extensions[first + index]
    if deleted + 1 < length:
        path[deleted] = extension_after_deletion(extensions[first + deleted], path[deleted])
