"""How Python and compiled kernels pass values, all as 64-bit words.

An array is its address and its length. A named tuple is the address of its members' words, laid end to end.
`Features` are an array with a row for each method that answers a hook.
"""

import zlib
from collections.abc import Hashable
from typing import Any, NamedTuple

import numpy as np

from .features import HOOKS, Features, hooks_of
from .language import Kernel, struct

Layout = Any  # int, an array's dtype, a `Reference`, or a named tuple's class with its members' layouts

HOOK_ROW = struct(
    hook=np.int64,  # its `hook_number`
    code=np.int64,  # the method's address
    feature=np.int64,  # the address of the feature's words
)
# A kernel returns one of Numba's statuses, and writes its value or its error through its first two arguments.
SUCCEEDED = (0, -2)


class Reference(NamedTuple):
    """To one struct."""

    dtype: np.dtype[Any]


class Signature(NamedTuple):
    entry: Kernel
    parameters: tuple[Layout, ...]


def hook_number(name: str) -> int:
    return zlib.crc32(name.encode())


class Packer:
    """Turns values into words, and keeps alive whatever those point to."""

    def __init__(self) -> None:
        self._tuples: dict[int, tuple[Any, np.ndarray, Layout]] = {}
        self._tables: list[np.ndarray] = []
        self._unowned: list[tuple[np.ndarray, str, Any, Layout]] = []
        self.hook_rows: list[tuple[np.ndarray, Signature]] = []  # each awaits the address of its code

    def argument(self, value: Any, words: list[int]) -> Layout:
        """Append the value's words, and return its layout."""
        if not isinstance(value, tuple):
            return self._member(value, words)
        if id(value) not in self._tuples:
            members: list[int] = []
            layout = self._member(value, members)
            self._tuples[id(value)] = value, np.array(members, np.int64), layout
        _, block, layout = self._tuples[id(value)]
        words.append(block.ctypes.data)
        return layout

    def _member(self, value: Any, words: list[int]) -> Hashable:
        if isinstance(value, np.ndarray):
            assert value.ndim == 1 and value.flags.c_contiguous
            words += (value.ctypes.data, len(value))
            return value.dtype
        if isinstance(value, Features):
            return self._member(self._table(value), words)
        if not isinstance(value, tuple):
            words.append(int(value))
            return int
        layout = type(value), tuple([self._member(member, words) for member in value])
        if isinstance(getattr(value, "features", None), Features):
            for row, name, feature, feature_layout in self._unowned:
                others = [kind if kind is int else Reference(kind) for kind in HOOKS[name].parameters]
                self.hook_rows.append((row, Signature(getattr(type(feature), name), (feature_layout, layout, *others))))
            self._unowned = []
        return layout

    def _table(self, features: Features) -> np.ndarray:
        methods = [(name, feature) for feature in features for name in hooks_of(feature)]
        self._tables.append(table := np.empty(len(methods), HOOK_ROW))
        for place, (name, feature) in enumerate(methods):
            address: list[int] = []
            layout = self.argument(feature, address)
            table[place] = hook_number(name), 0, address[0]
            self._unowned.append((table[place : place + 1], name, feature, layout))
        return table
