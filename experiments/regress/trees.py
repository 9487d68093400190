"""Finds the base commit, and lays out a commit or the working tree as an importable package."""

import io
import shutil
import subprocess
import tarfile
from pathlib import Path

from tus.model.errors import InputError

_FOLDERS = ("tus", "generators")


def git(repository: Path, *arguments: str) -> str | None:
    done = subprocess.run(["git", *arguments], cwd=repository, capture_output=True, text=True, check=False)
    return done.stdout.strip() if done.returncode == 0 else None


def commit_of(repository: Path, revision: str) -> str | None:
    return git(repository, "rev-parse", "--verify", "--quiet", f"{revision}^{{commit}}")


def has_edits(repository: Path) -> bool:
    return bool(git(repository, "status", "--porcelain", "--", *_FOLDERS))


def find_base(repository: Path, requested: str | None) -> str | None:
    """What was asked for; else where a branch left main, HEAD if there are edits, or the commit before.

    None for a first commit, and for a shallow clone that holds nothing earlier.
    """
    if requested:
        if commit_of(repository, requested) is None:
            raise InputError(f"the base {requested!r} is no commit in this clone")
        return commit_of(repository, requested)
    head = commit_of(repository, "HEAD")
    if has_edits(repository):
        return head
    fork = git(repository, "merge-base", "HEAD", "origin/main")
    return fork if fork and fork != head else commit_of(repository, "HEAD~1")


def stage(repository: Path, commit: str | None, folder: Path) -> bool:
    """Put the commit's package, or the working tree's, in `folder`. False if the commit has none."""
    if commit is None:
        for name in _FOLDERS:
            shutil.copytree(repository / name, folder / name)
    else:
        archive = subprocess.run(
            ["git", "archive", commit, *_FOLDERS], cwd=repository, capture_output=True, check=False
        )
        if archive.returncode:
            return False
        with tarfile.open(fileobj=io.BytesIO(archive.stdout)) as files:
            files.extractall(folder, filter="data")
    (folder / "generators").rename(folder / "tus" / "generators")
    return True
