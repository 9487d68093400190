"""Runs kernels as Python, for a debugger. Arrays hold Python integers, and refuse any index out of range."""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np

from .features import Features
from .language import Call


def bind(call: Call) -> Callable[..., int]:
    entry, arguments = call
    views = _view(arguments)

    def run(*integers: int) -> int:
        with np.errstate(over="ignore"):  # hashes wrap round
            return int(entry(*views, *map(int, integers)) or 0)

    return run


def _view(value: Any) -> Any:
    if isinstance(value, np.ndarray):
        view = _array_type(value.dtype, len(value)).from_address(value.ctypes.data)
        view.owner = value
        return view
    if isinstance(value, tuple):
        members = map(_view, value)
        return type(value)(members) if type(value) in (tuple, Features) else type(value)(*members)
    return int(value)


@cache
def _element_type(dtype: np.dtype[Any]) -> Any:
    return np.ctypeslib.as_ctypes_type(dtype)


@cache
def _array_type(dtype: np.dtype[Any], length: int) -> Any:
    unchecked = _element_type(dtype) * length

    def checked(index: int) -> int:
        if not 0 <= index < length:
            raise IndexError(f"index {index} is outside an array of {length}")
        return index

    methods = {
        "__getitem__": lambda array, index: unchecked.__getitem__(array, checked(index)),
        "__setitem__": lambda array, index, value: unchecked.__setitem__(array, checked(index), value),
    }
    return type("Checked", (unchecked,), methods)
