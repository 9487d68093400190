"""Keeps the rows that have given values."""

from collections.abc import Hashable
from typing import Any

import numpy as np
import pandas as pd

from ...model.amounts import number_in
from ...model.errors import InputError, nearest
from ...model.items import looks_among
from ...native import Array
from ..options import LogFormat
from ..values.cells import LogColumn
from ..values.text import looks_of
from .selection import Columns


def rows_meeting(columns: Columns, log: LogFormat) -> Array:
    """Values for one column are alternatives, and every column must have one."""
    by_column: dict[Hashable, Array] = {}
    for name, values in log.where.items():
        column = columns[name]
        if not column.are_distinct or not values:
            raise InputError(f"where needs single values in column {column.name!r}, and at least one to keep")
        by_column[column.name] = _rows_with_any(column, values) | by_column.get(column.name, False)
    kept = np.logical_and.reduce(list(by_column.values()))
    if not kept.any():
        raise InputError(f"no row has {in_words(log)}")
    return kept


def _rows_with_any(column: LogColumn, wanted: list[Any]) -> Array:
    looks, kept = looks_of(column.values), np.zeros(len(column.codes), bool)
    for value in wanted:
        rows = (
            column.is_blank if value is None or value == "" else column.rows_with(_equal(column.values, looks, value))
        )
        if not rows.any():
            raise InputError(f"no row has {value!r} in column {column.name!r}{nearest(value, looks[:100_000])}")
        kept |= rows
    return kept


def _equal(values: pd.Index, looks: pd.Series, wanted: Any) -> Array:
    """A command line has only text, where a column may hold numbers, truth values or dates."""
    if values.inferred_type == "boolean":
        return (looks.str.lower() == str(wanted).lower()).to_numpy(bool)
    if values.inferred_type in ("floating", "decimal", "mixed-integer-float"):
        return np.array([number_in(value) == number_in(wanted) for value in values], bool)
    if isinstance(values, pd.DatetimeIndex):
        return np.asarray(values == (wanted if isinstance(wanted, pd.Timestamp) else str(wanted)))
    spelled, (look,) = (looks == str(wanted).strip()).to_numpy(bool), looks_among([wanted])
    return spelled if spelled.any() else looks.isin([look, f"{look}.0"]).to_numpy(bool)


def in_words(log: LogFormat) -> str:
    return ", and ".join(
        f"{name} = {' or '.join('a blank' if value in (None, '') else str(value) for value in values)}"
        for name, values in log.where.items()
    )
