"""Which code and which machine made a measurement."""

import fcntl
import json
import os
import platform
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from importlib.metadata import PackageNotFoundError, distribution, requires, version
from pathlib import Path
from typing import Any

import llvmlite.binding as llvm
import psutil
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

import tus

from .fingerprint import fingerprint

_INSTALLED_INSIDE = ("conf", "experiments", "generators")  # the library's folder; in a clone they lie beside it


def git(repository: Path, *arguments: str) -> str | None:
    """None if it fails, or there is no git."""
    with suppress(OSError, subprocess.CalledProcessError):
        return subprocess.run(
            ["git", *arguments], cwd=repository, capture_output=True, text=True, check=True
        ).stdout.strip()
    return None


@cache
def commit() -> str | None:
    """That of the clone which this code runs from, or of the git URL that it was installed from."""
    library = Path(tus.__file__).parent
    if git(library, "ls-files", "--error-unmatch", "__init__.py") is None:
        return (
            json.loads(distribution("tus-mining").read_text("direct_url.json") or "{}")
            .get("vcs_info", {})
            .get("commit_id")
        )
    has_edits = git(library.parent, "status", "--porcelain", "--", "tus", "generators", "experiments/measuring", "conf")
    return f"{git(library, 'rev-parse', 'HEAD')}{'+edits' if has_edits else ''}"


def pinned_versions() -> str:
    """Of all that tus and its data sets need, as a requirements file."""
    pins: dict[str, str] = {}
    waiting = [(text, "journey") for text in requires("tus-mining") or ()]
    for text, extra in waiting:
        needed = Requirement(text)
        if (name := canonicalize_name(needed.name)) not in pins and (
            not needed.marker or needed.marker.evaluate({"extra": extra})
        ):
            with suppress(PackageNotFoundError):
                pins[name] = version(name)
                waiting += [(each, "") for each in requires(name) or ()]
    lines = [
        f"# The versions of this run, on Python {platform.python_version()}",
        *map("==".join, sorted(pins.items())),
    ]
    return "".join(f"{line}\n" for line in lines)


@cache
def code_version() -> dict[str, str]:
    """Hashes the sources, since a commit says nothing of edits and an install has no commit."""
    library, harness = Path(tus.__file__).parent, Path(__file__).parent
    own = (file for file in library.rglob("*.py") if file.relative_to(library).parts[0] not in _INSTALLED_INSIDE)
    sources = [*sorted(own), *sorted((harness / "measuring").glob("*.py")), harness / "answers.py"]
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
