"""Loads object code into this process through llvmlite, and calls it."""

import ctypes
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

from .convention import SUCCEEDED


class UnavailableError(Exception):
    """Object code cannot be made or loaded with this platform or this version of Numba."""


@contextmanager
def _llvm() -> Iterator[Any]:
    try:
        import llvmlite.binding

        yield llvmlite.binding
    except Exception as error:
        raise UnavailableError(f"llvmlite: {error}") from error


@cache
def host() -> dict[str, str]:
    with _llvm() as llvm:
        if sys.maxsize < 2**32 or sys.byteorder != "little":
            raise NotImplementedError("kernels pass 64-bit little-endian words")
        return {"cpu": llvm.get_host_cpu_name(), "features": llvm.get_host_cpu_features().flatten()}


def host_machine() -> Any:
    with _llvm() as llvm:
        llvm.initialize_native_target()
        llvm.initialize_native_asmprinter()
        return llvm.Target.from_triple(llvm.get_process_triple()).create_target_machine(opt=3, jit=True, **host())


def load(codes: dict[str, bytes]) -> list[int]:
    """The address of each symbol in its code, which stays for the life of the process."""
    with _llvm() as llvm:
        engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), host_machine())
        for code in codes.values():
            engine.add_object_file(llvm.ObjectFileRef.from_data(code))
        engine.finalize_object()
        addresses = [int(engine.get_function_address(symbol)) for symbol in codes]
        engine.detach()
        return addresses


@cache
def _function(address: int, words: int) -> Any:
    return ctypes.CFUNCTYPE(ctypes.c_int32, *[ctypes.c_int64] * (words + 2))(address)


def caller(address: int, words: int, owner: Any) -> Callable[..., int]:
    """A function of so many words, for one thread at a time. It keeps `owner`, which those point into, alive."""
    function, outcome = _function(address, words), (ctypes.c_int64 * 2)()
    outcome.owner = owner  # type: ignore[attr-defined]
    value = ctypes.addressof(outcome)

    def call(*arguments: int) -> int:
        if function(value, value + 8, *arguments) not in SUCCEEDED:
            raise IndexError(ctypes.string_at(outcome[1]).decode())
        return int(outcome[0])

    return call
