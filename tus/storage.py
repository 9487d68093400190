"""Where tus keeps its caches, and how it opens files and writes them without ever leaving half of one."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path
from typing import IO

import platformdirs

CODECS = {".gz": "gzip", ".bz2": "bz2", ".xz": "lzma"}


def cache_dir() -> Path:
    return Path(os.environ.get("TUS_CACHE_DIR") or platformdirs.user_cache_dir("tus"))


def open_with_codec(path: Path, mode: str, ending: str) -> IO[bytes]:
    """Open a file in a binary mode, through the compression that `ending` stands for, if any."""
    codec = CODECS.get(ending.lower())
    return import_module(codec).open(path, mode) if codec else path.open(mode)


@contextmanager
def atomic_path(path: str | os.PathLike[str]) -> Iterator[Path]:
    """Yield a path to write to, which replaces `path` only if the block succeeds."""
    target = Path(path)
    if target.exists() and not target.is_file():  # a pipe or a device must not be replaced
        yield target
        return
    target = target.resolve()
    draft = target.with_name(f".{os.urandom(8).hex()}.part")
    try:
        yield draft
        with draft.open("rb+") as written:
            os.fsync(written.fileno())
        if target.exists():
            draft.chmod(target.stat().st_mode)
        draft.replace(target)
    except OSError as error:
        raise OSError(error.errno, error.strerror, os.fspath(path)) from error
    finally:
        draft.unlink(missing_ok=True)


def write_text(path: str | os.PathLike[str], text: str) -> None:
    with atomic_path(path) as draft:
        draft.write_bytes(text.encode())
