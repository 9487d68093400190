"""Compiles kernels into object code that stands alone. It runs as a process of its own, and rests on Numba's insides.

Reads pickled signatures, by symbol, from standard input. Writes their code, or the text of a mistake in a kernel.
Any other failure means that object code does not work here.
"""

import gc
import os
import pickle
import sys
from typing import Any

import llvmlite.binding as llvm
import numpy as np
from numba import types
from numba.core.compiler_lock import global_compiler_lock

from . import loader, numba_lanes  # noqa: F401  (it registers its functions)
from .convention import Packer, Signature
from .features import returns_nothing
from .language import Array
from .numba_calls import LIBRARY, Mistake, compiled, teach_calls
from .numba_types import type_of

_PROBED = np.array([10, 20])


def _probe(values: Array, index: int) -> int:
    return values[index] + len(values)


def _add_to_library(signature: Signature) -> str:
    """Returns the name of its function there."""
    returns = types.none if returns_nothing(signature.entry) else types.int64
    return str(compiled(signature.entry, tuple(map(type_of, signature.parameters)), returns).fndesc.mangled_name)


def _object_code(library: Any, function: str, symbol: str) -> bytes:
    whole, module, machine = library.clone(), llvm.parse_assembly(""), loader.host_machine()
    whole.get_function(function).name = symbol
    # With one visible symbol, linking drops the other kernels, and optimising drops Numba's handling of exceptions.
    for value in (*whole.functions, *whole.global_variables):
        if not value.is_declaration and value.name != symbol:
            value.linkage = "internal"
    module.link_in(whole)
    tuning = llvm.create_pipeline_tuning_options(speed_level=3)
    tuning.loop_unrolling = False  # most loops are short, so unrolling only adds branches to mispredict
    passes = llvm.create_pass_builder(machine, tuning)
    passes.getModulePassManager().run(module, passes)
    needed = [f.name for f in module.functions if f.is_declaration and not f.name.startswith("llvm.")]
    if needed:
        raise Mistake(f"kernel {symbol.rpartition('-')[0]} calls into Numba's runtime: {', '.join(needed):.200}")
    return bytes(machine.emit_object(module))


@global_compiler_lock
def compile_all(signatures: dict[str, Signature]) -> dict[str, bytes] | str:
    teach_calls()
    words: list[int] = []
    # If even this fails, the fault is not a kernel's.
    functions = {"probe": _add_to_library(Signature(_probe, (Packer().argument(_PROBED, words), int)))}
    try:
        functions |= {symbol: _add_to_library(signature) for symbol, signature in signatures.items()}
        LIBRARY.finalize()
        library = llvm.parse_assembly(LIBRARY.get_llvm_str())
        codes = {symbol: _object_code(library, function, symbol) for symbol, function in functions.items()}
    except Mistake as mistake:
        return str(mistake)
    probe, *_ = loader.load(codes)  # a missing symbol ends this process, and not the user's
    if loader.caller(probe, len(words) + 1, _PROBED)(*words, 1) != _probe(_PROBED, 1):
        raise RuntimeError("object code gives a wrong answer")
    return {symbol: codes[symbol] for symbol in signatures}


if __name__ == "__main__":
    gc.disable()  # collecting takes much of the time, in a process that soon ends
    output = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # Numba's debugging settings print
    with output:
        pickle.dump(compile_all(pickle.load(sys.stdin.buffer)), output)
    os._exit(0)  # tearing Numba down takes a while
