"""Which code and which machine made a measurement."""

import fcntl
import os
import platform
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any

import llvmlite.binding as llvm
import psutil

import tus

from .fingerprint import fingerprint


@cache
def code_version() -> dict[str, str]:
    """Hashes the sources, since a commit says nothing of edits and an install has no commit."""
    library, harness = Path(tus.__file__).parent, Path(__file__).parent
    sources = [
        *sorted(library.rglob("*.py")),
        *sorted((harness / "measuring").glob("*.py")),
        harness / "answers.py",
    ]
    return {
        "sources": fingerprint([source.read_text("utf-8") for source in sources]),
        "python": platform.python_version(),
        **{package: version(package) for package in ("tus-mining", "numba", "numpy")},
    }


@cache
def machine() -> dict[str, Any]:
    return {
        "host": fingerprint(platform.node()),
        "cpu": f"{platform.machine()} {llvm.get_host_cpu_name()}",
        "cores": os.cpu_count(),
        "memory_gb": round(psutil.virtual_memory().total / 2**30),
        "system": platform.system(),
    }


def describe_machine(machine: dict[str, Any]) -> str:
    return "{system}, {cpu}, {cores} cores, {memory_gb} GB".format(**machine)


@contextmanager
def detect_concurrent_jobs(runs: Path) -> Iterator[dict[str, bool]]:
    """Afterwards, says whether another job that uses this folder ran on this machine at the same time."""
    folder = runs / "active" / machine()["host"]
    folder.mkdir(parents=True, exist_ok=True)
    own, overlap = folder / str(os.getpid()), {"beside_other_jobs": False}
    with own.open("w") as marker:
        fcntl.flock(marker, fcntl.LOCK_EX)  # the lock ends with the job, even if that is killed
        try:
            told = [_tell_if_running(other) for other in folder.iterdir() if other != own]
            yield overlap
            overlap["beside_other_jobs"] = any(told) or own.stat().st_size > 0
        finally:
            own.unlink()


def _tell_if_running(marker: Path) -> bool:
    """A marker that is not empty tells its owner that another job ran beside it."""
    with suppress(FileNotFoundError), marker.open("r+") as other:
        try:
            fcntl.flock(other, fcntl.LOCK_SH | fcntl.LOCK_NB)
        except BlockingIOError:
            other.write("!")
            return True
    return False
