"""Compiles kernels in this process, through the interface that Numba gives to extensions, and lets Numba cache them.

It is for where object code fails. A kernel becomes a C function of one block of words: its value, then its arguments.
"""

import ctypes
from collections.abc import Callable
from functools import cache
from typing import Any

import numba
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, overload, register_jitable

from . import numba_lanes  # noqa: F401  (it registers its functions)
from .cache import announce_compiling, kernel_folder, symbol_of
from .clock import clock_stopped
from .convention import Signature
from .features import HOOKS, returns_nothing
from .language import KERNELS, Kernel
from .numba_hooks import hook_bodies
from .numba_types import WORD, Span, fail, type_of

_OPTIONS = {"error_model": "numpy"}
_DONE, _FAILED = 0, 1
_OUT_OF_RANGE = "an index is out of range in a kernel (NUMBA_DISABLE_JIT=1 shows the line)"

_register = cache(register_jitable(**_OPTIONS))
_parameters: dict[str, list[types.Type]] = {}  # by symbol
_functions: list[Any] = []  # their code lives as long as they do
_taught_hooks: set[Kernel] = set()


def load(signatures: list[Signature]) -> dict[Signature, int]:
    for function in KERNELS:
        _register(function)
    if any(hook.ask not in _taught_hooks for hook in HOOKS.values()):
        for ask, body in hook_bodies(_call_method).items():
            _teach_hook(ask, body)
    addresses = {}
    with clock_stopped():
        for signature in signatures:
            _functions.append(function := _compiled(signature))
            addresses[signature] = function.address
            if not function.cache_hits:  # Numba says whether it had to only afterwards
                announce_compiling()
    return addresses


def caller(address: int, words: int, owner: Any) -> Callable[..., int]:
    """As `loader.caller`."""
    function, block = ctypes.CFUNCTYPE(ctypes.c_int32, ctypes.c_void_p)(address), (ctypes.c_int64 * (1 + words))()
    block.owner = owner  # type: ignore[attr-defined]

    def call(*arguments: int) -> int:
        block[:] = [0, *map(int, arguments)]
        if function(block) != _DONE:
            raise IndexError(_OUT_OF_RANGE)
        return int(block[0])

    return call


def _compiled(signature: Signature) -> Any:
    entry, symbol = _register(signature.entry), symbol_of(signature, "plain Numba")
    _parameters[symbol] = list(map(type_of, signature.parameters))

    def run(block: Any) -> int:
        try:
            entry(*_arguments_in(block, symbol))
        except Exception:
            return _FAILED
        return _DONE

    def run_for_value(block: Any) -> int:
        try:
            block[0] = entry(*_arguments_in(block, symbol))
        except Exception:
            return _FAILED
        return _DONE

    function = run if returns_nothing(entry) else run_for_value
    # Numba's cache misses an edit to a callee, but names its files by this, and the symbol covers all sources.
    function.__qualname__ = symbol.replace("-", "_").replace(".", "_")
    # Numba reads this setting when a function is declared. The user's own functions keep their folder.
    own_folder, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(kernel_folder() / "plain")
    try:
        return numba.cfunc(types.int32(types.CPointer(types.int64)), cache=True, **_OPTIONS)(function)
    finally:
        numba.config.CACHE_DIR = own_folder


@intrinsic(prefer_literal=True)
def _arguments_in(_: Any, block: Any, symbol: Any) -> Any:
    parameters = _parameters[symbol.literal_value]

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        arguments, place = [], 1
        for parameter in parameters:
            address = builder.gep(values[0], [WORD(place)])
            arguments.append(builder.load(builder.bitcast(address, context.get_value_type(parameter).as_pointer())))
            place += Span.words if isinstance(parameter, Span) else 1
        return context.make_tuple(builder, signature.return_type, arguments)

    return types.Tuple(parameters)(block, symbol), emit


def _call_method(context: Any, builder: Any, code: Any, words: list[Any]) -> Any:
    block = cgutils.alloca_once(builder, WORD, size=1 + len(words))
    for place, word in enumerate([WORD(0), *words]):
        builder.store(word, builder.gep(block, [WORD(place)]))
    kind = ir.FunctionType(cgutils.int32_t, [block.type])
    status = builder.call(builder.inttoptr(code, kind.as_pointer()), [block])
    with builder.if_then(builder.icmp_signed("!=", status, status.type(_DONE)), likely=False):
        fail(context, builder, _OUT_OF_RANGE)
    return builder.load(block)


def _teach_hook(ask: Kernel, body: Kernel) -> None:
    if ask not in _taught_hooks:
        _taught_hooks.add(ask)
        body = _register(body)
        overload(ask, jit_options=_OPTIONS, strict=False)(lambda *_: lambda *arguments: body(arguments[0], arguments))
