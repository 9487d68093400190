"""Reads text whose cells are separated by commas, semicolons, tabs or bars."""

import csv
from collections import Counter
from collections.abc import Hashable
from itertools import chain, islice
from typing import NamedTuple

from ..header import SAMPLE_ROWS, columns_to_load, find_header, plain
from ..options import LogFormat
from ..source import Source
from ..table import Table
from ..values.cells import row_fault
from .separated_rows import Rows

_SAMPLE_BYTES = 1 << 18
_SEPARATORS = [",", ";", "\t", "|"]


def _sniff_separator(sample: str) -> str:
    from clevercsv.consistency import ConsistencyDetector
    from clevercsv.dialect import SimpleDialect

    dialects = [SimpleDialect(separator, '"', "") for separator in _SEPARATORS]
    scores = ConsistencyDetector().compute_consistency_scores(sample, dialects)
    return str(max(dialects, key=lambda dialect: scores[dialect].Q or 0).delimiter)


def read(source: Source, log: LogFormat) -> Table:
    lines = [line.decode(errors="ignore") for line in source.head[:_SAMPLE_BYTES].splitlines(True)[:SAMPLE_ROWS]]
    separator = _separator_of(lines, log)
    layout = _layout_of(lines, separator, log)
    header, blocks = layout.header, source.blocks()
    surplus = [place for place in range(layout.named, len(header)) if not header[place]]
    places = sorted({*columns_to_load(header, log), *surplus})
    body = chain([next(blocks)[len("".join(lines[: layout.lines]).encode()) :]], blocks)
    read = Rows(separator, len(header), places, layout.first_row).columns_in(body)
    columns = dict(zip(places, read, strict=True))
    for column in map(columns.__getitem__, surplus):
        if (filled := ~column.is_blank).any():
            raise row_fault(column.rows, filled, "it has more cells than the header")
    return Table(header, columns, log.but(from_text=True))


class _Layout(NamedTuple):
    header: list[Hashable]  # a name for each cell of a row
    named: int  # how many cells the header has itself
    lines: int = 0  # those before the first row
    first_row: int = 1  # its number


def _layout_of(lines: list[str], separator: str, log: LogFormat) -> _Layout:
    if log.no_header:
        widths = Counter(len(row) for row in csv.reader(lines, delimiter=separator) if any(row))
        width = max(widths, key=widths.__getitem__, default=1)
        return _Layout([""] * width, width)
    rows = [_cells(line, separator) for line in lines]
    at = find_header(rows, log.columns)
    reader = csv.reader(lines[at:], delimiter=separator, skipinitialspace=True)
    header: list[Hashable] = [name.strip() for name in next(reader)]
    header_lines = at + reader.line_num
    # Some programs end each row, or the header alone, with a separator.
    widths = Counter(len(row) for row in islice(reader, SAMPLE_ROWS) if row and not any(row[len(header) :]))
    width = max(widths, key=widths.__getitem__, default=len(header))
    header = header if any(header[width:]) else [*header, *[""] * width][:width]
    return _Layout(header, len(rows[at]), header_lines, at + 2)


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
