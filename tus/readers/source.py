"""Gets the bytes of a file, a compressed file or standard input."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path
from typing import IO

from ..model.errors import InputError
from ..model.limits import MAX_LINE_BYTES

STDIN = "-"
PARQUET = (".parquet", ".pq")
_BINARY_TABLES = (*PARQUET, ".xlsx", ".xlsm", ".xls", ".ods")
_CODECS = {".gz": "gzip", ".bz2": "bz2", ".xz": "lzma"}


def name_of(path: Path) -> str:
    return "standard input" if str(path) == STDIN else str(path)


def kind_of(path: Path) -> str:
    """The file's ending, less that of its compression."""
    packed = path.suffix.lower() in (*_CODECS, ".zip")
    return (Path(path.stem) if packed else path).suffix.lower()


@contextmanager
def open_binary(path: Path, mode: str = "rb", suffix: str | None = None) -> Iterator[IO[bytes]]:
    suffix = (path.suffix if suffix is None else suffix).lower()
    if str(path) == STDIN:
        yield sys.stdin.buffer
    elif suffix in _CODECS:
        with import_module(_CODECS[suffix]).open(path, mode) as stream:
            yield stream
    elif suffix == ".zip":
        if mode != "rb":
            raise InputError(f"cannot write a zip archive: use {', '.join(_CODECS)}")
        from zipfile import ZipFile

        with ZipFile(path) as archive:
            names = [name for name in archive.namelist() if not name.endswith("/") and "__MACOSX" not in name]
            if len(names) != 1:
                raise InputError(f"the archive must hold one file, but holds {len(names)}")
            yield archive.open(names[0])
    else:
        with path.open(mode) as stream:
            yield stream


@contextmanager
def blaming(name: str) -> Iterator[None]:
    """Name the file in an error. Each library has its own errors for a damaged file, so all are caught."""
    try:
        yield
    except MemoryError:
        raise
    except Exception as error:
        raise InputError(f"{name}: {getattr(error, 'strerror', None) or error}") from error


def read_if_text(path: Path, encoding: str | None) -> bytes | None:
    """The text as UTF-8 with no byte-order mark, ending in a newline. None for a binary table."""
    if kind_of(path) in _BINARY_TABLES:
        return None
    chunks: list[bytes] = []
    line = 0  # bytes since the last line break
    with open_binary(path) as stream:
        while chunk := stream.read(MAX_LINE_BYTES):
            end = b"\n" if b"\n" in chunk else b"\r"
            if line + (chunk.find(end) if end in chunk else len(chunk)) > MAX_LINE_BYTES:
                raise InputError(f"a line is longer than the limit of {MAX_LINE_BYTES >> 20} MiB")
            line = len(chunk) - chunk.rfind(end) - 1 if end in chunk else line + len(chunk)
            chunks.append(chunk)
    data = b"".join(chunks)
    if encoding:
        data = data.decode(encoding).removeprefix("\ufeff").encode()
    elif not data.isascii():
        from bs4 import UnicodeDammit

        data = str(UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"]).unicode_markup).encode()
    if (zero := data.find(b"\0")) >= 0:
        raise InputError(
            f"line {line_at(data, zero)} holds a NUL byte. Is it damaged, a binary file with the wrong ending, "
            "or UTF-16 with no byte-order mark (--encoding utf-16-le)?"
        )
    return data if data.endswith(b"\n") else data + b"\n"


def line_at(data: bytes, position: int) -> int:
    return (data.count(b"\n", 0, position) or data.count(b"\r", 0, position)) + 1
