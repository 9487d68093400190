"""Where tus keeps its caches, and how it opens files and writes them without ever leaving half of one."""

import errno
import os
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path
from typing import IO

import platformdirs

CODECS = {".gz": "gzip", ".gzip": "gzip", ".bz2": "bz2", ".xz": "lzma", ".zst": "zstd"}


def cache_dir() -> Path:
    return Path(os.environ.get("TUS_CACHE_DIR") or platformdirs.user_cache_dir("tus"))


def open_with_codec(path: Path, mode: str, ending: str) -> IO[bytes]:
    """Open a file in a binary mode, through the compression that `ending` stands for, if any."""
    codec = CODECS.get(ending.lower())
    return import_module(f"compression.{codec}").open(path, mode) if codec else path.open(mode)


def _descriptor_of(path: Path) -> int | None:
    """The open file that a name such as /dev/stdout stands for."""
    named = re.fullmatch(r"/dev/(stdout)|/dev/(stderr)|/(?:dev|proc/self)/fd/(\d+)", path.absolute().as_posix())
    if named is None:
        return _descriptor_of(path.parent / path.readlink()) if path.is_symlink() and path.exists() else None
    return int(named[3]) if named[3] else named.lastindex


def _draft_for(target: Path) -> Path:
    """A rename could replace a read-only file, and so could the superuser, so look first."""
    if target.exists() and not (os.access(target, os.W_OK) and target.stat().st_mode & 0o222):
        raise PermissionError(errno.EACCES, "The file is read-only")
    return target.with_name(f".{os.urandom(8).hex()}.part")


@contextmanager
def _naming(path: str | os.PathLike[str]) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise OSError(error.errno, error.strerror, os.fspath(path)) from error


def _check_closed(target: Path) -> None:
    """Windows neither renames nor replaces a file that is open, as in Excel."""
    try:
        target.rename(target)
    except PermissionError as error:
        raise PermissionError(errno.EACCES, "It is open in another program") from error


def check_writable(path: str | os.PathLike[str]) -> None:
    """Fail now as `atomic_path` would later."""
    target = Path(path).expanduser()
    with _naming(path):
        if (descriptor := _descriptor_of(target)) is not None:
            os.write(descriptor, b"")
        elif target.is_dir():
            raise IsADirectoryError(errno.EISDIR, "It is a folder")
        elif target.is_file() or not target.exists():
            draft = _draft_for(target.resolve())
            if sys.platform == "win32" and target.exists():
                _check_closed(target)
            try:
                draft.write_bytes(b"\n")
            finally:
                draft.unlink(missing_ok=True)


@contextmanager
def atomic_path(path: str | os.PathLike[str]) -> Iterator[Path]:
    """Yield a path to write to, which replaces `path` only if the block succeeds."""
    target = Path(path).expanduser()
    with _naming(path):
        if (descriptor := _descriptor_of(target)) is not None:
            yield from _written_to(descriptor)
        elif target.exists() and not target.is_file():  # a pipe or a device must not be replaced
            yield target
        else:
            yield from _replacing(target.resolve())


def _written_to(descriptor: int) -> Iterator[Path]:
    """Opening it anew would wipe a file that it appends to."""
    import shutil
    import tempfile

    with tempfile.TemporaryDirectory() as folder:
        yield (draft := Path(folder, "draft"))
        with draft.open("rb") as written, open(descriptor, "wb", closefd=False) as stream:
            shutil.copyfileobj(written, stream)


def _replacing(target: Path) -> Iterator[Path]:
    draft = _draft_for(target)
    try:
        yield draft
        with draft.open("rb+") as written:
            os.fsync(written.fileno())
        if target.exists():
            draft.chmod(target.stat().st_mode)
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


def write_text(path: str | os.PathLike[str], text: str) -> None:
    write_bytes(path, text.encode())


def write_bytes(path: str | os.PathLike[str], content: bytes) -> None:
    with atomic_path(path) as draft:
        draft.write_bytes(content)
