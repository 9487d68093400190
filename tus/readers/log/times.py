"""Reads the times of a log: numbers or dates, from one column or several."""

from typing import Literal, NamedTuple

import numpy as np
import pandas as pd

from ...model.amounts import narrowed
from ...model.durations import MAY_BE_DATES
from ...model.errors import InputError
from ...native import Array
from ..options import LogFormat
from ..values.cells import LogColumn, combine, joined
from ..values.dates import EPOCH, parse_as, parse_dates
from ..values.digit_dates import looks_like_dates, may_be_dates, refuse_hidden_dates
from ..values.numbers import looks_numeric, read_numbers

Spelling = Literal["none", "typed", "dates", "numbers"]
_DATES, _YEARS, _OTHER = range(3)
_PER_SECOND = {"s": 1, "ms": 10**3, "us": 10**6, "ns": 10**9}
_MOST_SECONDS = 9 * 10**9  # from 1970, either way, that every version of pandas can hold


class Times(NamedTuple):
    ranks: Array  # of each row
    moments: pd.Index  # the time of each rank

    @classmethod
    def of(cls, codes: Array, times: pd.Index) -> Times:
        """By sorting, since hashing slows down once a log has millions of distinct times."""
        order, ranks = times.argsort(), np.empty(len(times), np.int32)
        ordered = times[order]
        is_new = np.append(True, ordered[1:] != ordered[:-1])[: len(times)]
        ranks[order] = np.cumsum(is_new, dtype=np.int32) - 1
        return cls(narrowed(ranks)[codes], ordered[is_new])

    @classmethod
    def all_equal(cls, rows: int) -> Times:
        return cls(np.zeros(rows, np.int8), pd.RangeIndex(1))

    def take(self, kept: Array) -> Times:
        return Times(self.ranks[kept], self.moments)

    def by_period(self, log: LogFormat) -> Times:
        if not log.period or self.moments.empty:
            return self
        if not isinstance(self.moments, pd.DatetimeIndex):
            raise InputError(
                f"period needs dates, but column {log.time[0]!r} holds values like {self.moments[0]}. "
                "Give --date-format or, if they count from 1970, --time-unit"
            )
        unit = {"hour": "h", "day": "D", "week": "D", "month": "M"}[log.period]
        starts = self.moments.tz_localize(None).to_numpy().astype(f"datetime64[{unit}]")
        if log.period == "week":
            starts = np.busday_offset(starts, 0, roll="backward", weekmask="Mon")
        return Times.of(self.ranks, pd.DatetimeIndex(starts.astype("datetime64[us]")))


def read_times(columns: list[LogColumn], log: LogFormat, rows: int) -> Times:
    columns = [joined(columns)] if log.date_format and columns else columns
    _refuse_unused(spellings := [spelling_of(column, log) for column in columns], log)
    if not columns:
        return Times.all_equal(rows)
    columns = [
        column._replace(values=interpret(column, spelling, log))
        for column, spelling in zip(columns, spellings, strict=True)
    ]
    return Times.of(columns[0].codes, columns[0].values) if len(columns) == 1 else _join(columns, log)


def _join(columns: list[LogColumn], log: LogFormat) -> Times:
    """A day and a clock time add up. Otherwise each column breaks the ties of those before it."""
    day, *clocks = sorted(columns, key=lambda column: _as_clock(column) is not None)
    if len(clocks) == 1 and (clock := _as_clock(clocks[0])) is not None and _are_days(day):
        ranks, examples = combine(columns)
        days = day.values.tz_localize(None)  # the clock counts from midnight also on a day of 23 or 25 hours
        return Times.of(ranks, days[day.codes[examples]] + clock[clocks[0].codes[examples]])
    if log.period == "hour":
        raise InputError("period=hour needs one time for each row: give --date-format for the joined columns")
    columns = sorted(columns, key=_fineness)
    numeric = [each for each in columns[1:] if each.values.dtype.kind in "iuf"]
    highest = [each.agreed.most("highest", np.ceil(min(each.values.max(), 32))) for each in numeric]
    if _fineness(columns[0]) == _YEARS and len(highest) == len(columns) - 1 > 1 and 31 >= highest[0] > 12 >= highest[1]:
        raise InputError(f"give the time columns from coarse to fine: {columns[2].name!r} before {columns[1].name!r}")
    ranked = [
        LogColumn(each.name, *Times.of(each.codes, each.values), each.rows, agreed=each.agreed) for each in columns
    ]
    (ranks, examples), label = combine(ranked), ranked[0] if log.period else joined(ranked)
    return Times(ranks, label.values[label.codes[examples]])


def _fineness(column: LogColumn) -> int:
    """Dates and years come first, wherever they were named."""
    if isinstance(column.values, pd.DatetimeIndex) and _as_clock(column) is None:
        return _DATES
    is_years = column.values.dtype.kind in "iuf" and column.values.min() >= 1970 and column.values.max() < 2060
    return _YEARS if column.agreed.everywhere("years", is_years) else _OTHER


def _as_clock(column: LogColumn) -> pd.TimedeltaIndex | None:
    if isinstance(times := column.values, pd.DatetimeIndex):
        times = times - pd.Timestamp(EPOCH, tz=times.tz)
    if not isinstance(times, pd.TimedeltaIndex):
        return None
    return times if column.agreed.everywhere("within a day", (abs(times) < pd.Timedelta(days=2)).all()) else None


def _are_days(column: LogColumn) -> bool:
    times = column.values
    return isinstance(times, pd.DatetimeIndex) and column.agreed.everywhere("days", (times == times.normalize()).all())


def spelling_of(column: LogColumn, log: LogFormat) -> Spelling:
    if column.values.empty:
        return "none"
    if isinstance(column.values, pd.PeriodIndex | pd.DatetimeIndex | pd.TimedeltaIndex | pd.CategoricalIndex):
        return "typed"
    is_text = log.date_format or not looks_numeric(column) or (not log.time_unit and looks_like_dates(column, log))
    return "dates" if is_text else "numbers"


def _refuse_unused(spellings: list[Spelling], log: LogFormat) -> None:
    needs = {"date_format": "dates", "date_order": "dates", "time_unit": "numbers"}
    for name, needed in needs.items():
        if name in log.given and not {needed, "none"} & {*spellings}:
            what = "dates that are written as text" if needed == "dates" else "numbers"
            raise InputError(f"{name} is for {what}, and the columns that it could apply to hold none: leave it out")


def interpret(column: LogColumn, spelling: Spelling, log: LogFormat) -> pd.Index:
    """A time for each of the column's values."""
    values = column.values
    if values.empty:
        return pd.DatetimeIndex([])
    if isinstance(values, pd.PeriodIndex):
        # pandas may guess a frequency for these, and then take them for sorted.
        return pd.DatetimeIndex(values.start_time.to_numpy())
    if spelling != "numbers":
        return values if spelling == "typed" else (parse_as if log.date_format else parse_dates)(column, log)
    numbers = _as_integers(read_numbers(column, log))
    if log.time_unit:
        if (far := np.abs(numbers) > _MOST_SECONDS * _PER_SECOND[log.time_unit]).any():
            raise column.fault(far, f"is centuries from 1970 in {log.time_unit}: give a finer --time-unit")
        return pd.to_datetime(numbers if numbers.dtype.kind in "iu" else numbers.astype(float), unit=log.time_unit)
    refuse_hidden_dates(column, numbers)
    times = pd.Index(numbers, name=MAY_BE_DATES if may_be_dates(column) else None)
    if times.dtype.kind == "f" and (repeated := times.duplicated() & (times % 1 != 0)).any():
        raise column.fault(repeated, "is the same number as an earlier time that is written otherwise")
    return times


def _as_integers(numbers: Array) -> Array:
    """Whole numbers of 19 or 20 digits, such as nanoseconds, come as objects, and a float would round them."""
    if numbers.dtype == object and all(number == int(number) for number in numbers):
        for kind in (np.int64, np.uint64):
            if np.iinfo(kind).min <= numbers.min() and numbers.max() <= np.iinfo(kind).max:
                return np.array(list(map(int, numbers)), kind)
    return numbers
