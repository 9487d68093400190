"""Keeps compiled kernels on disk, under a hash of all that their code depends on."""

import hashlib
import os
import sys
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from ..storage import atomic_path, cache_dir
from .convention import Signature
from .language import Kernel

_CHECKSUM_BYTES = 32
# Imports run one way, so a kernel reaches only these packages and its own folder.
_KERNEL_PACKAGES = ("native", "model", "search")
_IRRELEVANT_SETTINGS = ("NUMBA_NUM_THREADS", "NUMBA_THREADING_LAYER", "NUMBA_CACHE_DIR", "NUMBA_OPT")


def read(signature: Signature, host: Any) -> bytes | None:
    try:
        stored = _path(signature, host).read_bytes()
    except OSError:
        return None
    checksum, code = stored[:_CHECKSUM_BYTES], stored[_CHECKSUM_BYTES:]
    return code if hashlib.sha256(code).digest() == checksum else None


def write(codes: dict[Signature, bytes], host: Any) -> None:
    try:
        for signature, code in codes.items():
            path = _path(signature, host)
            path.parent.mkdir(parents=True, exist_ok=True)
            with atomic_path(path) as draft:
                draft.write_bytes(hashlib.sha256(code).digest() + code)
    except OSError as error:
        print(f"tus: not cached ({error}); set TUS_CACHE_DIR to a writable folder", file=sys.stderr)


def _path(signature: Signature, host: Any) -> Path:
    entry = signature.entry
    key = repr((entry.__module__, _spelled(signature.parameters), sources_digest(entry), sys.platform, host))
    return cache_dir() / "kernels" / f"{entry.__qualname__}-{hashlib.sha256(key.encode()).hexdigest()[:24]}.bin"


@cache
def _spelled(layout: Any) -> str:
    """Remembered, since numpy is slow to print a record's type."""
    if isinstance(layout, tuple):
        return f"({','.join(map(_spelled, layout))})"
    return repr(getattr(layout, "descr", layout))


def sources_digest(entry: Kernel) -> str:
    """Changes with any source that the kernel can reach, and with Numba's version and settings."""
    settings = [(name, os.environ[name]) for name in sorted(os.environ) if name.startswith("NUMBA_")]
    chosen = [setting for setting in settings if setting[0] not in _IRRELEVANT_SETTINGS]
    return repr((_shared_digest(), _folder_digest(Path(entry.__code__.co_filename).parent), chosen))


@cache
def _folder_digest(folder: Path) -> str:
    return _digest(sorted(folder.glob("*.py")))


@cache
def _shared_digest() -> str:
    package = Path(__file__).parents[1]
    sources = [source for name in _KERNEL_PACKAGES for source in sorted((package / name).rglob("*.py"))]
    # Importing Numba, or reading its metadata, would take longer than a small search.
    compilers = [spec for name in ("numba", "llvmlite") if (spec := find_spec(name))]
    return _digest(
        [*sources, *(file for spec in compilers for file in Path(spec.origin or "").parent.glob("_version.py"))]
    )


def _digest(files: list[Path]) -> str:
    return hashlib.sha256(b"\0".join(file.read_bytes() for file in files)).hexdigest()
