"""Reads dates as people write them. pandas guesses row by row, so it is only given what has one reading."""

import re
from contextlib import suppress

import numpy as np
import pandas as pd

from ...model.agreement import ALONE, Agreement
from ...model.errors import InputError
from ...native import Array
from ..options import LogFormat
from .cells import MISSING, LogColumn
from .days import days_in_iso, is_a_day
from .digit_dates import digits_of
from .text import TEXT

_CLOCK = r"\d\d?:\d\d(?::\d\d(?:\.\d+)?)?"
_MERIDIEM = r" ?[AaPp][Mm]"
_ZONE = r" ?(?:(?:UTC|GMT)? ?[+-]\d\d?(?::?\d\d)?|Z|UTC|GMT)"
_TIME = rf"{_CLOCK}(?:{_MERIDIEM})?(?:{_ZONE})?"
_ISO = rf"\d{{4}}-\d\d-\d\d(?:[T ]{_CLOCK})?"
_ANY_ZONE = r"[+-]\d\d(?::?\d\d)?|[a-z]+(?:/[a-z_-]+)*"
_ZONE_NAMES = (  # with their hours from UTC
    {"EST": -5, "EDT": -4, "CST": -6, "CDT": -5, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7},
    {"WET": 0, "WEST": 1, "BST": 1, "CET": 1, "CEST": 2, "EET": 2, "EEST": 3},
    {"AEST": 10, "AEDT": 11, "NZST": 12, "NZDT": 13},
)
_ISO_DAY = r"^(\d{4}[-/.]\d\d[-/.]\d\d[T ])"
_OTHER_FORMS = (  # each with a sign that is quick to look for, its spelling, and the usual one
    (r"^\d{8}[T ]", r"^((?:19|20)\d\d)([01]\d)([0-3]\d)([T ])", r"\1-\2-\3\4"),
    (r"[T ]\d{6}", rf"{_ISO_DAY}(\d\d)(\d\d)(\d\d)(\D|$)", r"\1\2:\3:\4\5"),
    (r":\d\d,\d", r"(:\d\d:\d\d),(\d)", r"\1.\2"),  # as logs write a fraction
    (r"[T ]\d{4}", rf"{_ISO_DAY}(\d\d)(\d\d)({_ZONE}|)$", r"\1\2:\3\4"),
    (r"[T ]\d\d(?:$|[^:\d])", rf"{_ISO_DAY}(\d\d)({_ZONE}|)$", r"\1\2:00\3"),
    # Go, JavaScript and Java follow an offset with the zone's name.
    (
        r"\d [A-Z(+-]|\]$",
        r"(:\d\d(?:\.\d+)?(?: ?(?:GMT)?[+-]\d\d:?\d\d|Z))(?: (?:[A-Z]{2,5}|[+-]\d+)(?: m=\S+)?| \(.*\)|\[.*\])$",
        r"\1",
    ),
)
EPOCH = "1970-01-01"


def parse_as(column: LogColumn, log: LogFormat) -> pd.DatetimeIndex:
    """By `date_format`."""
    spelling, text = log.date_format, digits_of(column)
    if "%" not in str(spelling):
        raise InputError(f"date_format takes the codes of strptime, such as %d/%m/%Y, not {spelling!r}")
    if "%p" in spelling and "%I" not in spelling:
        raise InputError("in date_format, %p counts only beside %I, the hour from 1 to 12: give that in place of %H")
    if column.values.inferred_type in ("floating", "mixed-integer-float") and (cut := text.str.contains(r"\.")).any():
        raise column.fault(cut, "is stored as a number, and so has lost any last zero: store the column as text")
    for place, part in enumerate(spelling.split(" ")):
        if re.fullmatch("(%[dmyYHMS]){2,}", part):  # a spreadsheet drops the first zeros
            width, before = len(part) + 2 * part.count("Y"), rf"^((?:\S+ ){{{place}}})"
            text = text.str.replace(rf"{before}(\d{{1,{width - 1}}})\b", rf"\1 {'0' * width}\2", regex=True)
            text = text.str.replace(rf"{before} 0*(\d{{{width}}})\b", r"\1\2", regex=True)
    if log.period and (zone := re.search("%[zZ]", spelling)):  # a day is the day on the clock
        before, after = map(_as_regex, (spelling[: zone.start()], spelling[zone.end() :]))
        text = text.str.replace(rf"(?i)^({before})(?:{_ANY_ZONE})({after})$", r"\1\2", regex=True)
        spelling = spelling.replace(zone[0], "")
    elif "%Z" in spelling and (named := _with_offsets(text, column.agreed)) is not text:
        spelling, text = spelling.replace("%Z", "%z"), named
    if (week := re.search("%[UVW]", spelling)) and not re.search("%[aAuwdj]", spelling):  # take the week's first day
        spelling, text = f"{spelling} %w", text + (" 0" if week[0] == "%U" else " 1")
    try:
        moments = _to_dates(text.where(text.str.contains(r"\d")), spelling)  # pandas would take "now" for a date
    except (ValueError, re.error) as error:
        raise InputError(f"date_format {spelling!r}: {error}") from error
    if moments.hasnans:
        cause = f"does not fit --date-format {log.date_format}"
        is_one_column = len(log.time) == 1
        raise (
            column.unreadable(column.rows_with(moments.isna()), cause)
            if is_one_column
            else column.fault(moments.isna(), cause)
        )
    return moments if "%z" in spelling.lower() else moments.tz_localize(None)


def _as_regex(spelling: str) -> str:
    return "".join(
        ".+?" if part.startswith("%") else re.sub(r"(\W)", r"\\\1", part) for part in re.split("(%.)", spelling)
    )


def _with_offsets(text: pd.Series, agreed: Agreement) -> pd.Series:
    """In place of the names of one region's zones. Several regions use the same names, so they must not mix."""
    if agreed.anywhere("zone names", text.str.contains(r"[SDE]T\b").any()):
        for offsets in _ZONE_NAMES:
            if agreed.anywhere(tuple(offsets), text.str.contains(rf"\b(?:{'|'.join(offsets)})\b").any()):
                for name, hours in {**offsets, "UTC": 0, "GMT": 0}.items():
                    text = text.str.replace(rf"\b{name}( |$)", rf"{hours:+03}00\1", regex=True)
                break
    return text


def parse_dates(column: LogColumn, log: LogFormat) -> pd.DatetimeIndex:
    """Days and times of day are read apart, since each has far fewer distinct values than the two together."""
    text = (
        digits_of(column)
        if column.agreed.anywhere("floats", column.head().text.str.endswith(".0").any())
        else column.text
    )
    if column.agreed.everywhere("ISO", text.str.fullmatch(_ISO).all()):
        return _all_read(column, _to_dates(text, "ISO8601").tz_localize(None))
    text = _in_usual_form(text, column.agreed)
    day_of, days = _days_of(column, text)
    clock_of, clocks = pd.factorize(text.str.replace(rf"^.*?({_TIME}).*$|^.*$", r"\1", regex=True))
    has_no_days = column.agreed.everywhere("clock times", days.values.tolist() == [""])
    in_iso = [EPOCH] if has_no_days else days_in_iso(days, log.date_order, column)[0]
    # With a period, a day is the day on the clock where the event took place.
    clocks = clocks.str.replace(f"{_ZONE}$", "", regex=True) if log.period else clocks
    midnights = _to_dates(pd.Index(in_iso, dtype=TEXT), "ISO8601")
    moments = _all_read(column, midnights[day_of] + _since_midnight(clocks)[clock_of])
    zoned = clocks.str.contains(f"{_ZONE}$")
    if column.agreed.anywhere("zones", zoned.any()) and not zoned.all():
        raise column.fault(~zoned[clock_of], "has no time zone, where other rows have one")
    return moments if zoned.any() else moments.tz_localize(None)


def _in_usual_form(text: pd.Series, agreed: Agreement = ALONE) -> pd.Series:
    for sign, spelling, usual in _OTHER_FORMS:
        if text.str.contains(sign).any():
            text = text.str.replace(spelling, usual, regex=True)
    return _with_offsets(text, agreed)


def _days_of(column: LogColumn, text: pd.Series) -> tuple[Array, LogColumn]:
    """The place of each value's day, and the column without its clock times."""
    day_of, days = pd.factorize(text.str.replace(rf"(?:T|,? at |,? |^){_TIME},?", " ", regex=True).str.strip())
    return day_of, column._replace(codes=np.append(day_of, MISSING)[column.codes], values=days)


def has_zone(text: str) -> bool:
    return bool(_in_usual_form(pd.Series([text], dtype=TEXT)).str.contains(rf"{_CLOCK}(?:{_MERIDIEM})?{_ZONE}").all())


def starts_with_a_date(column: LogColumn) -> bool:
    """Or with a time of day."""
    first = _days_of(column.take(column.codes == 0), _in_usual_form(column.head().text))[1].text[0]
    return first == "" or is_a_day(first)


def date_order_of(column: LogColumn) -> str | None:
    """The one order of day, month and year that fits dates in text, if they show one."""
    if column.values.empty or column.values.inferred_type != "string":
        return None
    if not column.agreed.anywhere("short first", column.head().text.str.match(r"\d\d?\D").all()):
        return None
    with suppress(InputError):
        orders = days_in_iso(_days_of(column, _in_usual_form(column.text))[1], None, column)[1]
        return orders[0] if len(orders) == 1 else None
    return None


def _all_read(column: LogColumn, moments: pd.DatetimeIndex) -> pd.DatetimeIndex:
    if not moments.hasnans:
        return moments
    cause = "is neither a number nor a date with one reading, such as 2024-01-31: give --date-format"
    if column.text[moments.isna()].str.contains(rf"{_CLOCK}(?:{_MERIDIEM})? [A-Z]{{3,5}}\b").any():
        cause = (
            "has a time zone or a date that tus cannot read. If every row has that zone, write it out in "
            "--date-format, as in '%Y-%m-%d %H:%M JST'. Otherwise replace the names with offsets such as +09:00"
        )
    raise column.unreadable(column.rows_with(moments.isna()), cause)


def _to_dates(text: pd.Series | pd.Index, spelling: str) -> pd.DatetimeIndex:
    return pd.DatetimeIndex(pd.to_datetime(text, format=spelling, errors="coerce", utc=True))


def _since_midnight(clocks: pd.Index) -> pd.TimedeltaIndex:
    afternoon = clocks.str.contains(r"^(?:0?\d|1[0-2]):.*[Pp][Mm]")
    clocks = clocks.str.replace(r"^12(:.*[AaPp][Mm])", r"00\1", regex=True)
    clocks = clocks.str.replace(rf"{_MERIDIEM}| ?(?:UTC|GMT)", "", regex=True).where(clocks != "", "00:00")
    on_one_day = _to_dates(f"{EPOCH} " + clocks, "ISO8601")
    return on_one_day - pd.Timestamp(EPOCH, tz="UTC") + pd.to_timedelta(12 * afternoon, "h")
