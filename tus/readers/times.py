"""Reads a column of times: numbers, or dates."""

import numpy as np
import pandas as pd

from ..model.errors import InputError
from ..native import Array
from .cells import Column
from .dates import looks_like_dates, parse_dates
from .log_format import LogFormat, Period
from .numbers import looks_numeric, read_numbers


def read_times(column: Column, log: LogFormat) -> tuple[Array, pd.Index]:
    """Each row's rank in time, and the time of each rank."""
    times = _interpret(column, log)
    if log.period:
        if not isinstance(times, pd.DatetimeIndex):
            raise InputError(f"period needs dates, but column {column.name!r} holds values like {times[0]}")
        times = _period_starts(times, log.period)
    ranks, ordered = pd.factorize(times, sort=True)
    return ranks[column.codes], ordered


def _period_starts(times: pd.DatetimeIndex, period: Period) -> pd.DatetimeIndex:
    unit = {"hour": "h", "day": "D", "week": "D", "month": "M"}[period]
    starts = times.tz_localize(None).to_numpy().astype(f"datetime64[{unit}]")
    if period == "week":
        starts = np.busday_offset(starts, 0, roll="backward", weekmask="Mon")
    return pd.DatetimeIndex(starts.astype("datetime64[us]"))


def _interpret(column: Column, log: LogFormat) -> pd.Index:
    values = column.values
    if values.empty:
        return pd.DatetimeIndex([])
    if isinstance(values, pd.PeriodIndex):
        # pandas 2 guesses a frequency for these, and then takes them for sorted.
        return pd.DatetimeIndex(values.start_time.to_numpy())
    if isinstance(values, pd.DatetimeIndex | pd.TimedeltaIndex | pd.CategoricalIndex):
        return values
    if not looks_numeric(column) or looks_like_dates(column):
        return parse_dates(column, log)
    numbers = pd.Index(read_numbers(column, log))
    # As in 2024.1 and 2024.10.
    if numbers.dtype.kind == "f" and (repeated := numbers.duplicated() & (numbers % 1 != 0)).any():
        raise column.fault(repeated, "is the same number as an earlier time that is written otherwise")
    return numbers
