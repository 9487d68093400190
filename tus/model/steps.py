"""A pattern as a run of steps. Each adds one item, by I-concatenation or by S-concatenation.

The accessors work on one step, in a kernel or outside, and on whole arrays of them.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from ..native import Array, kernel

I_CONCATENATION, S_CONCATENATION = 0, 1  # the item joins the last itemset, or opens a new one
SPELLED_STEP = np.dtype(">u4")  # big-endian, so that bytes compare as the steps do
NO_ITEM = -1  # the code of an item that a database lacks


@kernel
def make_step(item: Any, opens: Any) -> Any:
    """Steps order as patterns are listed: by item, and then with the I-concatenation first."""
    return 2 * item + opens


@kernel
def item_of(step: Any) -> Any:
    return step >> 1


@kernel
def opens_itemset(step: Any) -> Any:
    """1 for an S-concatenation, and 0 for an I-concatenation."""
    return step & 1


@dataclass(frozen=True)
class PatternArray:
    """Many patterns, whose steps lie in one array."""

    steps: Array
    firsts: Array  # by pattern: its first step
    lengths: Array

    @classmethod
    def of(cls, patterns: Sequence[Array]) -> Self:
        lengths = np.array(list(map(len, patterns)), np.int64)
        steps = np.concatenate([np.empty(0, np.int32), *patterns]).astype(np.int32)
        return cls(steps, np.cumsum(lengths) - lengths, lengths)

    def __len__(self) -> int:
        return len(self.firsts)

    def __getitem__(self, index: int) -> Array:
        return self.steps[self.firsts[index] : self.firsts[index] + self.lengths[index]]

    def __iter__(self) -> Iterator[Array]:
        spans = zip(self.firsts.tolist(), self.lengths.tolist(), strict=True)
        return (self.steps[first : first + length] for first, length in spans)

    def take(self, places: Array | slice) -> Self:
        return replace(self, firsts=self.firsts[places], lengths=self.lengths[places])

    def used_items(self) -> Array:
        """The codes of the items that they hold, in order."""
        return np.unique(item_of(self.steps[runs_from(self.firsts, self.lengths)]))

    def spellings(self) -> list[bytes]:
        """They compare as the patterns' steps do."""
        return [steps.astype(SPELLED_STEP).tobytes() for steps in self]

    def order_by(self, scores: Array) -> Array:
        """As a list has them: by falling score, then the shorter, then the one with earlier items."""
        keys = list(zip((-scores).tolist(), self.lengths.tolist(), self.spellings(), strict=True))
        return np.array(sorted(range(len(keys)), key=keys.__getitem__), np.intp)

    def recoded(self, codes: Array) -> Self:
        """With each item's code in another database, where the items of an element may sort otherwise."""
        firsts = np.cumsum(self.lengths) - self.lengths
        steps = self.steps[runs_from(self.firsts, self.lengths)]
        items, opens = codes[item_of(steps)], opens_itemset(steps)
        items = items[np.lexsort((items, np.cumsum(opens)))]
        return replace(self, steps=make_step(items, opens).astype(np.int32), firsts=firsts)


def runs_from(firsts: Array, lengths: Array) -> Array:
    """The consecutive numbers from each first one on, laid end to end."""
    return np.repeat(firsts - np.cumsum(lengths) + lengths, lengths) + np.arange(lengths.sum())


def steps_of(elements: Iterable[Iterable[int]]) -> Array:
    """From the codes of each element's items."""
    return np.array([make_step(code, not place) for each in elements for place, code in enumerate(each)], np.int32)


@kernel
def step_count(items: int) -> int:
    return make_step(items, I_CONCATENATION)


@kernel
def spell_insertion(path: Array, parent: Array, length: int, item: int, first: int, stop: int) -> bool:
    """The item joins the parent's element with the steps `first` to `stop`, or stands alone if there are none.

    False if that element holds the item already.
    """
    place = first
    while place < stop and item_of(parent[place]) <= item:
        place += 1
    if place > first and item_of(parent[place - 1]) == item:
        return False
    for step in range(length - 1, -1, -1):  # backwards, since the path may be the parent
        path[step + (step >= place)] = parent[step]
    path[place] = make_step(item, S_CONCATENATION if place == first else I_CONCATENATION)
    if first == place < stop:
        path[place + 1] = make_step(item_of(path[place + 1]), I_CONCATENATION)
    return True


@kernel
def step_after_deletion(deleted: int, following: int) -> int:
    """The following step opens the itemset, if the deleted one did."""
    return make_step(item_of(following), opens_itemset(following) | opens_itemset(deleted))


@kernel
def spell_deletion(path: Array, steps: Array, first: int, length: int, deleted: int) -> None:
    """Write a pattern to the path without its step at `deleted`. One past the end keeps all."""
    for index in range(deleted):
        path[index] = steps[first + index]
    for index in range(deleted + 1, length):
        path[index - 1] = steps[first + index]
    if deleted + 1 < length:
        path[deleted] = step_after_deletion(steps[first + deleted], path[deleted])
