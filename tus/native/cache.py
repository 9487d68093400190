"""Keeps compiled kernels on disk, under a hash of all that their code depends on."""

# pathlib would add milliseconds to every start.
# ruff: noqa: PTH118, PTH120, PTH123, PTH208

import hashlib
import os
import sys
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from ..storage import atomic_path, cache_dir, check_writable
from .convention import Signature
from .language import Kernel

_CHECKSUM_BYTES = 32
# Imports run one way, so a kernel reaches only these packages and its own folder.
_KERNEL_PACKAGES = ("native", "model", "search")
_IRRELEVANT_SETTINGS = ("NUMBA_NUM_THREADS", "NUMBA_THREADING_LAYER", "NUMBA_CACHE_DIR", "NUMBA_OPT")


def read(symbol: str) -> bytes | None:
    try:
        stored = _path(symbol).read_bytes()
    except OSError:
        return None
    checksum, code = stored[:_CHECKSUM_BYTES], stored[_CHECKSUM_BYTES:]
    return code if hashlib.sha256(code).digest() == checksum else None


def write(codes: dict[str, bytes]) -> None:
    try:
        for symbol, code in codes.items():
            path = _path(symbol)
            path.parent.mkdir(parents=True, exist_ok=True)
            with atomic_path(path) as draft:
                draft.write_bytes(hashlib.sha256(code).digest() + code)
    except OSError as error:
        print(f"tus: not cached ({error}); set TUS_CACHE_DIR to a writable folder", file=sys.stderr)


@cache
def announce_compiling() -> None:
    """Once in a process."""
    message = "compiling for this processor, which takes seconds the first time that each kind of question is asked"
    print(f"tus: {message}", file=sys.stderr)


def kernel_folder() -> Path:
    return cache_dir() / "kernels"


def check_kernel_cache() -> None:
    """Raises an OSError if compiled kernels cannot be kept."""
    kernel_folder().mkdir(parents=True, exist_ok=True)
    check_writable(kernel_folder() / "probe")


def _path(symbol: str) -> Path:
    return kernel_folder() / f"{symbol}.bin"


def symbol_of(signature: Signature, host: Any) -> str:
    """Names the kernel's code, and its file."""
    entry = signature.entry
    key = repr((entry.__module__, _spelled(signature.parameters), sources_digest(entry), sys.platform, host))
    return f"{entry.__qualname__}-{hashlib.sha256(key.encode()).hexdigest()[:24]}"


@cache
def _spelled(layout: Any) -> str:
    """Remembered, since numpy is slow to print a struct's type."""
    if isinstance(layout, tuple):
        return f"({','.join(map(_spelled, layout))})"
    return repr(getattr(layout, "descr", layout))


def sources_digest(entry: Kernel) -> str:
    """Changes with any source that the kernel can reach, and with Numba's version and settings."""
    return _shared_digest() + _folder_digest(os.path.dirname(entry.__code__.co_filename))


@cache
def _folder_digest(folder: str) -> str:
    digest = hashlib.sha256()
    for name in sorted(os.listdir(folder)):
        if name.endswith(".py"):
            with open(os.path.join(folder, name), "rb", buffering=0) as source:
                digest.update(source.read())
    return digest.hexdigest()


@cache
def _shared_digest() -> str:
    package = Path(__file__).parents[1]
    folders = [folder for name in _KERNEL_PACKAGES for folder, _, _ in os.walk(package / name)]
    sources = [_folder_digest(folder) for folder in sorted(folders) if not folder.endswith("__pycache__")]
    # Importing Numba, or reading its metadata, would take longer than a small search.
    compilers = [Path(spec.origin or "").parent for name in ("numba", "llvmlite") if (spec := find_spec(name))]
    versions = [file.read_bytes() for folder in compilers if (file := folder / "_version.py").exists()]
    settings = [(name, value) for name, value in os.environ.items() if name.startswith("NUMBA_")]
    settings = sorted(setting for setting in settings if setting[0] not in _IRRELEVANT_SETTINGS)
    return hashlib.sha256(repr((sources, versions, settings)).encode()).hexdigest()
