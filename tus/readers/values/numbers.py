"""Reads a column of numbers, as people write them."""

from decimal import Decimal
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from ...model.amounts import Amounts, from_numbers, is_finite_number
from ...native import Array
from ..options import LogFormat
from .cells import LogColumn
from .text import TEXT, to_numbers

_CURRENCY = "[$€£¥₹]"
_SPELLINGS = {  # by decimal mark. A number with an exponent has no thousands marks
    ".": r"[+-]?(([0-9]+(\.[0-9]*)?|\.[0-9]+)([eE][+-]?[0-9]{1,3})?|[1-9][0-9]{0,2}(,[0-9]{2,3})*,[0-9]{3}(\.[0-9]*)?)",
    ",": r"[+-]?(([0-9]+(,[0-9]*)?|,[0-9]+)([eE][+-]?[0-9]{1,3})?|[1-9][0-9]{0,2}(\.[0-9]{3})+(,[0-9]*)?)",
}


def read_amounts(column: LogColumn, log: LogFormat) -> Amounts:
    """One amount for each row."""
    return from_numbers(read_numbers(column, log), column.agreed).take(column.codes)


def looks_numeric(column: LogColumn) -> bool:
    """Judged by the first row."""
    first = _tidy(column.head())
    return column.agreed.everywhere("numeric", any(first.str.fullmatch(each).all() for each in _SPELLINGS.values()))


def read_numbers(column: LogColumn, log: LogFormat) -> Array:
    """One number for each distinct value."""
    if column.values.empty:
        return np.empty(0, np.int64)
    typed = pd.api.types.is_any_real_numeric_dtype(column.values) or pd.api.types.is_bool_dtype(column.values.dtype)
    if typed or (column.values.dtype == object and all(isinstance(v, Real | Decimal) for v in column.values)):
        numbers = column.values.to_numpy()
    else:
        numbers = _parse(column, log)
    finite = np.array(list(map(is_finite_number, numbers)), bool) if numbers.dtype == object else np.isfinite(numbers)
    if not finite.all():
        raise column.fault(~finite, "is not a finite number")
    return numbers


def _tidy(column: LogColumn) -> pd.Series:
    """Remove currency signs and spaces between thousands, and put a minus sign in front."""
    text = column.text
    if column.values.dtype == object:  # a typed number among text must not be read with the text's marks
        text = pd.Series(
            [
                _without_marks(v) if isinstance(v, float | np.floating | Decimal) else t
                for v, t in zip(column.values, text, strict=True)
            ],
            dtype=TEXT,
        )
    if not text.str.contains(r"[^0-9.,-]|.-").any():
        return text
    signs = text.str.extract(f"({_CURRENCY})", expand=False)
    if (own := signs.dropna().unique().tolist()) and len(column.agreed.union("currencies", own)) > 1:
        raise column.fault(signs.isin(own[1:] or own), "is in a second currency")
    text = text.str.replace(f"[ \u00a0\u202f]*{_CURRENCY}[ \u00a0\u202f]*", "", regex=True)
    text = text.str.replace("[ \u00a0\u202f'\u2019]([0-9]{3})\\b", r"\1", regex=True).str.replace("\u2212", "-")
    return text.str.replace(r"^\((.*)\)$", r"-\1", regex=True).str.replace(r"^(.*)-$", r"-\1", regex=True)


def _without_marks(number: Any) -> str:
    sign, digits, exponent = Decimal(str(number)).as_tuple()
    return f"{'-' if sign else ''}{''.join(map(str, digits))}{f'e{exponent}' if exponent else ''}"


def _parse(column: LogColumn, log: LogFormat) -> Array:
    text = _tidy(column)
    mark = _decimal_mark(column, text, log)
    text = text.str.replace("," if mark == "." else ".", "").str.replace(",", ".")
    if column.agreed.everywhere("short integers", text.str.fullmatch(r"-?[0-9]{1,18}").all()):
        return to_numbers(text, np.int64)
    if column.agreed.everywhere("long integers", text.str.fullmatch(r"[+-]?[0-9]+").all()):
        return np.array([Decimal(each) for each in text], object)
    return to_numbers(text, np.float64)


def _decimal_mark(column: LogColumn, text: pd.Series, log: LogFormat) -> str:
    fits = {mark: text.str.fullmatch(_SPELLINGS[mark]) for mark in log.decimal or _SPELLINGS}
    own = [mark for mark, fit in fits.items() if fit.all()]
    ruled_out = column.agreed.union("decimal marks", fits.keys() - own if own else ())
    if not (marks := [mark for mark in own if mark not in ruled_out]):
        unreadable = ~np.logical_or.reduce(list(fits.values()))
        if unreadable.any():
            raise column.fault(unreadable, "is not a number")
        if misfits := [~fit for fit in fits.values() if not fit.all()]:
            raise column.fault(min(misfits, key=sum), "has another decimal mark than the other rows")
        return own[0]  # the fault lies in other shards
    doubtful = text.str.contains("[.,]")
    if len(marks) > 1 and doubtful.any():
        raise column.fault(doubtful, "may hold a decimal mark or a thousands mark: give --decimal . or --decimal ,")
    return marks[0]
