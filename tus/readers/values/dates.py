"""Reads dates as people write them. pandas guesses row by row, so it is only given what has one reading."""

import re

import pandas as pd

from ...model.errors import InputError
from ..options import LogFormat
from .cells import LogColumn
from .digit_dates import YEAR_FIRST, digits_of

_CLOCK = r"\d\d?:\d\d(?::\d\d(?:\.\d+)?)?"
_MERIDIEM = r" ?[AaPp][Mm]"
_ZONE = r" ?(?:(?:UTC|GMT)? ?[+-]\d\d?(?::?\d\d)?|Z|UTC|GMT)"
_TIME = rf"{_CLOCK}(?:{_MERIDIEM})?(?:{_ZONE})?"
_ISO = rf"\d{{4}}-\d\d-\d\d(?:[T ]{_CLOCK})?"
_NUMERIC_DATE = r"^(?P<first>\d\d?)[./ -] ?(?P<second>\d\d?)[./ -] ?(?P<third>\d{4}|\d\d)$"
# A month by name, with a full year or as spreadsheets write it (05-Jan-24).
_NAMED = r"[A-Za-z]{3}.*\b\d{4}$|^\d{4}[ -][A-Za-z]{3}|^\d\d?[ -][A-Za-z]{3,}[ -]\d\d$"
EPOCH = "1970-01-01"


def parse_as(column: LogColumn, log: LogFormat) -> pd.DatetimeIndex:
    """By `date_format`."""
    spelling, text = log.date_format, digits_of(column)
    if "%" not in str(spelling):
        raise InputError(f"date_format takes the codes of strftime, such as %d/%m/%Y, not {spelling!r}")
    if column.values.inferred_type in ("floating", "mixed-integer-float") and (cut := text.str.contains(r"\.")).any():
        raise column.fault(cut, "is stored as a number, and so has lost any last zero: store the column as text")
    for place, part in enumerate(spelling.split(" ")):
        if re.fullmatch("(%[dmyYHMS]){2,}", part):  # a spreadsheet drops the first zeros
            width, before = len(part) + 2 * part.count("Y"), rf"^((?:\S+ ){{{place}}})"
            text = text.str.replace(rf"{before}(\d{{1,{width - 1}}})\b", rf"\1 {'0' * width}\2", regex=True)
            text = text.str.replace(rf"{before} 0*(\d{{{width}}})\b", r"\1\2", regex=True)
    if log.period and spelling.endswith("%z"):
        spelling, text = spelling.removesuffix("%z").rstrip(), text.str.replace(f"{_ZONE}$", "", regex=True)
    try:
        moments = _to_dates(text.where(text.str.contains(r"\d")), spelling)  # pandas would take "now" for a date
    except (ValueError, re.error) as error:
        raise InputError(f"date_format {spelling!r}: {error}") from error
    if moments.hasnans:
        raise column.fault(moments.isna(), f"does not fit --date-format {log.date_format}")
    return moments if "%z" in spelling.lower() else moments.tz_localize(None)


def parse_dates(column: LogColumn, log: LogFormat) -> pd.DatetimeIndex:
    """Days and times of day are read apart, since each has far fewer distinct values than the two together."""
    text = digits_of(column) if column.head().text.str.endswith(".0").any() else column.text
    if text.str.fullmatch(_ISO).all():
        moments = _to_dates(text, "ISO8601").tz_localize(None)
    else:
        text = text.str.replace(r"(:\d\d:\d\d),(\d)", r"\1.\2", regex=True)  # as log files write a fraction
        day_of, days = pd.factorize(text.str.replace(rf"(?:T|,? at |,? |^){_TIME},?", " ", regex=True).str.strip())
        clock_of, clocks = pd.factorize(text.str.replace(rf"^.*?({_TIME}).*$|^.*$", r"\1", regex=True))
        # With a period, a day is the day on the clock where the event took place.
        clocks = clocks.str.replace(f"{_ZONE}$", "", regex=True) if log.period else clocks
        zoned = clocks.str.contains(f"{_ZONE}$")
        if zoned.any() and not zoned.all():
            raise column.fault(~zoned[clock_of], "has no time zone, where other rows have one")
        moments = _read_days(column._replace(codes=day_of[column.codes], values=days), log)[day_of]
        moments = (moments if zoned.any() else moments.tz_localize(None)) + _since_midnight(clocks)[clock_of]
    if moments.hasnans:
        cause = "is neither a number nor a date with one reading, such as 2024-01-31: give --date-format"
        raise column.fault(moments.isna(), cause)
    return moments


def _to_dates(text: pd.Series | pd.Index, spelling: str) -> pd.DatetimeIndex:
    return pd.DatetimeIndex(pd.to_datetime(text, format=spelling, errors="coerce", utc=True))


def _since_midnight(clocks: pd.Index) -> pd.TimedeltaIndex:
    afternoon = clocks.str.contains(r"^(?:0?\d|1[0-2]):.*[Pp][Mm]")
    clocks = clocks.str.replace(r"^12(:.*[AaPp][Mm])", r"00\1", regex=True)
    clocks = clocks.str.replace(rf"{_MERIDIEM}| ?(?:UTC|GMT)", "", regex=True).where(clocks != "", "00:00")
    on_one_day = _to_dates(f"{EPOCH} " + clocks, "ISO8601")
    return on_one_day - pd.Timestamp(EPOCH, tz="UTC") + pd.to_timedelta(12 * afternoon, "h")


def _read_days(days: LogColumn, log: LogFormat) -> pd.DatetimeIndex:
    text = days.text.str.replace(r"^(?i:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? ", "", regex=True)
    if (text == "").all():
        return _to_dates(text + EPOCH, "ISO8601")
    if not text.str.fullmatch(YEAR_FIRST).all():
        text = text.str.replace(r"^(\d\d?)(\d\d)(\d{4}|\d\d)$", r"\1/\2/\3", regex=True)
    if text.str.contains("Q", regex=False).any():
        for quarter, month in enumerate(("01", "04", "07", "10"), 1):
            text = text.str.replace(rf"^(\d{{4}})-?Q{quarter}$", rf"\1-{month}", regex=True)
    if log.date_order == "year":
        text = text.str.replace(r"^(\d\d[ -][A-Za-z]{3,}[ -]\d\d)$", r"20\1", regex=True)
    text = _year_first(days, text.str.replace(r"^(\d\d?)[./-](\d{4})$", r"\2-\1", regex=True), log)
    named = text.str.contains(_NAMED)
    numeric = text.where(text.str.contains(r"^\d{4}"))  # pandas would take "now" for a date
    return _to_dates(text.where(named), "mixed").where(named, _to_dates(numeric, "ISO8601"))


def _year_first(days: LogColumn, text: pd.Series, log: LogFormat) -> pd.Series:
    """Respell dates such as 03/04/2024, settling the order of day and month once for the whole column."""
    parts = text.str.extract(_NUMERIC_DATE).dropna()
    if parts.empty:
        return text
    order = log.date_order or _date_order(days, parts)
    roles = {"day": "third second first", "month": "third first second", "year": "first second third"}[order]
    year, month, day = (parts[role].str.zfill(2) for role in roles.split())
    year = year.where(year.str.len() == 4, ("20" + year).where(year < "69", "19" + year))
    respelled = year + "-" + month + "-" + day
    impossible = parts.index[_to_dates(respelled, "%Y-%m-%d").isna()]
    if len(impossible):
        raise days.fault(text.index.isin(impossible), f"is no date with the {order} first")
    return respelled.combine_first(text)


def _date_order(days: LogColumn, parts: pd.DataFrame) -> str:
    first, second = parts["first"].astype(int), parts["second"].astype(int)
    if (second > 12).any():
        return "month"
    doubtful = pd.Series(parts["third"].astype(int).between(1, 31).all(), parts.index)  # may start with the year
    if not (first > 12).any():
        doubtful |= first != second
    if doubtful.any():
        raise days.fault(
            doubtful.reindex(range(len(days.values)), fill_value=False),
            "does not show whether the day or the month (or year) comes first: give --date-order day, month or year",
        )
    return "day"
