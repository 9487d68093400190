"""`tus.read`."""

import re
from os import PathLike
from pathlib import Path
from typing import Any

from ..model.database import Database
from .log_format import LogFormat
from .source import blaming, kind_of, name_of, read_if_text
from .spmf import parse_database

_FIRST_DATA_LINE = re.compile(rb"^[ \t]*[^#%@\s][^\r\n]*", re.MULTILINE)
_SPMF_WORD = re.compile(rb"\d\[|\s-[12](\s|$)")
_SEPARATOR = re.compile(rb"[,;\t|]")


def read(path: str | PathLike[str], **columns: Any) -> Database:
    """Read an SPMF file or an event log (CSV, TSV, Parquet, xlsx). The path "-" is standard input.

    Keywords for a log:
        sequence, time, item: The columns that say whose event it is, when, and of what.
        utility: A column, or a number that every row is worth.
        quantity, price: Columns to multiply, in place of `utility`. The price may instead be a table:
            a mapping from item to price, or a file of those two columns.
        period: "hour", "day", "week" or "month", to group times into itemsets.
        date_order: "day", "month" or "year", where dates do not show which comes first.
        decimal: "." or ",", where numbers do not show which is the decimal mark.
        sheet: The sheet of a workbook; by default the first.
        encoding: For text that is not UTF-8, UTF-16 or Windows-1252.
    """
    path, log = Path(path).expanduser(), LogFormat(**columns)
    with blaming(name_of(path)):
        data = read_if_text(path, log.encoding)
        if data is not None and not log.columns and _is_spmf(path, data):
            return parse_database(data)
        from .events import from_frame
        from .tables import read_table

        frame, log = read_table(path, data, log)
        return from_frame(frame, log)


def _is_spmf(path: Path, data: bytes) -> bool:
    line = _FIRST_DATA_LINE.search(data)
    if line is None or _SPMF_WORD.search(line[0]):
        return True
    return kind_of(path) not in (".csv", ".tsv") and not _SEPARATOR.search(data, line.start(), line.end() + 1000)
