"""Compiles kernels into object code that stands alone. It runs as a process of its own, and rests on Numba's insides.

Reads pickled signatures from standard input. Writes their code, or the text of a mistake in a kernel.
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

from . import loader
from .convention import Packer, Signature
from .language import Array, returns_nothing
from .numba_calls import LIBRARY, Mistake, compiled, teach_calls
from .numba_types import type_of


def _probe(values: Array, index: int) -> int:
    return values[index] + len(values)


def _symbol(signature: Signature) -> str:
    returns = types.none if returns_nothing(signature.entry) else types.int64
    return str(compiled(signature.entry, tuple(map(type_of, signature.parameters)), returns).fndesc.mangled_name)


def _object_code(library: Any, signature: Signature, symbol: str) -> bytes:
    module, machine = library.clone(), loader.host_machine()
    module.get_function(symbol).name = loader.ENTRY_SYMBOL
    # With one visible symbol, LLVM drops the other kernels, and Numba's handling of exceptions.
    for value in (*module.functions, *module.global_variables):
        if not value.is_declaration and value.name != loader.ENTRY_SYMBOL:
            value.linkage = "internal"
    passes = llvm.create_pass_builder(machine, llvm.create_pipeline_tuning_options(speed_level=3))
    passes.getModulePassManager().run(module, passes)
    needed = [f.name for f in module.functions if f.is_declaration and not f.name.startswith("llvm.")]
    if needed:
        raise Mistake(f"kernel {signature.entry.__qualname__} calls into Numba's runtime: {', '.join(needed):.200}")
    return bytes(machine.emit_object(module))


@global_compiler_lock
def compile_all(signatures: list[Signature]) -> list[bytes] | str:
    teach_calls()
    words: list[int] = []
    probe = Signature(_probe, (Packer().argument(values := np.array([10, 20]), words), int))
    probe_symbol = _symbol(probe)  # if even this fails, the fault is not a kernel's
    try:
        symbols = list(map(_symbol, signatures))
        LIBRARY.finalize()
        library = llvm.parse_assembly(LIBRARY.get_llvm_str())
        codes = [_object_code(library, *pair) for pair in zip(signatures, symbols, strict=True)]
    except Mistake as mistake:
        return str(mistake)
    for code in codes:
        loader.load(code)  # a missing symbol ends this process, and not the user's
    if loader.caller(loader.load(_object_code(library, probe, probe_symbol)), 3, values)(*words, 1) != 22:
        raise RuntimeError("object code gives a wrong answer")
    return codes


if __name__ == "__main__":
    gc.disable()  # collecting takes much of the time, in a process that soon ends
    output = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # Numba's debugging settings print
    with output:
        pickle.dump(compile_all(pickle.load(sys.stdin.buffer)), output)
    os._exit(0)  # tearing Numba down takes a while
