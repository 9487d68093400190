"""Reads dates as people write them. pandas guesses row by row, so it is only given what has one reading."""

import warnings

import pandas as pd
from pandas.tseries.api import guess_datetime_format

from .cells import Column
from .log_format import LogFormat

_YEAR, _MONTH, _DAY = r"(?:19|20)\d\d", "(?:0[1-9]|1[0-2])", "[0-3][0-9]"
_CLOCK = r"\d\d?:\d\d(?::\d\d(?:[.,]\d+)?)?(?: ?[AaPp][Mm])?"
_ZONE = r" ?(?:Z|UTC|GMT|[+-]\d\d(?::?\d\d)?)$"
_ISO = rf"\d{{4}}-\d\d-\d\d(?:[T ]{_CLOCK}(?:{_ZONE})?)?"
_DIGITS_ALONE = (rf"{_YEAR}{_MONTH}{_DAY}", rf"{_DAY}{_DAY}{_YEAR}", rf"(?:{_MONTH}|[1-9])\.{_YEAR}")
_RESPELLINGS = {
    r"^(?i:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? ": "",
    rf"^({_CLOCK}),? (.*\d\d)$": r"\2 \1",
    r"^(\d\d?)[./-](\d{4})$": r"\2-\1",
    r" ?(?:UTC|GMT) ?([+-])(\d)(:\d\d)?$": r" \g<1>0\2\3",  # dateutil would flip the sign of GMT+2
    r" ?(?:UTC|GMT) ?([+-]\d\d)": r" \1",
}
_NUMERIC_DATE = r"^(?P<first>\d\d?)(?P<mark>[./ -]) ?(?P<second>\d\d?)[./ -] ?(?P<third>\d{4}|\d\d)(?P<rest>\D.*|)$"
# The year first; or the month by name, with a full year or as spreadsheets write it (05-Jan-24); or no date.
_ONE_READING = rf"^\d{{4}}|[A-Za-z]{{3}}.*\b\d{{4}}\b|^\d\d?[ -][A-Za-z]{{3,}}[ -]\d\d\b|^{_CLOCK}$"
_MOST_SPELLINGS = 12


def looks_like_dates(column: Column) -> bool:
    """Whether what could be numbers are all dates, such as 20240105, 05012024 or 01.2024."""
    return any(column.text.str.fullmatch(spelling).all() for spelling in _DIGITS_ALONE)


def parse_dates(column: Column, log: LogFormat) -> pd.DatetimeIndex:
    text = column.text
    if not text.str.fullmatch(_ISO).all():
        text = _year_first(column, _respelled(text), log)
    zoned = text.str.contains(_CLOCK + _ZONE)
    if log.period:  # a day is the day on the clock where the event took place
        text = text.where(~zoned, text.str.replace(_ZONE, "", regex=True))
    elif zoned.any() and not zoned.all():
        raise column.fault(~zoned, "has no time zone, where other rows have one")
    dates = _in_any_spelling(text.where(text.str.contains(_ONE_READING), "?"))
    if dates.isna().any():
        raise column.fault(dates.isna(), "is neither a number nor a date with one reading, such as 2024-01-31")
    index = pd.DatetimeIndex(dates)
    return index if zoned.any() and not log.period else index.tz_localize(None)


def _respelled(text: pd.Series) -> pd.Series:
    if not text.str.fullmatch(_DIGITS_ALONE[0]).all():
        text = text.str.replace(r"^(\d\d)(\d\d)(\d{4})$", r"\1/\2/\3", regex=True)
    for spelling, plainer in _RESPELLINGS.items():
        text = text.str.replace(spelling, plainer, regex=True)
    return text


def _to_dates(text: pd.Series, spelling: str) -> pd.Series:
    return pd.to_datetime(text, format=spelling, errors="coerce", utc=True)


def _in_any_spelling(text: pd.Series) -> pd.Series:
    """One quick pass for each spelling, up to the first value that none fits."""
    dates = _to_dates(text, "ISO8601")
    for _ in range(_MOST_SPELLINGS):
        left = text[dates.isna()]
        if left.empty:
            break
        with warnings.catch_warnings(action="ignore"):
            spelling = guess_datetime_format(left.iloc[0]) or "mixed"
            parsed = _to_dates(left, spelling)
        if pd.isna(parsed.iloc[0]) or spelling.startswith(("%Y-%d", "%Y/%d", "%Y.%d")):
            break
        dates = dates.combine_first(parsed)
    return dates


def _year_first(column: Column, text: pd.Series, log: LogFormat) -> pd.Series:
    """Respell dates such as 03/04/2024, settling the order of day and month once for the whole column."""
    if log.date_order == "year":
        text = text.str.replace(r"^(\d\d)([ -][A-Za-z]{3,}[ -]\d\d\b)", r"20\1\2", regex=True)
    parts = text[text.str.contains(r"^\d\d?[./ -] ?\d")].str.extract(_NUMERIC_DATE).dropna()
    if parts.empty:
        return text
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
    doubtful = (parts["mark"] != ".") & (parts["third"].str.len() == 2)  # may start with the year
    if not (first > 12).any():
        doubtful |= first != second
    if doubtful.any():
        raise column.fault(
            doubtful.reindex(range(len(column.values)), fill_value=False),
            "does not show whether the day or the month (or year) comes first: give --date-order day, month or year",
        )
    return "day"
