"""Takes the columns that a log names from a table, and the rows that hold data."""

from collections.abc import Hashable

import numpy as np
import pandas as pd

from ...native import Array
from ..header import places_of
from ..options import LogFormat
from ..table import Table
from ..values.cells import LogColumn

Columns = dict[Hashable, LogColumn]  # by the name that the log gives


def select(table: Table) -> Columns:
    """The named columns, less the rows that are empty in all of them, and the headers of files that were joined."""
    log = table.log
    columns = {
        name: table.columns[place]._replace(name=place + 1 if log.no_header else table.header[place])
        for name, place in places_of(table.header, log).items()
    }
    is_empty: Array | bool = True
    is_header: Array | bool = log.from_text and not log.no_header
    for column in columns.values():
        if np.any(is_empty):
            is_empty &= column.is_blank
        if np.any(is_header):
            is_header &= column.rows_with((pd.Series(column.values) == column.name).to_numpy(bool, na_value=False))
    return taking(columns, ~np.logical_or(is_empty, is_header))


def taking(columns: Columns, kept: Array) -> Columns:
    if kept.all():
        return columns
    rows = next(iter(columns.values())).rows[kept]
    return {name: column.holding(column.codes[kept], rows) for name, column in columns.items()}


def fill_down(columns: Columns, log: LogFormat) -> tuple[Columns, Array]:
    """Give each blank cell of those columns the value above it. Marks the rows that got one."""
    columns, filled = dict(columns), np.zeros(len(columns[log.item[0]].codes), bool)
    for name in log.fill_down:
        above, got_one = rows_above(column := columns[name])
        columns[name] = column.holding(column.codes[above], column.rows)
        filled |= got_one
    return columns, filled


def rows_above(column: LogColumn) -> tuple[Array, Array]:
    """For each row, the last one up to it that is not blank. Marks the blank ones that have such a row."""
    blank = column.is_blank
    above = np.maximum.accumulate(np.where(blank, 0, np.arange(len(blank), dtype=np.int32)))
    return above, blank & ~blank[above]
