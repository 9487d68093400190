"""Compiles a kernel with Numba into object code that stands alone."""

from collections.abc import Callable
from functools import cache
from typing import Any

import llvmlite.binding as llvm
import numba
import numpy as np
from numba.extending import register_jitable

from .cache import ENTRY_SYMBOL
from .span import Span

_register = cache(register_jitable(error_model="numpy", no_cfunc_wrapper=True))
_jit = cache(numba.njit(nogil=True))


def object_code(
    entry: Callable[..., int], layout: Any, kernels: list[Callable[..., Any]], machine: llvm.TargetMachine
) -> bytes:
    for function in kernels:
        _register(function)

    @numba.cfunc(numba.int64(numba.types.CPointer(_numba_type(layout))))
    def unpack_and_call(packed: Any) -> int:
        return entry(*packed[0])

    module = llvm.parse_assembly(unpack_and_call.inspect_llvm())
    module.get_function(unpack_and_call.native_name).name = ENTRY_SYMBOL
    # With one visible symbol, LLVM drops unused arguments and Numba's handling of exceptions.
    for symbol in (*module.functions, *module.global_variables):
        if not symbol.is_declaration and symbol.name != ENTRY_SYMBOL:
            symbol.linkage = "internal"
    passes = llvm.create_pass_builder(machine, llvm.create_pipeline_tuning_options(speed_level=3))
    passes.getModulePassManager().run(module, passes)
    needed = [f.name for f in module.functions if f.is_declaration and not f.name.startswith("llvm.")]
    if needed:
        raise RuntimeError(f"kernel {entry.__name__} allocates or raises: it needs {', '.join(needed)}")
    return bytes(machine.emit_object(module))


def checked(entry: Callable[..., int], kernels: list[Callable[..., Any]]) -> Callable[..., int]:
    """The kernel on ordinary arrays, so that Numba's debugging switches apply."""
    for function in kernels:
        _register(function)
    return _jit(entry)


def _numba_type(layout: Any) -> numba.types.Type:
    if layout is int:
        return numba.int64
    if isinstance(layout, np.dtype):
        return Span(numba.from_dtype(layout))
    tuple_class, members = layout
    return numba.types.BaseTuple.from_types([_numba_type(member) for member in members], tuple_class)
