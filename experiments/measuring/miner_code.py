"""Fingerprints the files that make up an outside miner, so that an edited one is run again."""

import ast
import glob
import hashlib
import os
import re
import shutil
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from ..fingerprint import fingerprint

_CODE_ENDINGS = (".py", ".so", ".class", ".jar", ".sh", ".js", ".R", ".jl")


def code_fingerprint(words: Iterable[str]) -> str:
    """Covers the programs, files and folders of code that the words name, and what scripts among them use."""
    names = {name for word in words for name in (word, *re.split(r"[\s:=;]", word)) if name}
    pending = [file for name in names for file in _named(name, Path())]
    pending += [Path(program) for name in names if (program := shutil.which(name))]
    digests: dict[Path, str] = {}
    while pending:
        if (file := pending.pop().resolve()) not in digests:
            with suppress(OSError):
                content = file.read_bytes()
                digests[file] = hashlib.sha256(content).hexdigest()
                pending += _used_by(file, content)
    return fingerprint(sorted(digests.values()))


def _named(name: str, folder: Path) -> list[Path]:
    """The files that a name stands for: as a path, a Python module or a Java class."""
    with suppress(OSError, ValueError):  # most words are no path at all
        path, module = folder / name.removesuffix("*"), folder / name.replace(".", "/").lstrip("/")
        if path.is_dir():
            return list(_code_under(path)) if path.name or name == "." else []
        if Path(f"{module}.class").is_file():
            return list(_code_under(module.parent))
        return [
            file
            for file in (path, Path(f"{module}.py"), *module.parent.glob(f"{glob.escape(module.name)}.*so"))
            if file.is_file()
        ]
    return []


def _code_under(folder: Path) -> Iterator[Path]:
    for parent, folders, files in os.walk(folder):
        folders[:] = [name for name in folders if not name.startswith(".") and name != "site-packages"]
        yield from (Path(parent, name) for name in files if name.endswith(_CODE_ENDINGS))


def _used_by(script: Path, content: bytes) -> list[Path]:
    if script.suffix == ".py":
        return [file for name in _imported(content) for file in _named(name, script.parent)]
    if script.suffix == ".sh" or content.startswith(b"#!"):
        words = {word.lstrip("/") for word in re.findall(r"[\w./-]*\w", content.decode(errors="replace"))}
        absolute = map(Path, re.findall(r"(?<![\w.)}\"])/[\w./-]+", content.decode(errors="replace")))
        files = [file for word in words for folder in (script.parent, Path()) for file in _named(word, folder)]
        return [f for f in (*files, *absolute) if f.is_file() and (f.suffix in _CODE_ENDINGS or os.access(f, os.X_OK))]
    return []


def _imported(source: bytes) -> Iterator[str]:
    with suppress(SyntaxError, ValueError):  # running it will say so
        for node in ast.walk(ast.parse(source)):
            if isinstance(node, ast.ImportFrom) and node.module:
                yield node.module.partition(".")[0]
            elif isinstance(node, ast.Import | ast.ImportFrom):
                yield from (alias.name.partition(".")[0] for alias in node.names)
