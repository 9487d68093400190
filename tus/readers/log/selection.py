"""Finds the columns that a log names in a frame, and the rows that hold data."""

from collections.abc import Hashable
from decimal import Decimal

import numpy as np
import pandas as pd

from ...model.amounts import number_in
from ...model.errors import InputError, nearest
from ...native import Array
from ..header import find_column, list_columns, numbered
from ..options import LogFormat
from ..values.cells import is_blank

Cells = dict[Hashable, pd.Series]


def header_of(frame: pd.DataFrame, log: LogFormat) -> list[Hashable]:
    return numbered(len(frame.columns)) if log.no_header else list(frame.columns)


def constant_utility(header: list[Hashable], log: LogFormat) -> Decimal | None:
    """`utility`, if it is a number and not a column's name."""
    number = None if log.utility is None else number_in(log.utility)
    if number is None:
        return None
    place = find_column(header, log.utility)
    if number == 1 and place is not None and place in [find_column(header, name) for name in log.keys]:
        return number
    if log.no_header and place == 0:
        raise InputError("--utility 1 could count rows or name column 1: give --utility 1.0 to count, or --price 1")
    return None if place is not None or (log.no_header and str(log.utility).isdigit()) else number


def select(frame: pd.DataFrame, header: list[Hashable], log: LogFormat) -> Cells:
    """The named columns, less the rows that are empty in all of them, and the headers of files that were joined."""
    cells = {}
    for name in log.columns:
        place = find_column(header, name)
        if place is None:
            hint = " Without a header row, give --no-header." if str(name).isdigit() and not log.no_header else ""
            raise InputError(f"there is no column {name!r}{nearest(name, header)}. {list_columns(header)}{hint}")
        cells[name] = frame.iloc[:, place].rename(header[place])
    empty, headers = np.arange(len(frame)), np.arange(len(frame) if log.from_text and not log.no_header else 0)
    for column in cells.values():
        if len(empty):
            empty = empty[is_blank(_rows_of(column, empty))]
        if len(headers):
            headers = headers[(_rows_of(column, headers) == column.name).to_numpy(bool, na_value=False)]
    if not (len(empty) or len(headers)):
        return cells
    kept = np.ones(len(frame), bool)
    kept[empty] = kept[headers] = False
    return {name: column[kept] for name, column in cells.items()}


def _rows_of(column: pd.Series, places: Array) -> pd.Series:
    return column if len(places) == len(column) else column.take(places)


def fill_down(cells: Cells, log: LogFormat) -> tuple[Cells, Array]:
    """Give each blank cell of those columns the value above it. Marks the rows that got one."""
    cells, places = dict(cells), np.arange(len(cells[log.item[0]]))
    filled = np.zeros(len(places), bool)
    for name in log.fill_down:
        blank = is_blank(cells[name])
        above = np.maximum.accumulate(np.where(blank, 0, places))
        cells[name] = cells[name].take(above).set_axis(cells[name].index)
        filled |= blank & ~blank[above]
    return cells, filled
