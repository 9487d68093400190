"""Reads a column of times: numbers, or dates as people write them."""

import warnings

import pandas as pd
from pandas.tseries.api import guess_datetime_format

from ..errors import InputError
from ..native import Array
from .cells import Column
from .log_format import LogFormat
from .numbers import looks_numeric, read_numbers

_NUMERIC_DATE = r"^(?P<first>\d\d?)(?P<mark>[./-]) ?(?P<second>\d\d?)[./-] ?(?P<third>\d{4}|\d\d)(?P<rest>\D.*|)$"
_ZONE = r"(:\d\d(?:\.\d+)?(?: ?[AaPp][Mm])?) ?(?:Z|UTC|GMT|[+-]\d\d(?::?\d\d)?)$"
_MOST_SPELLINGS = 12


def read_times(column: Column, log: LogFormat) -> tuple[Array, pd.Index]:
    """Each row's rank in time, and the time of each rank."""
    times = _interpret(column, log)
    if log.period:
        if not isinstance(times, pd.DatetimeIndex):
            raise InputError(f"period needs dates, but column {column.name!r} holds values like {times[0]}")
        unit = {"hour": "h", "day": "D", "week": "W", "month": "M"}[log.period]
        times = times.tz_localize(None).to_period(unit).start_time
    ranks, ordered = pd.factorize(times, sort=True)
    return ranks[column.codes], ordered


def _interpret(column: Column, log: LogFormat) -> pd.Index:
    values = column.values
    if values.empty:
        return pd.DatetimeIndex([])
    if isinstance(values, pd.PeriodIndex):
        return values.start_time
    if isinstance(values, pd.DatetimeIndex | pd.TimedeltaIndex | pd.CategoricalIndex):
        return values
    if looks_numeric(column) and not (log.period and column.text.str.fullmatch(r"(19|20)\d{6}").all()):
        return pd.Index(read_numbers(column, log))
    return _parse_dates(column, log)


def _parse_dates(column: Column, log: LogFormat) -> pd.DatetimeIndex:
    text = _year_first(column, log)
    zoned = text.str.contains(_ZONE.replace("(:", "(?::", 1))
    if log.period:  # a day is the day on the clock where the event took place
        text = text.str.replace(_ZONE, r"\1", regex=True)
    elif zoned.any() and not zoned.all():
        raise column.fault(~zoned, "has no time zone, where other rows have one")
    dates = _to_dates(text, "ISO8601")
    for _ in range(_MOST_SPELLINGS):
        left = text[dates.isna()]
        if left.empty:
            break
        with warnings.catch_warnings(action="ignore"):
            parsed = _to_dates(left, guess_datetime_format(left.iloc[0]) or "mixed")
        if pd.isna(parsed.iloc[0]):
            break
        dates = dates.combine_first(parsed)
    unreadable = dates.isna() | ~text.str.contains(r"\d")  # pandas would accept "now"
    if unreadable.any():
        raise column.fault(unreadable, "is neither a number nor a date")
    index = pd.DatetimeIndex(dates)
    return index if zoned.any() and not log.period else index.tz_localize(None)


def _to_dates(text: pd.Series, spelling: str) -> pd.Series:
    return pd.to_datetime(text, format=spelling, errors="coerce", utc=True)


def _year_first(column: Column, log: LogFormat) -> pd.Series:
    """Respell dates such as 03/04/2024, settling the order of day and month once for the whole column."""
    text = column.text
    numeric = text.str.contains(r"^\d\d?[./-] ?\d\d?[./-]")
    if not numeric.any():
        return text
    parts = text[numeric].str.extract(_NUMERIC_DATE).dropna()
    order = log.date_order or _date_order(column, parts)
    roles = {"day": "third second first", "month": "third first second", "year": "first second third"}[order]
    year, month, day = (parts[role].str.zfill(2) for role in roles.split())
    year = year.where(year.str.len() == 4, ("20" + year).where(year < "69", "19" + year))
    respelled = year + "-" + month + "-" + day
    impossible = _to_dates(respelled, "%Y-%m-%d").isna().reindex(text.index, fill_value=False)
    if impossible.any():
        raise column.fault(impossible, f"is no date with the {order} first")
    return (respelled + parts["rest"]).combine_first(text)


def _date_order(column: Column, parts: pd.DataFrame) -> str:
    first, second = parts["first"].astype(int), parts["second"].astype(int)
    if (second > 12).any():
        return "month"
    doubtful = (parts["mark"] == "-") & (parts["third"].str.len() == 2)  # as likely to start with the year
    if not (first > 12).any():
        doubtful |= first != second
    if doubtful.any():
        raise column.fault(
            doubtful.reindex(range(len(column.values)), fill_value=False),
            "does not show whether the day or the month comes first: give --date-order day, month or year",
        )
    return "day"
