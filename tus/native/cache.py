"""Keeps compiled kernels on disk and loads them into the process."""

import ctypes
import hashlib
import sys
from collections.abc import Callable, Hashable
from pathlib import Path
from typing import Any

import llvmlite
import llvmlite.binding as llvm

from ..storage import atomic_path, cache_dir

ENTRY_SYMBOL = "tus_entry"
_CHECKSUM_BYTES = 32


def load_or_compile(
    entry: Callable[..., int], layout: Hashable, kernels: list[Callable[..., Any]]
) -> Callable[[Any], int]:
    path = cache_dir() / "kernels" / f"{entry.__name__}-{_fingerprint(entry, layout)}.bin"
    code = _read(path)
    if code is None:
        print(f"tus: compiling {entry.__name__} (once; later runs use the cache)", file=sys.stderr)
        from .compiler import object_code

        code = object_code(entry, layout, kernels, _host_machine())
        _write(path, code)
    engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), _host_machine())
    engine.add_object_file(llvm.ObjectFileRef.from_data(code))
    engine.finalize_object()
    address = engine.get_function_address(ENTRY_SYMBOL)
    engine.detach()  # the code stays for the life of the process
    return ctypes.CFUNCTYPE(ctypes.c_int64, ctypes.c_void_p)(address)


def _host_cpu() -> dict[str, str]:
    return {"cpu": llvm.get_host_cpu_name(), "features": llvm.get_host_cpu_features().flatten()}


def _host_machine() -> llvm.TargetMachine:
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    target = llvm.Target.from_triple(llvm.get_process_triple())
    return target.create_target_machine(opt=3, jit=True, **_host_cpu())


def _fingerprint(entry: Callable[..., int], layout: Hashable) -> str:
    """Changes with the processor, the argument types and any source that a kernel can reach."""
    digest = hashlib.sha256(repr((layout, llvmlite.__version__, sys.platform, _host_cpu())).encode())
    for folder in (Path(__file__).parent, Path(entry.__code__.co_filename).parent):
        for source in sorted(folder.glob("*.py")):
            digest.update(source.read_bytes())
    return digest.hexdigest()[:24]


def _read(path: Path) -> bytes | None:
    try:
        stored = path.read_bytes()
    except OSError:
        return None
    checksum, code = stored[:_CHECKSUM_BYTES], stored[_CHECKSUM_BYTES:]
    return code if hashlib.sha256(code).digest() == checksum else None


def _write(path: Path, code: bytes) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with atomic_path(path) as draft:
            draft.write_bytes(hashlib.sha256(code).digest() + code)
    except OSError as error:
        print(f"tus: not cached ({error}); set TUS_CACHE_DIR to a writable folder", file=sys.stderr)
