"""Gets the bytes of a file, a compressed file or standard input."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import IO

from ..model.errors import InputError
from ..model.limits import MAX_LINE_BYTES
from ..storage import CODECS, open_with_codec

STDIN = "-"


@dataclass
class Source:
    """A file for a reader, which takes its `text` or, if the format is binary, its `path`."""

    path: Path
    encoding: str | None

    @property
    def name(self) -> str:
        return "standard input" if str(self.path) == STDIN else str(self.path)

    @property
    def ending(self) -> str:
        """The file's ending, less that of its compression."""
        packed = self.path.suffix.lower() in (*CODECS, ".zip")
        return (Path(self.path.stem) if packed else self.path).suffix.lower()

    @cached_property
    def text(self) -> bytes:
        """As UTF-8 with no byte-order mark, ending in a newline."""
        return _as_utf8(_read_lines(self.path), self.encoding)


@contextmanager
def _opened(path: Path) -> Iterator[IO[bytes]]:
    if str(path) == STDIN:
        yield sys.stdin.buffer
    elif path.suffix.lower() == ".zip":
        from zipfile import ZipFile

        with ZipFile(path) as archive:
            names = [name for name in archive.namelist() if not name.endswith("/") and "__MACOSX" not in name]
            if len(names) != 1:
                raise InputError(f"the archive must hold one file, but holds {len(names)}")
            with archive.open(names[0]) as stream:
                yield stream
    else:
        with open_with_codec(path, "rb", path.suffix) as stream:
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


def _read_lines(path: Path) -> bytes:
    chunks: list[bytes] = []
    line = 0  # bytes since the last line break
    with _opened(path) as stream:
        while chunk := stream.read(MAX_LINE_BYTES):
            end = b"\n" if b"\n" in chunk else b"\r"
            if line + (chunk.find(end) if end in chunk else len(chunk)) > MAX_LINE_BYTES:
                raise InputError(f"a line is longer than the limit of {MAX_LINE_BYTES >> 20} MiB")
            line = len(chunk) - chunk.rfind(end) - 1 if end in chunk else line + len(chunk)
            chunks.append(chunk)
    return b"".join(chunks)


def _as_utf8(data: bytes, encoding: str | None) -> bytes:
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
