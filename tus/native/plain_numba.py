"""Runs kernels through Numba's public interface alone. Each mix of features is compiled, and cached, as a whole."""

from collections.abc import Callable
from functools import cache
from typing import Any

import numba
from numba.extending import overload, register_jitable

from . import lanes
from .cache import sources_digest
from .clock import clock_stopped
from .language import HOOKS, KERNELS, Call, Features, Kernel, address_of, integers_left, prefetch, returns_nothing

_OPTIONS = {"error_model": "numpy"}
_register = cache(register_jitable(**_OPTIONS))
overload(prefetch)(lambda array, index: lambda array, index: None)
overload(address_of)(lambda array: lambda array: numba.int64(array.ctypes.data))


def bind(call: Call) -> Callable[..., int]:
    entry, arguments = call[0], _plain(call[1])
    for function in (*KERNELS, *lanes.FUNCTIONS):
        _register(function)
    for name in HOOKS:
        _register_hook(name)
    compiled = _jit(entry, sources_digest(entry))
    with clock_stopped():
        run = compiled.compile((numba.typeof(arguments), numba.typeof((0,) * integers_left(call))))
    return lambda *integers: int(run(arguments, tuple(map(int, integers))) or 0)


def _plain(value: Any) -> Any:
    if isinstance(value, tuple):
        members = map(_plain, value)
        return tuple(members) if type(value) in (tuple, Features) else type(value)(*members)
    return value if getattr(value, "ndim", 0) else int(value)


@cache
def _jit(entry: Kernel, sources: str) -> Any:
    def run(arguments: Any, integers: Any) -> Any:
        _ = sources  # Numba's cache misses edits to callees, but is keyed on what a closure holds
        return entry(*(arguments + integers))

    return numba.njit(nogil=True, cache=True, **_OPTIONS)(run)


@cache
def _register_hook(name: str) -> None:
    @overload(HOOKS[name], jit_options=_OPTIONS, strict=False)
    def choose(owner: Any, *_: Any) -> Any:
        ask = _register(lambda owner, arguments: 0)
        features = owner.types[owner.fields.index("features")]
        for place, feature in reversed(list(enumerate(features.types))):
            if hasattr(feature.instance_class, name):
                ask = _ask_first(getattr(feature.instance_class, name), place, ask)
        return lambda owner, *arguments: ask(owner, arguments)


def _ask_first(method: Kernel, place: int, ask_others: Kernel) -> Kernel:
    def tell(owner: Any, arguments: Any) -> int:
        method(owner.features[place], owner, *arguments)
        return ask_others(owner, arguments)

    def ask(owner: Any, arguments: Any) -> int:
        answer = numba.int64(method(owner.features[place], owner, *arguments))
        return answer if answer != 0 else ask_others(owner, arguments)

    return _register(tell if returns_nothing(method) else ask)
