"""Finds the base commit, and lays out a commit or the working tree as an importable package."""

import io
import subprocess
import tarfile
from pathlib import Path

from tus import InputError

from ..provenance import git

_FOLDERS = ("tus", "generators")
_BENCHMARK_FILES = ("__init__.py", "serve.py", "suite.py", "workloads.py")


def commit_of(repository: Path, revision: str) -> str | None:
    return git(repository, "rev-parse", "--verify", "--quiet", f"{revision}^{{commit}}")


def has_edits(repository: Path) -> bool:
    return bool(git(repository, "status", "--porcelain", "--", *_FOLDERS))


def latest_before_head(repository: Path, commits: list[str]) -> str | None:
    """The nearest ancestor among these abbreviated commits."""
    ancestors = (git(repository, "rev-list", "HEAD") or "").split()[1:]
    return next((ancestor for ancestor in ancestors if ancestor.startswith(tuple(commits))), None)


def find_base(repository: Path, requested: str | None) -> str | None:
    """What was asked for; else where a branch left main, HEAD if there are edits, or the commit before.

    None for a first commit, and for a shallow clone that holds nothing earlier.
    """
    if requested and requested.strip("0"):  # zeros stand for the commit before a branch's first push
        if commit_of(repository, requested) is None:
            raise InputError(f"the base {requested!r} is no commit in this clone")
        return commit_of(repository, requested)
    head = commit_of(repository, "HEAD")
    if has_edits(repository):
        return head
    fork = git(repository, "merge-base", "HEAD", "origin/main")
    return fork if fork and fork != head else commit_of(repository, "HEAD~1")


def stage(repository: Path, commit: str | None, folder: Path) -> bool:
    """Put the commit's package, or the working tree's, in `folder` with today's benchmarks. False if it has none."""
    sources = _committed(repository, commit) if commit else _working(repository)
    if not sources:
        return False
    files = {folder / "tus" / name.removeprefix("tus/"): content for name, content in sources.items()}
    files |= {folder / "benchmarks" / name: Path(__file__).with_name(name).read_bytes() for name in _BENCHMARK_FILES}
    for stale in set(_sources_in(folder)) - files.keys():
        stale.unlink()
    for path, content in files.items():
        # Python's and Numba's caches go by a file's time, so one that is the same is left alone.
        if not path.exists() or path.read_bytes() != content:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)
    return True


def _sources_in(folder: Path) -> list[Path]:
    return [path for path in folder.rglob("*") if path.is_file() and path.parent.name != "__pycache__"]


def _working(repository: Path) -> dict[str, bytes]:
    paths = [path for name in _FOLDERS for path in _sources_in(repository / name)]
    if not paths:
        raise InputError(f"{repository} holds no sources of tus: run this at the top of a clone")
    return {path.relative_to(repository).as_posix(): path.read_bytes() for path in paths}


def _committed(repository: Path, commit: str) -> dict[str, bytes]:
    archive = subprocess.run(["git", "archive", commit, *_FOLDERS], cwd=repository, capture_output=True, check=False)
    if archive.returncode:
        return {}
    with tarfile.open(fileobj=io.BytesIO(archive.stdout)) as files:
        return {member.name: file.read() for member in files if member.isfile() and (file := files.extractfile(member))}
