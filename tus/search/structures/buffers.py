"""The buffers of a named tuple, which it declares as the defaults of its fields."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy import int64

from ...model.extensions import extension_count
from ...native import Array, Features, kernel
from ..tuning import FIRST_BUFFER_SIZE


class Sizes(NamedTuple):
    items: int
    longest: int  # the entries of the longest sequence, which no pattern outgrows


@dataclass(frozen=True)
class _Buffer:
    element: Any
    size: str | int


def fixed(element: Any, size: int = 1) -> Any:
    return _Buffer(element, size)


def per_item(element: Any) -> Any:
    return _Buffer(element, "item")


def per_extension(element: Any) -> Any:
    return _Buffer(element, "extension")


def per_position(element: Any) -> Any:
    """One for each position in a pattern or a sequence, or for each depth of the walk."""
    return _Buffer(element, "position")


def growing(element: Any) -> Any:
    """It grows whenever `state.has_room` finds it too small. Unlike the others, it does not start as zeros."""
    return _Buffer(element, "growing")


def allocate(value: Any, sizes: Sizes) -> Any:
    """A copy of a named tuple, with an array for each buffer that it and its members declare."""
    lengths = {
        "item": sizes.items + 1,
        "extension": extension_count(sizes.items) + 1,
        "position": sizes.longest + 3,
    }

    def array_for(member: Any) -> Any:
        if not isinstance(member, _Buffer):
            return member
        if member.size == "growing":
            return np.empty(FIRST_BUFFER_SIZE, member.element)
        return np.zeros(lengths[member.size] if isinstance(member.size, str) else member.size, member.element)

    return _map(value, array_for)


def enlarge(value: Any, address: int, length: int) -> Any:
    """A copy of a named tuple, in which the array at this address is longer."""

    def longer(old: Any) -> Any:
        if not isinstance(old, np.ndarray) or old.ctypes.data != address:
            return old
        new: Array = np.empty(length, old.dtype)
        new[: len(old)].view(np.uint8)[:] = old.view(np.uint8)  # far quicker than field by field
        return new

    return _map(value, longer)


def _map(value: Any, change: Any) -> Any:
    if not isinstance(value, tuple):
        return change(value)
    members = [_map(member, change) for member in value]
    return type(value)(members) if type(value) in (tuple, Features) else type(value)(*members)


class Stamps(NamedTuple):
    """Marks on items that never need clearing, since each use takes new numbers."""

    of_item: Array = per_item(int64)
    last: Array = fixed(int64)


@kernel
def new_stamps(stamps: Stamps, count: int) -> int:
    """The first of `count` numbers that no item has."""
    stamps.last[0] += count
    return stamps.last[0] - count + 1
