"""Reads a table file into a DataFrame whose index holds each row's number in the file."""

import csv
import io
from collections import Counter
from collections.abc import Hashable, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute
import pyarrow.csv

from ..model.errors import InputError
from ..model.limits import MAX_LINE_BYTES
from .log_format import LogFormat, find_column, plain
from .source import PARQUET

_SAMPLE_ROWS = 60  # the header must be among these
_SAMPLE_BYTES = 1 << 18
_SEPARATORS = [",", ";", "\t", "|"]


def read_table(path: Path, text: bytes | None, log: LogFormat) -> tuple[pd.DataFrame, LogFormat]:
    """Load the columns that `log` names, or all if it names none. `text` is None for a binary file.

    Also returns the format, with what the file has shown of it.
    """
    if text is not None:
        frame, separator = _read_separated(text, log.columns)
        return frame, replace(log, from_text=True, commas_likely=separator == ";")
    if path.suffix.lower() in PARQUET:
        return _read_parquet(path, log.columns), log
    return _read_workbook(path, log), replace(log, from_text=True)


def _wanted(header: Sequence[Hashable], names: list[Hashable]) -> list[int]:
    """The positions to load. If a name is missing, all of them, so that the error can list them."""
    places = [find_column(list(header), name) for name in names]
    found = {place for place in places if place is not None}
    unknown = [name for name, place in zip(names, places, strict=True) if place is None]
    enough = len(names) > 3 and all(str(name).replace(".", "").isdigit() for name in unknown)
    return sorted(found) if enough else list(range(len(header)))


def _find_header(rows: list[list[str]], names: list[Hashable]) -> int:
    """The first row with the most named columns or, among equals, the most cells: a title has few."""
    wanted = set(map(plain, names))
    scores = [(len(wanted.intersection(map(plain, row))), sum(bool(cell.strip()) for cell in row)) for row in rows]
    if not scores or max(scores)[1] == 0:
        raise InputError("the file is empty: a log needs a header row")
    named, cells = max(scores)
    return next(index for index, score in enumerate(scores) if score[0] == named and 2 * score[1] > cells)


def _read_parquet(path: Path, names: list[Hashable]) -> pd.DataFrame:
    import pyarrow.parquet

    header = pyarrow.parquet.read_schema(path).names
    table = pyarrow.parquet.read_table(path, columns=[header[place] for place in _wanted(header, names)])
    frame = table.to_pandas(ignore_metadata=True, integer_object_nulls=True)
    return frame.set_axis(pd.RangeIndex(1, len(frame) + 1))


def _read_workbook(path: Path, log: LogFormat) -> pd.DataFrame:
    grid = pd.read_excel(path, log.sheet or 0, header=None, dtype=object, na_filter=False, engine="calamine")
    rows = grid.head(_SAMPLE_ROWS).astype("str").to_numpy().tolist()
    at = _find_header(rows, log.columns)
    header = [name.strip() for name in rows[at]]
    places = _wanted(header, log.columns)
    frame = grid.iloc[at + 1 :, places].map(lambda cell: cell.strip() if isinstance(cell, str) else cell)
    return frame.set_axis([header[place] for place in places], axis="columns").set_axis(frame.index + 1)


def _sniff_separator(sample: str) -> str:
    from clevercsv.consistency import ConsistencyDetector
    from clevercsv.dialect import SimpleDialect

    dialects = [SimpleDialect(separator, '"', "") for separator in _SEPARATORS]
    scores = ConsistencyDetector().compute_consistency_scores(sample, dialects)
    return str(max(dialects, key=lambda dialect: scores[dialect].Q or 0).delimiter)


def _read_separated(text: bytes, names: list[Hashable]) -> tuple[pd.DataFrame, str]:
    lines = [line.decode(errors="ignore") for line in text[:_SAMPLE_BYTES].splitlines(True)[:_SAMPLE_ROWS]]
    separator = _sniff_separator("".join(lines))
    rows = [next(csv.reader([line[: csv.field_size_limit()]], delimiter=separator), []) for line in lines]
    at = _find_header(rows, names)
    reader = csv.reader(lines[at:], delimiter=separator, skipinitialspace=True)
    header = [name.strip() for name in next(reader)]
    body = text[len("".join(lines[: at + reader.line_num]).encode()) :] or b"\n"
    # Some programs end each row, or the header alone, with a separator.
    widths = Counter(len(row) for row in islice(reader, _SAMPLE_ROWS) if row and not any(row[len(header) :]))
    width = max(widths, key=widths.__getitem__, default=len(header))
    header = header if any(header[width:]) else [*header, *[""] * width][:width]
    places = sorted({*_wanted(header, names), *(place for place, name in enumerate(header) if not name)})
    frame = _parse_rows(body, separator, len(header), places, first_row=at + 2)
    for place in places:
        if place >= len(rows[at]) and (filled := frame.index[frame[str(place)] != ""]).size:
            raise InputError(f"row {filled[0]} has more cells than the header")
    return frame.set_axis([header[place] for place in places], axis="columns"), separator


def _parse_rows(body: bytes, separator: str, width: int, places: list[int], first_row: int) -> pd.DataFrame:
    columns, odd_rows = [str(place) for place in places], list[Any]()

    def skip_if_blank(row: Any) -> str:
        odd_rows.append(row)
        return "error" if row.text.strip(f'{separator} \t"') else "skip"

    def parse(carefully: bool) -> pa.Table:
        """Rows of the wrong width have a number only on one thread."""
        names, handler = list(map(str, range(width))), skip_if_blank if carefully else None
        return pyarrow.csv.read_csv(
            pa.BufferReader(body),
            pyarrow.csv.ReadOptions(use_threads=not carefully, block_size=MAX_LINE_BYTES, column_names=names),
            pyarrow.csv.ParseOptions(
                delimiter=separator, newlines_in_values=True, ignore_empty_lines=False, invalid_row_handler=handler
            ),
            pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(columns, pa.string()), include_columns=columns),
        )

    try:
        try:
            table = parse(carefully=False)
        except pa.ArrowInvalid:
            table = parse(carefully=True)
    except pa.ArrowInvalid as error:
        if not odd_rows:
            raise
        row = odd_rows[-1]
        raise InputError(
            f"row {row.number + first_row - 1} has {row.actual_columns} cells where the header has {width}: "
            f"{row.text[:80]!r}. Is a {separator!r} or a quote inside a cell unquoted?"
        ) from error
    padded_quotes = f'{separator} "'.encode() in body
    frame = pa.table({name: _trimmed(table[name], padded_quotes) for name in columns}).to_pandas()
    numbers = np.delete(np.arange(len(frame) + len(odd_rows)), [row.number - 1 for row in odd_rows])
    if b'"' in body and len(frame) + len(odd_rows) < (body.count(b"\n") or body.count(b"\r")):
        _check_quotes(body, separator, first_row)
    return frame.set_axis(numbers + first_row)


def _trimmed(cells: pa.ChunkedArray, padded_quotes: bool) -> pa.ChunkedArray:
    if padded_quotes:  # as in: a, "b"
        cells = pyarrow.compute.replace_substring_regex(cells, '^ +"(.*)" *$', r"\1")
    return pyarrow.compute.utf8_trim_whitespace(cells)


def _check_quotes(body: bytes, separator: str, row: int) -> None:
    """A cell may span lines, but the quick parser also lets a stray quote swallow the rows after it."""
    try:
        for _ in csv.reader(io.StringIO(body.decode(), newline=""), delimiter=separator, strict=True):
            row += 1
    except csv.Error as error:
        raise InputError(f"row {row} opens a quote that is not closed at the end of a cell") from error
