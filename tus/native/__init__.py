"""Runs kernels as machine code.

Numba compiles a kernel once. Later processes load the cached object code without importing Numba,
which takes longer than most searches.

A kernel takes integers, flat arrays and named tuples of those, and returns an integer. It may index
an array and take its `len`. It cannot slice, allocate or raise.
"""

import ctypes
import os
import threading
from collections.abc import Callable, Hashable
from functools import partial
from typing import Any, TypeVar

import numpy as np

from .cache import load_or_compile

Array = np.ndarray[Any, Any]
Record = Any  # one element of an array of records
Function = TypeVar("Function", bound=Callable[..., Any])

_kernels: list[Callable[..., Any]] = []
_loaded: dict[Hashable, Callable[[Any], int]] = {}
_loading = threading.Lock()


def kernel(function: Function) -> Function:
    """Mark a function as one that compiled code may call."""
    _kernels.append(function)
    return function


def prefetch(array: Array, index: int) -> None:
    """Start loading an element into the processor's cache. Any index is safe."""


def record(**fields: type) -> np.dtype[Any]:
    """The type of an array whose elements have named fields."""
    return np.dtype((np.record, np.dtype(list(fields.items()), align=True)))


def bind(entry: Callable[..., int], *arguments: Any) -> Callable[[], int]:
    """Prepare a call of a kernel, which can be made many times and releases the GIL."""
    if "1" in (os.environ.get("NUMBA_BOUNDSCHECK"), os.environ.get("NUMBA_DISABLE_JIT")):
        from .compiler import checked

        return partial(checked(entry, _kernels), *arguments)
    words: list[int] = []
    layout = _pack(arguments, words)
    with _loading:
        if (entry, layout) not in _loaded:
            _loaded[entry, layout] = load_or_compile(entry, layout, _kernels)
    packed = (ctypes.c_int64 * len(words))(*words)
    packed.owners = arguments  # type: ignore[attr-defined]  # the arrays must outlive their addresses
    return partial(_loaded[entry, layout], packed)


def _pack(value: Any, words: list[int]) -> Hashable:
    """Append the value's 64-bit words, and return its type."""
    if isinstance(value, np.ndarray):
        assert value.ndim == 1 and value.flags.c_contiguous
        words += (value.ctypes.data, len(value))
        return value.dtype
    if isinstance(value, tuple):
        return type(value), tuple([_pack(member, words) for member in value])
    words.append(int(value))
    return int
