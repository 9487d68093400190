"""The names of items and sequences: when two are one, how they sort, and which are numbers."""

import re
import unicodedata
from collections.abc import Hashable, Iterable, Sequence
from numbers import Real
from typing import Any

import numpy as np

from ..native import Array

SPACES = "[\u00a0\u202f]"
WHOLE_FLOAT = r"^(-?\d+)\.0$"


def look_of(name: Hashable) -> str:
    """Equal for 7, 7.0 and "7", and for text that differs only in padding, kind of space or kind of accent.

    `readers.values.text.looks_of` does the same for a whole column.
    """
    text = re.sub(SPACES, " ", unicodedata.normalize("NFC", str(name).strip()))
    return re.sub(WHOLE_FLOAT, r"\1", text)


_PLAIN_INTEGER = re.compile(r"0|-?[1-9][0-9]{0,14}")


def from_text(names: Sequence[str]) -> Sequence[Hashable]:
    """Integers if every name would print the same as one. So `7` is a number, unless `007` is beside it."""
    return [int(name) for name in names] if all(map(_PLAIN_INTEGER.fullmatch, names)) else names


def order_items(items: Sequence[Hashable]) -> tuple[list[Hashable], Array]:
    """Sort distinct items, numbers first, and give each one's new code."""
    keys: Sequence[Any] = items
    if set(map(type, items)) not in ({int}, {str}):
        keys = [(0, item, "") if isinstance(item, Real) else (1, str(item), type(item).__name__) for item in items]
    order = sorted(range(len(items)), key=keys.__getitem__)
    return [items[index] for index in order], np.argsort(order).astype(np.int32)


def each_item(items: Any) -> Iterable[Hashable]:
    """One item may stand for a list of it."""
    if items is None:
        return ()
    return items if isinstance(items, Iterable) and not isinstance(items, str) else [items]
