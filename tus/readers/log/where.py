"""Keeps the rows that meet the conditions of `where`."""

from collections.abc import Hashable, Iterator
from decimal import Decimal
from typing import Any

import numpy as np
import pandas as pd

from ...model.amounts import number_in
from ...model.errors import InputError, nearest
from ...model.items import normalised_names
from ...native import Array
from ..conditions import Condition, in_words
from ..options import LogFormat
from ..values.cells import LogColumn
from ..values.numbers import read_numbers
from .missing import missing_spellings
from .selection import Columns
from .times import spelling_of
from .where_dates import Placed, placed_in_time, reading_of


def rows_meeting(columns: Columns, log: LogFormat) -> Array:
    """Values that a column may equal are alternatives, and all else must hold."""
    for condition in log.where:
        if not (column := columns[condition.column]).are_distinct or not condition.values:
            raise InputError(f"where needs single values in column {column.name!r}, and at least one to keep")
    wanted: dict[Hashable, Array] = {}
    kept = np.ones(len(columns[log.item[0]].codes), bool)
    for condition in filter(lambda each: each.is_equality, log.where):
        rows = _rows_with_any(column := columns[condition.column], condition, log)
        if condition.sign == "=":
            wanted[column.name] = rows | wanted.get(column.name, False)
        else:
            kept &= ~rows
    kept = np.logical_and.reduce([kept, *wanted.values()])
    for condition in filter(lambda each: not each.is_equality, log.where):  # a row that is out by now may be faulty
        column = columns[condition.column].take(kept).without(missing_spellings(log))
        before, after = _placed(column._replace(agreed=column.agreed.about(str(condition))), condition, log)
        kept[kept] = column.rows_with({"<": before, "<=": ~after, ">": after, ">=": ~before}[condition.sign])
    if not log.agreed.anywhere("kept", kept.any()):
        raise InputError(f"no row has {in_words(log.where)}")
    return kept


def options_used(columns: Columns, log: LogFormat) -> Iterator[str]:
    """Those by which a condition reads text or numbers."""
    for condition in log.where:
        column = columns[condition.column].without(missing_spellings(log))
        values = [str(value) for value in condition.values if any(map(str.isdigit, str(value)))]
        if not values or column.values.empty or isinstance(column.values, pd.DatetimeIndex | pd.PeriodIndex):
            continue
        if reading := reading_of(column, condition.column, values[0], log):
            is_epoch = spelling_of(column, reading) == "numbers"
            yield "time_unit" if is_epoch else "date_format" if reading.date_format else "date_order"
        elif not condition.is_equality and column.values.dtype.kind == "O":
            yield "decimal"


def _rows_with_any(column: LogColumn, condition: Condition, log: LogFormat) -> Array:
    normalised, kept = column.normalised, np.zeros(len(column.codes), bool)
    for value in condition.values:
        is_blank = value is None or value == ""
        rows = column.is_blank if is_blank else _rows_with(column, normalised, condition.column, value, log)
        if not (column.agreed.anywhere(("has", str(value)), rows.any()) or (is_blank and condition.sign == "!=")):
            cause = f"no row has {value!r} in column {column.name!r}{nearest(value, normalised[:100_000])}"
            if str(value).startswith(("<", ">", "!=")):
                cause += f". To compare, give the whole condition as text: {column.name}{value}"
            if condition.sign == "=":
                raise InputError(cause)
            column.agreed.warn(f"where: {cause}")
        kept |= rows
    return kept


def _rows_with(column: LogColumn, normalised: pd.Series, name: Hashable, value: Any, log: LogFormat) -> Array:
    """Among dates a value means its whole year, month or day. Cells that are no dates can still be spelled as it is."""
    spelled = column.rows_with(_equal(column, normalised, value))
    if not any(map(str.isdigit, str(value))):
        return spelled
    dated = column.without({*missing_spellings(log), *normalised[~normalised.str.contains(r"\d")]})
    dated = dated._replace(agreed=column.agreed.about("dated"))
    try:
        with dated.agreed.failing_together(str(value)):
            placed = placed_in_time(dated, name, value, log)
    except InputError:
        if column.agreed.anywhere(("spelled", str(value)), spelled.any()):
            return spelled
        raise
    return spelled if placed is None else dated.rows_with(~placed.before & ~placed.after)


def _equal(column: LogColumn, normalised: pd.Series, wanted: Any) -> Array:
    """A command line has only text, where a column may hold numbers or truth values."""
    values = column.values
    if values.inferred_type == "boolean":
        return (normalised.str.lower() == str(wanted).lower()).to_numpy(bool)
    if values.inferred_type in ("floating", "decimal", "mixed-integer-float"):
        return np.array([number_in(value) == number_in(wanted) for value in values], bool)
    spelled, (normal,) = (normalised == str(wanted).strip()).to_numpy(bool), normalised_names([wanted])
    is_spelled_so = column.agreed.anywhere(("exactly", str(wanted)), spelled.any())
    return spelled if is_spelled_so else normalised.isin([normal, f"{normal}.0"]).to_numpy(bool)


def _placed(column: LogColumn, condition: Condition, log: LogFormat) -> Placed:
    (value,) = condition.values
    if (placed := placed_in_time(column, condition.column, value, log)) is not None:
        return placed
    is_comma_marked = log.decimal == "," and "," in value
    if (number := number_in(value.replace(".", "").replace(",", ".") if is_comma_marked else value)) is None:
        raise InputError(f"where {condition}: {value!r} is no number, and the column holds no dates")
    try:
        numbers = read_numbers(column, log)
    except InputError as error:
        raise InputError(f"where {condition}: {error}") from error
    if numbers.dtype.kind not in "iufb":
        numbers = np.array(list(map(number_in, numbers)), object)
    bound = _comparable(number, numbers.dtype)
    return Placed(np.asarray(numbers < bound, bool), np.asarray(numbers > bound, bool))


def _comparable(number: Decimal, kind: np.dtype[Any]) -> Any:
    """The float 0.1 lies above the decimal 0.1, and floats cannot tell long integers apart."""
    if kind.kind == "O":
        return number
    return int(number) if kind.kind in "iu" and number == int(number) else float(number)
