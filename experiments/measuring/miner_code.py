"""Fingerprints the files that make up an outside miner, so that an edited one is run again."""

import hashlib
import os
import re
import shutil
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from tus import InputError
from tus.internal import each_item

from ..fingerprint import fingerprint


def code_fingerprint(words: Iterable[str], listed: Any) -> str:
    """Covers the programs and files among a command's words, and the files and folders listed in `miner_files`."""
    names = {name for word in words for name in (word, *re.split(r"[\s:=;]", word))}  # as in -cp a.jar:b.jar
    files = [Path(shutil.which(name) or name) for name in names]
    for name in each_item(listed):
        path = Path(str(name)).expanduser()
        if not path.exists():
            raise InputError(f"miner_files: there is no file or folder {name}")
        files += [file for file in path.rglob("*") if "__pycache__" not in file.parts] if path.is_dir() else [path]
    # Unlike pathlib, `isfile` does not raise on a word that is too long to be a path.
    contents = (file.read_bytes() for file in files if os.path.isfile(file))  # noqa: PTH113
    return fingerprint(sorted(hashlib.sha256(content).hexdigest() for content in contents))
