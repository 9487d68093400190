"""Dates that look like numbers, such as 20240105, 1022025, 311224 and 2024.10."""

import numpy as np
import pandas as pd

from ...native import Array
from ..options import LogFormat
from .cells import LogColumn

_YEAR, _CLOCK = r"(?:19|20)\d\d", r"(?:[01]\d|2[0-3])[0-5]\d(?:[0-5]\d)?"
_MONTH, _DAY = "(?:0[1-9]|1[0-2])", r"(?:0[1-9]|[12]\d|3[01])"
_LEADING_MONTH, _LEADING_DAY = f"(?:{_MONTH}|[1-9])", f"(?:{_DAY}|[1-9])"  # a spreadsheet drops the first zero
YEAR_FIRST = f"{_YEAR}{_MONTH}{_DAY}"
_DAY_FIRST = f"{_LEADING_DAY}{_DAY}{_YEAR}"  # or the month
_YEAR_FIRST_OR_MONTHS = (YEAR_FIRST, rf"{_LEADING_MONTH}\.{_YEAR}")
# Each may as well be numbers. Its groups are in the order in which dates sort.
_PERHAPS_DATES = (
    *(
        (f"({first})({second})({year})({clock})", order)
        for first, second, order in ((_LEADING_DAY, _MONTH, (2, 1, 0, 3)), (_LEADING_MONTH, _DAY, (2, 0, 1, 3)))
        for year, clock in ((r"\d\d", ""), (_YEAR, _CLOCK))
    ),
    (rf"({_YEAR})\.([1-9]|[1-4]\d|5[0-3])", (0, 1)),  # a month or a week
    (rf"({_DAY})\.({_MONTH})", (1, 0)),
)
# These sort as their numbers do: a month, week or day of a year; a day with a short year; a day with its clock.
_SORTED_DATES = (
    rf"{_YEAR}(?:\.0?[1-9]|\.[1-5]\d|0[1-9]|[1-4]\d|5[0-3]|[0-3]\d\d)",
    rf"\d\d{_MONTH}{_DAY}",
    rf"{YEAR_FIRST}(?:[01]\d|2[0-3])(?:[0-5]\d){{0,2}}(?:\d{{3}})?",
)
_SAMPLE = 50


def digits_of(column: LogColumn) -> pd.Series:
    """The text, also of whole numbers that a gap in the column has made floats."""
    return column.text.str.replace(r"^(\d{5,})\.0$", r"\1", regex=True)


def _all_match(column: LogColumn, spelling: str) -> bool:
    """The sample rules most columns out before all their numbers are turned into text."""
    parts = (column.head(_SAMPLE), column)
    return column.agreed.everywhere(spelling, all(digits_of(part).str.fullmatch(spelling).all() for part in parts))


def looks_like_dates(column: LogColumn, log: LogFormat) -> bool:
    """A few placeholders, such as 00000000, must not turn dates that start with the day into numbers."""
    day_first = [_DAY_FIRST, r"\d{5,6}"] if log.date_order else [_DAY_FIRST]
    sample = digits_of(column.head(_SAMPLE))
    is_mostly_dates = any(sample.str.fullmatch(spelling).mean() > 0.5 for spelling in day_first)
    return column.agreed.anywhere("mostly dates", is_mostly_dates) or any(
        _all_match(column, spelling) for spelling in _YEAR_FIRST_OR_MONTHS
    )


def may_be_dates(column: LogColumn) -> bool:
    """Then the differences between its numbers may mean nothing: 202401 is not 89 after 202312."""
    spellings = (*_SORTED_DATES, *(spelling for spelling, _ in _PERHAPS_DATES))
    return any(_all_match(column, spelling) for spelling in spellings)


def refuse_hidden_dates(column: LogColumn, numbers: Array) -> None:
    """Numbers that could all be dates are refused if the dates would sort otherwise."""
    for spelling, order in _PERHAPS_DATES:
        if not _all_match(column, spelling) or _all_match(column, f"{_YEAR}{_MONTH}"):
            continue
        parts = digits_of(column).str.extract(f"^{spelling}$").replace("", "0").astype(np.int64)
        as_dates = np.asarray(numbers)[np.lexsort([parts[group] for group in reversed(order)])]
        if (np.diff(as_dates) <= 0).any():
            raise column.fault(
                np.ones(len(numbers), bool),
                "may be a date or a number, which sort differently: give --date-format (such as %d%m%y or %Y.%m) "
                "or --date-order, or --time-unit s for numbers",
            )
