"""The names of items and sequences: when two are one, how they sort, and which are numbers."""

import re
import unicodedata
from collections.abc import Hashable, Iterable, Sequence
from numbers import Real
from typing import Any

import numpy as np

from ..native import Array
from .agreement import ALONE, Agreement

SPACES = "[\u00a0\u202f]"
_WHOLE_OR_BLANK = re.compile(r"(?:-?\d+(?:\.0)?)?")


def normalised_names(names: Iterable[Hashable], agreed: Agreement = ALONE) -> list[str]:
    """Equal for 7, 7.0 and "7", and for text that differs only in padding, kind of space or kind of accent.

    The text "7.0" is 7 only among whole numbers, where a gap has made floats of them. Beside "V58.61" it is a code.
    """
    texts = [(str(name).removesuffix(".0") if isinstance(name, float) else str(name)).strip() for name in names]
    texts = [text if text.isascii() else re.sub(SPACES, " ", unicodedata.normalize("NFC", text)) for text in texts]
    are_whole = agreed.everywhere("whole", all(map(_WHOLE_OR_BLANK.fullmatch, texts)))
    return [text.removesuffix(".0") for text in texts] if are_whole else texts


def places_among(known: Sequence[Hashable], names: Sequence[Hashable]) -> Array:
    """The place of each name, or else of one that looks the same, or -1."""
    exact = {name: place for place, name in enumerate(known)}
    places = np.array([exact.get(name, -1) for name in names], np.int64)
    if (places < 0).any() and {*map(type, known), *map(type, names)} != {int}:
        alike = {normal: place for place, normal in enumerate(normalised_names(known))}
        places = np.where(places < 0, [alike.get(normal, -1) for normal in normalised_names(names)], places)
    return places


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


def each_item(items: Any) -> Iterable[Any]:
    """One item may stand for a list of it."""
    if items is None:
        return ()
    return items if isinstance(items, Iterable) and not isinstance(items, str) else [items]
