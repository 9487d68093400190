"""Parses the rows of separated text, a block at a time, and refuses those that are broken."""

import csv
import io
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import chain, pairwise
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute
import pyarrow.csv

from ...model.errors import InputError, counted
from ...model.limits import MAX_LINE_BYTES
from ..source import line_breaks
from .separated_spelling import STAND_IN, with_quoted_words_kept


@dataclass
class Rows:
    separator: str
    width: int
    places: list[int]  # of the columns to load
    first_row: int  # its number in the file
    shown_separator: str  # as the file has it
    _rows: int = 0  # so far
    _lines: int = 0
    _faults: list[str] = field(default_factory=list)  # of rows of another width; only the first has its text
    _quote_fault: InputError | None = None

    def numbered_in(self, blocks: Iterable[bytes]) -> Iterator[tuple[pa.Table, pd.Index]]:
        yield from self._batches(blocks)
        if self._faults:
            raise InputError(
                f"{self._faults[0]}. Is a {self.shown_separator!r} or a quote inside a cell unquoted? "
                f"({counted(len(self._faults), 'row')} affected)"
            )
        if self._quote_fault:
            raise self._quote_fault

    def _batches(self, blocks: Iterable[bytes]) -> Iterator[tuple[pa.Table, pd.Index]]:
        rest = b""  # from a row whose quoted cell goes on in the next block
        for block, following in pairwise(chain(blocks, [None])):
            block, rest = rest + (block or b"\n"), b""
            block = with_quoted_words_kept(self.separator, block) if b'"' in block else block
            table, odd_rows = self._parse(block + block[-1:])  # a quote that is still open swallows that empty line
            lines = line_breaks(block)
            if b'"' in block and len(table) + len(odd_rows) <= lines:
                rest = self._check_quotes(block, is_last=following is None)
                if rest:
                    block, lines = block[: -len(rest)], lines - line_breaks(rest)
                    table, odd_rows = self._parse(block + (block[-1:] or b"\n"))
            table = table.slice(0, max(len(table) - 1, 0))
            self._note(odd_rows)
            rows = pd.RangeIndex(len(table) + len(odd_rows)) + self.first_row + self._rows
            self._rows, self._lines = self._rows + len(table) + len(odd_rows), self._lines + lines
            if self._quote_fault:  # the rows no longer have their true numbers, and the file will be refused
                continue
            if f'{self.separator} "'.encode() in block:  # as in: a, "b"
                cells = [pyarrow.compute.replace_substring_regex(each, '^ +"(.*)" *$', r"\1") for each in table.columns]
                table = pa.table(cells, table.column_names)
            yield table, pd.Index(np.delete(rows, [row.number - 1 for row in odd_rows])) if odd_rows else rows

    def _parse(self, block: bytes) -> tuple[pa.Table, list[Any]]:
        """Also gives the rows of another width, which it leaves out."""
        names, columns, odd_rows = list(map(str, range(self.width))), list(map(str, self.places)), list[Any]()

        def set_aside(row: Any) -> str:
            odd_rows.append(row)
            return "skip"

        table = pyarrow.csv.read_csv(
            pa.BufferReader(block),
            pyarrow.csv.ReadOptions(use_threads=False, block_size=len(block) + 1, column_names=names),
            pyarrow.csv.ParseOptions(
                delimiter=self.separator,
                newlines_in_values=True,
                ignore_empty_lines=False,
                invalid_row_handler=set_aside,
            ),
            pyarrow.csv.ConvertOptions(
                check_utf8=False, column_types=dict.fromkeys(columns, pa.string()), include_columns=columns
            ),
        )
        return table, odd_rows

    def _note(self, odd_rows: list[Any]) -> None:
        for row in odd_rows:
            if row.text.strip(f'{self.separator} \t"'):
                number = self.first_row + self._rows + row.number - 1
                cells = f"{row.actual_columns} cells where {self.width} are expected"
                text = row.text[:80].replace(STAND_IN, self.shown_separator)
                self._faults.append("" if self._faults else f"row {number} has {cells}: {text!r}")

    def _check_quotes(self, block: bytes, is_last: bool) -> bytes:
        """A cell may span lines, but a stray quote also swallows the rows after it, up to the next one.

        Returns the row that the block leaves unfinished, if any.
        """
        lines, done = io.StringIO(block.decode(), newline="").readlines(), 0
        reader = csv.reader(lines, delimiter=self.separator, strict=True)
        try:
            for _ in reader:
                if reader.line_num > done + 1 and self._are_whole_rows(lines[done : reader.line_num]):
                    affected = counted(reader.line_num - done, "row")
                    cause = f", so that one cell holds whole rows: mend or double the quote ({affected} affected)"
                    break
                done = reader.line_num
            else:
                return b""
        except csv.Error:
            rest, cause = "".join(lines[done:]).encode(), " that is not closed at the end of a cell"
            if not is_last and reader.line_num == len(lines) and len(rest) < MAX_LINE_BYTES:
                return rest
        fault = InputError(f"line {self.first_row + self._lines + done} opens a quote{cause}")
        self._quote_fault = self._quote_fault or fault
        return b""

    def _are_whole_rows(self, lines: list[str]) -> bool:
        widths = [line.count(self.separator) + 1 for line in lines if line.strip()]
        return len(widths) > 1 and min(widths) >= self.width and 2 * widths.count(self.width) >= len(widths)
