"""Gets the text of a file, a compressed file or standard input."""

import codecs
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from numbers import Real
from pathlib import Path
from typing import IO, Any

from ..model.errors import InputError
from ..model.limits import MAX_LINE_BYTES, MAX_UNPACKED_GIB
from ..storage import CODECS, open_with_codec

STDIN = "-"
_MARKS = {"utf-32": (codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE), "utf-16": (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)}
_HELD_UNCHECKED = 1 << 29  # bytes; what unpacks to more is measured before it is held


class BinaryError(InputError):
    pass


@dataclass
class Source:
    """A file for a reader, which takes its `text` or, if the format is binary, its `path`."""

    path: Path
    encoding: str | None = None
    max_gib: float = MAX_UNPACKED_GIB

    @classmethod
    def of(cls, path: Path, log: Any) -> "Source":
        limit = MAX_UNPACKED_GIB if log.max_unpacked is None else log.max_unpacked
        if not isinstance(limit, Real) or not float(limit) > 0:
            raise InputError(f"max_unpacked must be a positive number of GiB, not {limit!r}")
        return cls(path, log.encoding, float(limit))

    @property
    def name(self) -> str:
        return "standard input" if str(self.path) == STDIN else str(self.path)

    @property
    def is_packed(self) -> bool:
        return self.path.suffix.lower() in (*CODECS, ".zip")

    @property
    def ending(self) -> str:
        """The file's ending, less that of its compression."""
        return (Path(self.path.stem) if self.is_packed else self.path).suffix.lower()

    def fits(self, size: int) -> bool:
        return size <= self.max_gib * 2**30

    def check_unpacked(self, size: int) -> None:
        if not self.fits(size):
            raise InputError(
                f"it unpacks to more than the limit of {self.max_gib:g} GiB. "
                "If it is meant to, give --max-unpacked with more GiB"
            )

    @cached_property
    def text(self) -> bytes:
        """As UTF-8 with no byte-order mark, ending in a newline."""
        chunks, rest = [], self._chunks()
        for chunk in rest:
            chunks.append(chunk)
            if self.is_packed and len(chunks) * MAX_LINE_BYTES > _HELD_UNCHECKED and self.path.is_file():
                chunks.clear()
                for _ in rest:
                    pass
                chunks = list(self._chunks())
        return _as_utf8(b"".join(chunks), self.encoding)

    def _chunks(self) -> Iterator[bytes]:
        line = size = 0  # bytes since the last line break, and in all
        with self._opened() as stream:
            while chunk := stream.read(MAX_LINE_BYTES):
                size += len(chunk)
                if self.is_packed:
                    self.check_unpacked(size)
                end = b"\n" if b"\n" in chunk else b"\r"
                if line + (chunk.find(end) if end in chunk else len(chunk)) > MAX_LINE_BYTES:
                    raise InputError(f"a line is longer than the limit of {MAX_LINE_BYTES >> 20} MiB")
                line = len(chunk) - chunk.rfind(end) - 1 if end in chunk else line + len(chunk)
                yield chunk

    @contextmanager
    def _opened(self) -> Iterator[IO[bytes]]:
        if str(self.path) == STDIN:
            if sys.stdin is None:
                raise InputError("it is closed")
            yield sys.stdin.buffer
        elif self.path.suffix.lower() == ".zip":
            from zipfile import ZipFile

            with ZipFile(self.path) as archive:
                files = [file for file in archive.infolist() if not file.is_dir() and "__MACOSX" not in file.filename]
                if len(files) != 1:
                    raise InputError(f"the archive must hold one file, but holds {len(files)}")
                self.check_unpacked(files[0].file_size)
                with archive.open(files[0]) as stream:
                    yield stream
        else:
            with open_with_codec(self.path, "rb", self.path.suffix) as stream:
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


def _as_utf8(data: bytes, encoding: str | None) -> bytes:
    encoding = encoding or next((name for name, marks in _MARKS.items() if data.startswith(marks)), None)
    if encoding or not data.isascii():
        try:
            data = data.decode(encoding or "utf-8").replace("\ufeff", "").encode()  # joined files have several marks
        except UnicodeDecodeError as error:
            if not encoding:
                _refuse_binary(data)
            before = data[: error.start].decode(encoding or "utf-8", "replace").encode()
            raise InputError(
                f"line {line_at(before, len(before))} is not {encoding or 'UTF-8'}. If the whole file is in another "
                "encoding, name it, as in --encoding cp1252 for Excel on Windows. If it mixes two, save it in one"
            ) from error
    _refuse_binary(data)
    return data if data.endswith(b"\n") else data + b"\n"


def _refuse_binary(data: bytes) -> None:
    if (zero := data.find(b"\0")) >= 0:
        raise BinaryError(
            f"line {line_at(data, zero)} holds a NUL byte: it is damaged, binary, or UTF-16 with no byte-order mark "
            "(--encoding utf-16-le)"
        )


def line_at(data: bytes, position: int) -> int:
    return (data.count(b"\n", 0, position) or data.count(b"\r", 0, position)) + 1
