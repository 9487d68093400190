"""Reads days by one rule: a column has one order of day, month and year, and that order must be the only one to fit."""

import re
from contextlib import suppress
from datetime import date

from ...model.errors import InputError
from .cells import LogColumn
from .digit_dates import YEAR_FIRST

_ORDERS = {"month": (2, 0, 1), "day": (2, 1, 0), "year": (0, 1, 2)}  # where the year, the month and the day stand
_NAMES = "january february march april may june july august september october november december"
_MONTHS = {name[:size]: str(number) for number, name in enumerate(_NAMES.split(), 1) for size in (3, 4, 9)}
_NOISE = re.compile(r"^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? |(?<=\d)(?:st|nd|rd|th)\b")
_FIRST_OF_1900S = "69"  # as in strptime


def days_in_iso(days: LogColumn, order: str | None, cells: LogColumn) -> tuple[list[str | None], list[str]]:
    """For each value, or None where it is no day; and the orders that fit. `cells` has the days with their clocks."""
    text = days.text
    if not days.agreed.everywhere("year first", text.str.fullmatch(YEAR_FIRST).all()):
        text = text.str.replace(r"^(\d\d?)(\d\d)(\d{4}|\d\d)$", r"\1/\2/\3", regex=True)
    readings = list(map(_readings, text.tolist()))
    misfits = {name: [bool(each) and name not in each for each in readings] for name in ([order] if order else _ORDERS)}
    unfit = [order for order, marks in misfits.items() if any(marks)]
    ruled_out = days.agreed.union(("orders", order), unfit if len(unfit) < len(misfits) else ())
    if not (fitting := [order for order in misfits if order not in {*unfit, *ruled_out}]):
        # The year is seldom first, and a shard in which only that misfits is not to blame.
        blamed = unfit if len(unfit) == len(misfits) else [order for order in unfit if order != "year"]
        if blamed:
            likeliest = min(blamed, key=lambda order: sum(misfits[order]))
            raise cells.unreadable(days.rows_with(misfits[likeliest]), f"is no date with the {likeliest} first")
        raise InputError(f"the dates in column {days.name!r} have no one order of day, month and year")
    if any(doubtful := [len({each.get(order) for order in fitting}) > 1 for each in readings]):
        cause = "does not show whether the day or the month (or year) comes first: give --date-order day, month or year"
        raise days.fault(doubtful, cause)
    return [each.get(fitting[0]) for each in readings], fitting


def is_a_day(text: str) -> bool:
    return bool(_readings(text))


def period_of(text: str) -> str | None:
    """What a date names: a quarter, a week, a month or a day. None if it has a clock time."""
    text = _NOISE.sub("", text.lower())
    if re.search(r":|\d{4}\W?\d\d\W?\d\d[t ]\d", text):
        return None
    if marked := re.fullmatch(r"\d{4}[ -]?([qw])\d\d?", text):
        return "quarter" if marked[1] == "q" else "week"
    return "month" if len(re.findall(r"\d+|[a-z]+", text)) == 2 else "day"


def _readings(written: str) -> dict[str, str]:
    """The day, for each order in which it can be read. A spelling that shows its own order fits them all."""
    text = _NOISE.sub("", written.lower())
    if period := _start_of_period(text):
        return dict.fromkeys(_ORDERS, period)
    parts = re.findall(r"\d+|[a-z]+", text) if re.fullmatch(r"[\da-z./, -]+", text) else []
    if len(parts) == 2:  # a month and a full year
        parts = [*sorted(parts, key=lambda part: not (len(part) == 4 and part.isdigit())), "1"]
        parts = parts if len(parts[0]) == 4 else []
    found = {
        order: day
        for order, places in _ORDERS.items()
        if len(parts) == 3 and (day := _day(*(parts[at] for at in places)))
    }
    if not found:
        return dict.fromkeys(_ORDERS, written) if re.fullmatch(r"\d{4}|\d{8}", text) else {}
    shows_order = re.match(r"\d{4}", parts[0]) or (len(parts[2]) == 4 and not "".join(parts).isdigit())
    return dict.fromkeys(_ORDERS, *found.values()) if shows_order else found


def _start_of_period(text: str) -> str | None:
    """Of a quarter, as in 2024Q2, or of an ISO week, as in 2024-W05."""
    with suppress(ValueError):
        if quarter := re.fullmatch(r"(\d{4})[ -]?q([1-4])", text):
            return date(int(quarter[1]), 3 * int(quarter[2]) - 2, 1).isoformat()
        if week := re.fullmatch(r"(\d{4})[ -]?w(\d\d?)(?:-?([1-7]))?", text):
            return date.fromisocalendar(int(week[1]), int(week[2]), int(week[3] or 1)).isoformat()
    return None


def _day(year: str, month: str, day: str) -> str | None:
    month = _MONTHS.get(month, month)
    year = f"{19 if year >= _FIRST_OF_1900S else 20}{year}" if len(year) == 2 else year
    if len(year) == 4 and max(len(month), len(day)) <= 2:
        with suppress(ValueError):
            return date(int(year), int(month), int(day)).isoformat()
    return None
