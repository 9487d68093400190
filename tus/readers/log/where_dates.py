"""Compares a column of dates with a value of `where`, in which a year, a month or a day means all of it."""

import re
from collections.abc import Hashable
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ...model.amounts import number_in
from ...model.errors import InputError
from ...native import Array
from ..options import LogFormat
from ..values.cells import LogColumn
from ..values.dates import EPOCH, date_order_of, has_zone, parse_as, parse_dates, starts_with_a_date
from ..values.days import period_of
from ..values.digit_dates import may_be_dates
from ..values.numbers import looks_numeric
from .times import interpret, spelling_of

_YEAR, _COMPACT_MONTH = r"\d{4}", r"(\d{4})(\d\d)"
_PERIODS = {"H|I|M|S|f|c|X": None, "d|j|a|A|u|w|x": "day", "U|V|W": "week", "m|b|B": "month", "Y|y": "year"}  # by codes
_LENGTHS = {
    "day": {"days": 1},
    "week": {"days": 7},
    "month": {"months": 1},
    "quarter": {"months": 3},
    "year": {"years": 1},
}


class Placed(NamedTuple):
    """For each of a column's distinct values. One that is neither lies in what the condition names."""

    before: Array
    after: Array


def placed_in_time(column: LogColumn, name: Hashable, value: Any, log: LogFormat) -> Placed | None:
    """None if the column holds no dates, or both it and the value are plain numbers."""
    if column.values.empty:
        return Placed(np.zeros(0, bool), np.zeros(0, bool))
    text = str(value).strip()
    log = log.but(period=None if has_zone(text) else "day")  # without a zone, a time goes by the clock as written
    if (reading := reading_of(column, name, text, log)) is None:
        return None
    moments = interpret(column, spelling_of(column, reading), reading)
    start, period = _start_of(text, column, reading)
    if start.tz is None:
        moments = moments.tz_localize(None)
    elif moments.tz is None and reading.time_unit:
        moments = moments.tz_localize("UTC")
    elif moments.tz is None:
        raise InputError(f"where: {text!r} has a time zone, and column {column.name!r} has none")
    if bool(re.match(r"\d\d?:", text)) != (moments.normalize() == pd.Timestamp(EPOCH, tz=moments.tz)).all():
        raise InputError(f"where: of {text!r} and column {column.name!r}, only one is a time of day without a date")
    return Placed(moments < start, moments >= start + pd.DateOffset(**_LENGTHS[period]) if period else moments > start)


def reading_of(column: LogColumn, name: Hashable, value: str, log: LogFormat) -> LogFormat | None:
    """The options by which the column holds dates. Those of the time column apply to another where they fit."""
    if isinstance(column.values, pd.DatetimeIndex | pd.PeriodIndex):
        return log
    if isinstance(column.values, pd.CategoricalIndex | pd.TimedeltaIndex):
        column = column._replace(values=pd.Index(column.text))
    is_time, is_number = log.time == [name], number_in(value) is not None
    if log.date_format:
        with suppress(InputError):
            if is_time or not (is_number and looks_numeric(column)):
                parse_as(column.head(), log)
                return log
    log = log.but(date_format=None)
    if not looks_numeric(column):
        return log if is_time or starts_with_a_date(column) else None
    is_year = re.fullmatch(_YEAR, value)
    if log.time_unit and (not is_number or (is_time and is_year)):
        return log
    if (is_time or not is_number) and spelling_of(column, log) == "dates":
        return log
    if is_time and is_year and may_be_dates(column):
        raise InputError(f"where: column {column.name!r} may hold dates or numbers: give --date-format")
    return None


def _start_of(text: str, column: LogColumn, log: LogFormat) -> tuple[pd.Timestamp, str | None]:
    """And the period that starts there, or None for an instant."""
    if log.date_format:
        with suppress(InputError):
            period = next(name for codes, name in _PERIODS.items() if re.search(f"%({codes})", log.date_format))
            return parse_as(_cell(text), log)[0], period
    if re.fullmatch(_YEAR, text):
        return pd.Timestamp(int(text), 1, 1), "year"
    if not log.date_order and (month := re.fullmatch(_COMPACT_MONTH, text)):
        text = "-".join(month.groups())
    try:
        order = log.date_order or (None if re.match(_YEAR, text) else date_order_of(column))
        return parse_dates(_cell(text), log.but(date_order=order))[0], period_of(text)
    except InputError:
        raise InputError(
            f"where: column {column.name!r} holds dates, and {text!r} is no date with one reading. "
            "Write it as in 2024, 2024-01, 2024-01-31 or 2024-01-31 10:00"
        ) from None


def _cell(text: str) -> LogColumn:
    return LogColumn.of(pd.Series([text]))
