"""Marks on items that never need clearing, since each use takes new numbers."""

from typing import NamedTuple

from numpy import int64

from ...native import Array, kernel
from .buffers import fixed, per_item


class Stamps(NamedTuple):
    of_item: Array = per_item(int64)
    last: Array = fixed(int64)


@kernel
def new_stamps(stamps: Stamps, count: int) -> int:
    """The first of `count` numbers that no item has."""
    stamps.last[0] += count
    return stamps.last[0] - count + 1
