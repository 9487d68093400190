"""What kernels are written with.

A kernel takes integers, flat arrays, the structs in those, and named tuples of integers and arrays. It may index an
array, from 0, and take its `len`. It cannot slice, allocate or raise.
"""

import ctypes
from collections.abc import Callable
from typing import Any

import numpy as np

Array = np.ndarray[Any, Any]
Struct = Any  # one element of an array whose elements have named fields
Kernel = Callable[..., Any]
Call = tuple[Kernel, tuple[Any, ...]]  # a kernel and its leading arguments; the rest are integers

KERNELS: set[Kernel] = set()
ENTRY_POINTS: set[Kernel] = set()


class KernelError(Exception):
    """A mistake in a kernel, or in a feature's methods."""


def kernel[Function: Kernel](function: Function) -> Function:
    """Mark a function as one that compiled code may call. As a method of a feature, it answers a hook."""
    KERNELS.add(function)
    return function


def entry_point[Function: Kernel](method: Function) -> Function:
    """Mark a method of a feature as a kernel that Python calls, and that answers no hook."""
    ENTRY_POINTS.add(method)
    return method


def struct(**fields: type) -> np.dtype[Any]:
    """The type of an array whose elements have named fields."""
    return np.dtype((np.record, np.dtype(list(fields.items()), align=True)))


def prefetch(array: Array, index: int) -> None:
    """Start loading an element into the processor's cache. Any index is safe."""


def address_of(array: Any) -> int:
    """Tells one array from another."""
    return array.ctypes.data if isinstance(array, np.ndarray) else ctypes.addressof(array)


def integers_left(call: Call) -> int:
    return call[0].__code__.co_argcount - len(call[1])
