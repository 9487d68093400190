"""Reads text whose cells are set apart by commas, semicolons, tabs, bars or a given separator."""

import csv
from collections import Counter
from collections.abc import Hashable
from functools import partial
from itertools import chain, islice
from typing import NamedTuple

from ...model.errors import InputError
from ..header import SAMPLE_ROWS, columns_to_load, find_header, plain
from ..options import LogFormat
from ..source import Source, line_breaks
from ..table import Batches
from .separated_rows import Rows
from .separated_spelling import STAND_IN, with_stand_in

_SAMPLE_BYTES = 1 << 18
_NAMED_SEPARATORS = {"\\t": "\t", "tab": "\t"}  # a tab is hard to type
_SEPARATORS = [",", ";", "\t", "|"]


def _sniff_separator(sample: str, candidates: list[str]) -> str:
    from clevercsv.consistency import ConsistencyDetector
    from clevercsv.dialect import SimpleDialect

    dialects = [SimpleDialect(separator, '"', "") for separator in candidates]
    scores = ConsistencyDetector().compute_consistency_scores(sample, dialects)
    return str(max(dialects, key=lambda dialect: scores[dialect].Q or 0).delimiter)


def read(source: Source, log: LogFormat) -> Batches:
    blocks, separator = source.blocks(), _NAMED_SEPARATORS.get(log.separator, log.separator)
    if separator and {*separator} & {*'"\r\n'}:
        raise InputError("a separator cannot hold a quote or a line break")
    if separator and (separator == " " or len(separator.encode()) > 1):
        blocks, separator = map(partial(with_stand_in, separator), blocks), STAND_IN
    first = next(blocks)
    lines = _first_lines(first)
    separator = separator or _separator_of(lines, log)
    layout = _layout_of(lines, separator, log)
    header = layout.header
    surplus = [place for place in range(layout.named, len(header)) if not header[place]]
    places = sorted({*columns_to_load(header, log), *surplus})
    body = chain([first[len("".join(lines[: layout.lines]).encode()) :]], blocks)
    numbered = Rows(separator, len(header), places, layout.first_row, log.separator or separator).numbered_in(body)
    is_plain = source.path.is_file() and not source.is_packed
    rows = source.path.stat().st_size * line_breaks(first) // len(first) if is_plain and not log.encoding else None
    return Batches(header, places, log.but(from_text=True), numbered, rows, is_padded=True, surplus=tuple(surplus))


def separator_and_titles(source: Source, log: LogFormat) -> tuple[str, int] | None:
    """The separator, and the count of lines above the header. None unless that has one of the log's columns."""
    if not (lines := _first_lines(source.head)):
        return None
    separator = _separator_of(lines, log)
    rows = [_cells(line, separator) for line in lines]
    at = find_header(rows, log.header_names)
    return None if set(map(plain, log.header_names)).isdisjoint(map(plain, rows[at])) else (separator, at)


def _first_lines(text: bytes) -> list[str]:
    return [line.decode(errors="ignore") for line in text[:_SAMPLE_BYTES].splitlines(True)[:SAMPLE_ROWS]]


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
    at = find_header(rows, log.header_names)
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
    names = set(map(plain, log.header_names))
    named = {
        separator: max(len(names.intersection(map(plain, _cells(line, separator)))) for line in lines)
        for separator in _SEPARATORS
    }
    best = [separator for separator in _SEPARATORS if named[separator] == max(named.values())]
    if len(best) == 1 and not log.no_header:
        return best[0]
    between_steps = log.path is not None and log.item_separator  # a table of paths may have no other column
    return _sniff_separator("".join(lines), [each for each in _SEPARATORS if each != between_steps])
