"""What kernels are written with.

A kernel takes integers, flat arrays, their records, and named tuples of those. It may index an array, from 0,
and take its `len`. It cannot slice, allocate or raise.
"""

import ctypes
from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar

import numpy as np

Array = np.ndarray[Any, Any]
Record = Any  # one element of an array of records
Kernel = Callable[..., Any]
Call = tuple[Kernel, tuple[Any, ...]]  # a kernel and its leading arguments; the rest are integers
Function = TypeVar("Function", bound=Kernel)

KERNELS: set[Kernel] = set()
HOOKS: dict[str, Kernel] = {}


class KernelError(Exception):
    """A mistake in a kernel."""


class Features(tuple[Any, ...]):
    """Named tuples whose methods answer hooks. Each is compiled by itself, so any mix costs no more compiling."""


def kernel(function: Function) -> Function:
    """Mark a function as one that compiled code may call."""
    KERNELS.add(function)
    return function


def is_kernel(value: Any) -> bool:
    return callable(value) and value in KERNELS


def hook(*parameters: Any) -> Callable[[Function], Function]:
    """Declare a function that calls the method of its name on each of its first argument's `features`.

    It returns the first answer that is not zero or None, and asks no further.
    `parameters` gives the type of each later argument: `int`, or a record's.
    """

    def declare(function: Function) -> Any:
        @wraps(function)
        def ask(owner: Any, *arguments: Any) -> int:
            for feature in owner.features:
                method = getattr(feature, function.__name__, None)
                if method and (answer := method(owner, *arguments)):
                    return int(answer)
            return 0

        ask.parameters = parameters  # type: ignore[attr-defined]
        HOOKS[function.__name__] = ask
        return ask

    return declare


def record(**fields: type) -> np.dtype[Any]:
    """The type of an array whose elements have named fields."""
    return np.dtype((np.record, np.dtype(list(fields.items()), align=True)))


def prefetch(array: Array, index: int) -> None:
    """Start loading an element into the processor's cache. Any index is safe."""


def address_of(array: Any) -> int:
    """Tells one array from another."""
    return array.ctypes.data if isinstance(array, np.ndarray) else ctypes.addressof(array)


def integers_left(call: Call) -> int:
    return call[0].__code__.co_argcount - len(call[1])


def returns_nothing(function: Kernel) -> bool:
    return function.__annotations__.get("return", int) is None
