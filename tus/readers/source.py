"""Gets the text of a file, a compressed file or standard input."""

import codecs
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from numbers import Real
from pathlib import Path
from typing import IO, Any

import numpy as np

from ..model.errors import InputError, is_lack_of_memory
from ..model.limits import MAX_LINE_BYTES, MAX_UNPACKED_GIB
from ..storage import CODECS, open_with_codec

STDIN = "-"
_MARKS = {"utf-32": (codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE), "utf-16": (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)}
_PARQUET_STARTS = (b"PAR1\x15", b"PAR1\x19")  # with the first byte of a page or of the footer
_PACKED_STARTS = (b"\x1f\x8b", b"\x28\xb5\x2f\xfd", b"\xfd7zXZ")
BLOCK_BYTES = 1 << 23
_USUAL_PACKING = 50  # by default a file may unpack to this many times its size, however large that is
_HELD_UNCHECKED = 1 << 28  # bytes; what unpacks to more is measured before it is held


class BinaryError(InputError):
    pass


@dataclass
class Source:
    """A file for a reader, which takes its `blocks` or its whole `text` or, if the format is binary, its `path`."""

    path: Path
    encoding: str | None = None
    max_gib: float = MAX_UNPACKED_GIB

    @classmethod
    def of(cls, path: Path, log: Any) -> Source:
        if (limit := log.max_unpacked) is None:
            size = sum(file.stat().st_size for file in (path, *path.rglob("*")) if file.is_file())
            limit = max(MAX_UNPACKED_GIB, _USUAL_PACKING * size >> 30)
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

    @property
    def is_parquet(self) -> bool:
        if not self.path.is_file():
            return False
        with self.path.open("rb") as file:
            return file.read(5).startswith(_PARQUET_STARTS)

    @cached_property
    def head(self) -> bytes:
        """The first of the pieces."""
        return next(self._pieces)

    def pieces(self) -> Iterator[bytes]:
        """The text, as UTF-8 with no byte-order mark. It can be read once."""
        yield self.head
        yield from self._pieces

    def blocks(self) -> Iterator[bytes]:
        """The same in whole lines."""
        return _in_whole_lines(self.pieces())

    @cached_property
    def text(self) -> bytes:
        return b"".join(self.blocks())

    @cached_property
    def _pieces(self) -> Iterator[bytes]:
        return _as_utf8(self._chunks(), self.encoding)

    def _chunks(self) -> Iterator[bytes]:
        size, is_measured = 0, not (self.is_packed and self.path.is_file())
        with self._opened() as stream:
            while chunk := stream.read(BLOCK_BYTES):
                size += len(chunk)
                if self.is_packed:
                    self.check_unpacked(size)
                if size > _HELD_UNCHECKED and not is_measured:
                    is_measured = True
                    self._measure()
                yield chunk

    def _measure(self) -> None:
        size = 0
        with self._opened() as stream:
            while chunk := stream.read(BLOCK_BYTES):
                self.check_unpacked(size := size + len(chunk))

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
    except Exception as error:
        if is_lack_of_memory(error):
            raise MemoryError from error
        if isinstance(error.__cause__, KeyboardInterrupt):  # as DuckDB reports Ctrl-C
            raise error.__cause__ from None
        raise InputError(f"{name}: {getattr(error, 'strerror', None) or error}") from error


def _as_utf8(chunks: Iterator[bytes], encoding: str | None) -> Iterator[bytes]:
    first, lines = next(chunks, b""), 0
    if first.startswith(_PARQUET_STARTS):
        raise InputError("Parquet cannot be read from a pipe or a compressed file, or as text: give the plain file")
    if first.startswith(_PACKED_STARTS):
        raise InputError(f"it is compressed: give a file that ends in {', '.join(CODECS)}, as its compression is")
    encoding = encoding or next((name for name, marks in _MARKS.items() if first.startswith(marks)), None)
    decoder, chunk = codecs.getincrementaldecoder(encoding or "utf-8")(), b""
    for raw in chain([first], chunks, [b""]):
        lines += line_breaks(chunk)
        if not encoding and raw.isascii() and not decoder.getstate()[0]:
            chunk = raw
        else:
            try:
                chunk = decoder.decode(raw, not raw).replace("\ufeff", "").encode()  # joined files have several marks
            except UnicodeDecodeError as error:
                if not encoding:
                    _refuse_binary(raw, lines)
                before = error.object[: error.start].decode(encoding or "utf-8", "replace")
                raise InputError(
                    f"line {lines + line_breaks(before.encode()) + 1} is not {encoding or 'UTF-8'}. If the whole file "
                    "is in another encoding, name it, as in --encoding cp1252 for Excel on Windows. If it mixes two, "
                    "save it in one"
                ) from error
        _refuse_binary(chunk, lines)
        yield chunk


def _in_whole_lines(chunks: Iterator[bytes]) -> Iterator[bytes]:
    """A small file is one block."""
    block = b""
    for chunk in chunks:
        if len(block) >= BLOCK_BYTES and chunk:
            cut = (block.rfind(b"\n") if b"\n" in block else block.rfind(b"\r", 0, -1)) + 1
            if cut:
                yield block[:cut]
            block = block[cut:]
        block += chunk
        if len(block) > MAX_LINE_BYTES and max(block.find(end, 0, MAX_LINE_BYTES + 1) for end in b"\n\r") < 0:
            raise InputError(f"a line is longer than the limit of {MAX_LINE_BYTES >> 20} MiB")
    yield block if block.endswith(b"\n") else block + b"\n"


def _refuse_binary(data: bytes, lines_before: int) -> None:
    if (zero := data.find(b"\0")) >= 0:
        may_be_wide = zero < 100 and b"\0\0" not in data[:100]
        cause = (
            "damaged, or UTF-16 with no byte-order mark (--encoding utf-16-le)" if may_be_wide else "damaged or binary"
        )
        raise BinaryError(f"line {lines_before + line_at(data, zero)} holds a NUL byte: it is {cause}")


def line_breaks(data: bytes) -> int:
    """A last carriage return does not count among line feeds, since one of those may come next."""
    codes = np.frombuffer(data, np.uint8)
    feeds = int(np.count_nonzero(codes == ord("\n")))
    if not feeds or b"\r" not in data:
        return feeds or data.count(b"\r")
    return feeds + int(np.count_nonzero((codes[:-1] == ord("\r")) & (codes[1:] != ord("\n"))))


def line_at(data: bytes, position: int) -> int:
    return line_breaks(data[:position]) + 1
