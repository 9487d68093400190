"""Reads text whose cells are separated by commas, semicolons, tabs or bars."""

import csv
import io
from collections import Counter
from collections.abc import Hashable
from itertools import islice
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute
import pyarrow.csv

from ..model.errors import InputError
from ..model.limits import MAX_LINE_BYTES
from .formats import Table
from .header import SAMPLE_ROWS, columns_to_load, find_header
from .log_format import LogFormat
from .source import Source
from .text import to_pandas

_SAMPLE_BYTES = 1 << 18
_SEPARATORS = [",", ";", "\t", "|"]


def read(source: Source, log: LogFormat) -> Table:
    frame, separator = _read_separated(source.text, log.columns)
    return Table(frame, log.but(from_text=True, commas_likely=separator == ";"))


def _sniff_separator(sample: str) -> str:
    from clevercsv.consistency import ConsistencyDetector
    from clevercsv.dialect import SimpleDialect

    dialects = [SimpleDialect(separator, '"', "") for separator in _SEPARATORS]
    scores = ConsistencyDetector().compute_consistency_scores(sample, dialects)
    return str(max(dialects, key=lambda dialect: scores[dialect].Q or 0).delimiter)


def _read_separated(text: bytes, names: list[Hashable]) -> tuple[pd.DataFrame, str]:
    lines = [line.decode(errors="ignore") for line in text[:_SAMPLE_BYTES].splitlines(True)[:SAMPLE_ROWS]]
    separator = _sniff_separator("".join(lines))
    rows = [next(csv.reader([line[: csv.field_size_limit()]], delimiter=separator), []) for line in lines]
    at = find_header(rows, names)
    reader = csv.reader(lines[at:], delimiter=separator, skipinitialspace=True)
    header = [name.strip() for name in next(reader)]
    body = text[len("".join(lines[: at + reader.line_num]).encode()) :] or b"\n"
    # Some programs end each row, or the header alone, with a separator.
    widths = Counter(len(row) for row in islice(reader, SAMPLE_ROWS) if row and not any(row[len(header) :]))
    width = max(widths, key=widths.__getitem__, default=len(header))
    header = header if any(header[width:]) else [*header, *[""] * width][:width]
    places = sorted({*columns_to_load(header, names), *(place for place, name in enumerate(header) if not name)})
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
    frame = to_pandas(pa.table({name: _trimmed(table[name], padded_quotes) for name in columns}))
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
