"""The bar of `ties="first"`: the k-th pattern so far. A pattern that ties with it and comes after it cannot enter."""

from typing import NamedTuple

import numpy as np

from ...native import Array

SPELLED_STEP = np.dtype(">u4")  # big-endian, so that bytes compare as the steps do


class Bar(NamedTuple):
    """Bars compare as their patterns are listed, so the lesser is the stricter."""

    minus_utility: int
    length: int
    spelling: bytes


def spellings_of(patterns: Array, steps: Array) -> list[bytes]:
    spans = zip(patterns["first"].tolist(), patterns["length"].tolist(), strict=True)
    return [steps[first : first + length].astype(SPELLED_STEP).tobytes() for first, length in spans]


def keep_first(patterns: Array, steps: Array, count: int) -> tuple[Array, Bar]:
    """The first `count` of these patterns, in the order given, and the bar that the last of them sets."""
    kept, undecided, bounds = np.zeros(len(patterns), bool), np.arange(len(patterns)), []
    for column in (-patterns["utility"], patterns["length"]):  # spelling is dear, so settle what can be without it
        values = column[undecided]
        bounds.append(last := int(np.partition(values, count - 1)[count - 1]))
        kept[undecided[values < last]] = True
        count -= int(np.count_nonzero(values < last))
        undecided = undecided[values == last]
    spellings = spellings_of(patterns.take(undecided), steps)
    first = sorted(range(len(spellings)), key=spellings.__getitem__)[:count]
    kept[undecided[first]] = True
    return patterns.compress(kept), Bar(bounds[0], bounds[1], spellings[first[-1]])
