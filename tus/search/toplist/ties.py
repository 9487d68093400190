"""Under `ties="first"`, a pattern that ties with the k-th so far, and comes after it, cannot enter the list."""

from typing import NamedTuple

import numpy as np

from ...model.extensions import PatternArray
from ...native import Array


class KthPattern(NamedTuple):
    """They compare as their patterns are listed, so the lesser is the stricter."""

    minus_score: int
    length: int
    spelling: bytes


def array_of(patterns: Array, extensions: Array) -> PatternArray:
    return PatternArray(extensions, patterns["first"], patterns["length"])


def keep_first(patterns: Array, extensions: Array, count: int) -> tuple[Array, KthPattern]:
    """The first `count` of these patterns, in the order given, and the last of them."""
    kept, undecided, bounds = np.zeros(len(patterns), bool), np.arange(len(patterns)), []
    for column in (-patterns["score"], patterns["length"]):  # spelling is dear, so settle what can be without it
        values = column[undecided]
        bounds.append(last := int(np.partition(values, count - 1)[count - 1]))
        kept[undecided[values < last]] = True
        count -= int(np.count_nonzero(values < last))
        undecided = undecided[values == last]
    spellings = array_of(patterns.take(undecided), extensions).spellings()
    first = sorted(range(len(spellings)), key=spellings.__getitem__)[:count]
    kept[undecided[first]] = True
    return patterns.compress(kept), KthPattern(bounds[0], bounds[1], spellings[first[-1]])
