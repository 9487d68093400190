"""Reads text whose cells are separated by commas, semicolons, tabs or bars."""

import csv
import io
from collections import Counter
from itertools import islice
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute
import pyarrow.csv

from ...model.errors import InputError, counted
from ...model.limits import MAX_LINE_BYTES
from ..header import SAMPLE_ROWS, columns_to_load, find_header, plain
from ..options import LogFormat
from ..source import Source
from ..values.cells import row_fault
from ..values.text import to_pandas
from . import Table

_SAMPLE_BYTES = 1 << 18
_SEPARATORS = [",", ";", "\t", "|"]


def read(source: Source, log: LogFormat) -> Table:
    return Table(_read_separated(source.text, log), log.but(from_text=True))


def _sniff_separator(sample: str) -> str:
    from clevercsv.consistency import ConsistencyDetector
    from clevercsv.dialect import SimpleDialect

    dialects = [SimpleDialect(separator, '"', "") for separator in _SEPARATORS]
    scores = ConsistencyDetector().compute_consistency_scores(sample, dialects)
    return str(max(dialects, key=lambda dialect: scores[dialect].Q or 0).delimiter)


def _read_separated(text: bytes, log: LogFormat) -> pd.DataFrame:
    lines = [line.decode(errors="ignore") for line in text[:_SAMPLE_BYTES].splitlines(True)[:SAMPLE_ROWS]]
    separator = _separator_of(lines, log)
    rows = [_cells(line, separator) for line in lines]
    if log.no_header:
        widths = Counter(len(row) for row in csv.reader(lines, delimiter=separator) if any(row))
        width = max(widths, key=widths.__getitem__, default=1)
        return _parse_rows(text, separator, width, list(range(width)), first_row=1)
    at = find_header(rows, log.columns)
    reader = csv.reader(lines[at:], delimiter=separator, skipinitialspace=True)
    header = [name.strip() for name in next(reader)]
    body = text[len("".join(lines[: at + reader.line_num]).encode()) :] or b"\n"
    # Some programs end each row, or the header alone, with a separator.
    widths = Counter(len(row) for row in islice(reader, SAMPLE_ROWS) if row and not any(row[len(header) :]))
    width = max(widths, key=widths.__getitem__, default=len(header))
    header = header if any(header[width:]) else [*header, *[""] * width][:width]
    places = sorted({*columns_to_load(header, log), *(place for place, name in enumerate(header) if not name)})
    frame = _parse_rows(body, separator, len(header), places, first_row=at + 2)
    for place in places:
        if place >= len(rows[at]) and (filled := (frame[str(place)] != "").to_numpy()).any():
            raise row_fault(frame.index, filled, "it has more cells than the header")
    return frame.set_axis([header[place] for place in places], axis="columns")


def _cells(line: str, separator: str) -> list[str]:
    return next(csv.reader([line[: csv.field_size_limit()]], delimiter=separator), [])


def _separator_of(lines: list[str], log: LogFormat) -> str:
    """The one that sets most of the named columns apart, since baskets may hold more of another."""
    names = set(map(plain, log.columns))
    named = {
        separator: max(len(names.intersection(map(plain, _cells(line, separator)))) for line in lines)
        for separator in _SEPARATORS
    }
    best = [separator for separator in _SEPARATORS if named[separator] == max(named.values())]
    return best[0] if len(best) == 1 and not log.no_header else _sniff_separator("".join(lines))


def _parse_rows(body: bytes, separator: str, width: int, places: list[int], first_row: int) -> pd.DataFrame:
    columns, odd_rows = [str(place) for place in places], list[Any]()

    def set_aside(row: Any) -> str:
        odd_rows.append(row)
        return "skip"

    def parse(carefully: bool) -> pa.Table:
        """Rows of the wrong width have a number only on one thread."""
        names, handler = list(map(str, range(width))), set_aside if carefully else None
        return pyarrow.csv.read_csv(
            pa.BufferReader(body),
            pyarrow.csv.ReadOptions(use_threads=not carefully, block_size=MAX_LINE_BYTES, column_names=names),
            pyarrow.csv.ParseOptions(
                delimiter=separator, newlines_in_values=True, ignore_empty_lines=False, invalid_row_handler=handler
            ),
            pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(columns, pa.string()), include_columns=columns),
        )

    try:
        table = parse(carefully=False)
    except pa.ArrowInvalid:
        table = parse(carefully=True)
    if faulty := [row for row in odd_rows if row.text.strip(f'{separator} \t"')]:
        row = faulty[0]
        raise InputError(
            f"row {row.number + first_row - 1} has {row.actual_columns} cells where {width} are expected: "
            f"{row.text[:80]!r}. Is a {separator!r} or a quote inside a cell unquoted? "
            f"({counted(len(faulty), 'row')} affected)"
        )
    padded_quotes = f'{separator} "'.encode() in body
    frame = to_pandas(pa.table({name: _trimmed(table[name], padded_quotes) for name in columns}))
    numbers = np.delete(np.arange(len(frame) + len(odd_rows)), [row.number - 1 for row in odd_rows])
    if b'"' in body and len(frame) + len(odd_rows) < (body.count(b"\n") or body.count(b"\r")):
        _check_quotes(body, separator, width, first_row)
    return frame.set_axis(numbers + first_row)


def _trimmed(cells: pa.ChunkedArray, padded_quotes: bool) -> pa.ChunkedArray:
    if padded_quotes:  # as in: a, "b"
        cells = pyarrow.compute.replace_substring_regex(cells, '^ +"(.*)" *$', r"\1")
    return pyarrow.compute.utf8_trim_whitespace(cells)


def _check_quotes(body: bytes, separator: str, width: int, first_line: int) -> None:
    """A cell may span lines, but a stray quote also swallows the rows after it, up to the next one."""
    lines = io.StringIO(body.decode(), newline="").readlines()
    reader, done = csv.reader(lines, delimiter=separator, strict=True), 0
    try:
        for _ in reader:
            if reader.line_num > done + 1 and _are_whole_rows(lines[done : reader.line_num], separator, width):
                raise InputError(
                    f"line {first_line + done} opens a quote, so that one cell holds whole rows: "
                    f"mend or double the quote ({counted(reader.line_num - done, 'row')} affected)"
                )
            done = reader.line_num
    except csv.Error as error:
        raise InputError(f"line {first_line + done} opens a quote that is not closed at the end of a cell") from error


def _are_whole_rows(lines: list[str], separator: str, width: int) -> bool:
    widths = [line.count(separator) + 1 for line in lines if line.strip()]
    return len(widths) > 1 and min(widths) >= width and 2 * widths.count(width) >= len(widths)
