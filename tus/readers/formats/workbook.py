"""Reads a sheet of an Excel or OpenDocument workbook."""

import re
import warnings
import zipfile

import pandas as pd
from python_calamine import SheetTypeEnum, SheetVisibleEnum

from ...model.errors import InputError, nearest
from ...model.limits import MAX_LINE_BYTES
from ..header import SAMPLE_ROWS, find_header, has_named_columns
from ..options import LogFormat
from ..source import Source
from ..table import Table

_CELL_BYTES = 32  # the reader holds every cell up to the furthest, empty or not
_MOST_COLUMNS = 16384
_FAR_COLUMN = re.compile(rb' r="([A-Z]{2,3})\d')
_ROW = re.compile(rb'row r="(\d+)"')


def read(source: Source, log: LogFormat) -> Table:
    _check_size(source)
    with pd.ExcelFile(source.path, "calamine") as book, warnings.catch_warnings():
        warnings.simplefilter("ignore", DeprecationWarning)  # between pandas and calamine
        sheet, *others = _sheets_of(book, log)
        grid = _grid(book, sheet)
        at, header = _header_of(grid, log)
        if others and not (log.lacking or log.no_header):
            heads = {name: _grid(book, name, SAMPLE_ROWS) for name in others}
            fitting = [
                name for name, head in heads.items() if head.size and has_named_columns(_header_of(head, log)[1], log)
            ]
            if fitting:
                sheets = [sheet, *fitting] if has_named_columns(header, log) else fitting
                raise InputError(f"the named columns are in the sheets {sheets}: choose one with --sheet")
    frame = grid.iloc[at + 1 :].infer_objects()
    return Table.of(frame.set_axis(header, axis="columns").set_axis(frame.index + 1), log.but(from_text=True))


def _grid(book: pd.ExcelFile, sheet: str | int, rows: int | None = None) -> pd.DataFrame:
    return book.parse(sheet, header=None, dtype=object, na_filter=False, nrows=rows)


def _header_of(grid: pd.DataFrame, log: LogFormat) -> tuple[int, list[str]]:
    if log.no_header:
        return -1, [""] * len(grid.columns)
    rows = [list(map(str, row)) for row in grid.head(SAMPLE_ROWS).to_numpy()]
    at = find_header(rows, log.header_names)
    return at, [name.strip() for name in rows[at]]


def _sheets_of(book: pd.ExcelFile, log: LogFormat) -> list[str | int]:
    """The one asked for, or else all that are visible."""
    if isinstance(log.sheet, int) or log.sheet in book.sheet_names:
        return [log.sheet]
    if log.sheet is not None:
        raise InputError(f"there is no sheet {log.sheet!r}{nearest(log.sheet, book.sheet_names)}")
    shown = (sheet for sheet in book.book.sheets_metadata if sheet.visible == SheetVisibleEnum.Visible)
    return [sheet.name for sheet in shown if sheet.typ == SheetTypeEnum.WorkSheet] or [0]


def _check_size(source: Source) -> None:
    """Reading each member through also shows whether its stated size is true."""
    if not zipfile.is_zipfile(source.path):
        return
    with zipfile.ZipFile(source.path) as archive:
        source.check_unpacked(sum(member.file_size for member in archive.infolist()))
        for member in archive.infolist():
            rows, columns = 0, 26
            with archive.open(member) as stream:
                while chunk := stream.read(MAX_LINE_BYTES):
                    last_row = _ROW.match(chunk, max(chunk.rfind(b'row r="'), 0))
                    rows = max(rows, int(last_row[1]) if last_row else 0)
                    # Finding the furthest column takes long, and a short sheet fits at any width.
                    if len(chunk) == MAX_LINE_BYTES or not source.fits(rows * _MOST_COLUMNS * _CELL_BYTES):
                        columns = max([columns, *map(_column_number, set(_FAR_COLUMN.findall(chunk)))])
            source.check_unpacked(rows * columns * _CELL_BYTES)


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(letters)))
