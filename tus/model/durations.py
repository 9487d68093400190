"""Turns a duration into how far back each itemset can reach."""

import math
import re
from collections.abc import Callable
from datetime import timedelta
from fractions import Fraction
from numbers import Real
from typing import Any, NamedTuple

import numpy as np

from ..native import Array
from .database import QDatabase
from .errors import InputError, counted
from .limits import FLOAT_DIGITS
from .origin import Terms

Duration = str | float | timedelta
MAY_BE_DATES = "numbers or dates"  # the name of times such as 202401, whose differences may mean nothing
_DURATION = re.compile(r"\s*(\d+\.?\d*(?:e[+-]?\d\d?)?|\.\d+)\s*([a-z]*)\s*", re.IGNORECASE)


class _Unit(NamedTuple):
    seconds: int | Fraction
    names: tuple[str, ...]  # from the symbol to the noun


_WRITTEN = (
    _Unit(86400, ("d", "day")),
    _Unit(3600, ("h", "hr", "hour")),
    _Unit(60, ("min", "minute")),
    _Unit(1, ("s", "sec", "second")),
)
_READ = (_Unit(7 * 86400, ("w", "week")), *_WRITTEN, _Unit(Fraction(1, 1000), ("ms",)))


def duration_text(duration: Any) -> str:
    """As it could be typed."""
    if not isinstance(duration, timedelta | np.timedelta64):
        return str(duration)
    if isinstance(duration, np.timedelta64) and np.datetime_data(duration.dtype)[0] in ("Y", "M"):
        return str(duration)
    nanoseconds = duration.value if hasattr(duration, "value") else None  # pandas has finer ones than Python
    if nanoseconds is None:
        nanoseconds = int(np.timedelta64(duration, "us").astype(np.int64)) * 1000
    for size, names in _WRITTEN:
        if nanoseconds % (size * 10**9) == 0:
            return f"{nanoseconds // (size * 10**9)}{names[0]}"
    return f"{nanoseconds}e-9s"


def wait_words(amount: float, kind: str, digits: int = 1) -> str:
    """`amount` is in seconds where times are dates."""
    if kind == "numbers":
        return f"{amount:.12g}"
    unit = next((unit for unit in _WRITTEN if amount >= unit.seconds), _WRITTEN[-1])
    size, noun = (float(unit.seconds), unit.names[-1]) if kind == "dates" else (1, "step")
    amount = round(amount / size, digits if amount >= 1 else 9)
    return counted(int(amount) if amount % 1 == 0 else amount, noun)


def duration_words(duration: Any, terms: Terms) -> str:
    amount, is_seconds = _read("a duration", duration)
    words = wait_words(float(amount), "dates" if is_seconds else terms.times, 4)
    return words + unit_words(terms)


def unit_words(terms: Terms) -> str:
    """What follows a wait in plain numbers."""
    return f" in the unit of {terms.time}" if terms.times == "numbers" else ""


def kind_of_times(times: Any) -> str:
    if times is None:
        return "none"
    is_number = times.dtype.kind in "iuf" or (times.dtype == object and times.inferred_type in ("decimal", "integer"))
    is_number = is_number and times.name != MAY_BE_DATES
    return "dates" if times.dtype.kind in "mM" else "numbers" if is_number else "labels"


def earliest_itemsets(db: QDatabase, keyword: str, duration: Any) -> Array:
    """For each itemset, the first of its sequence that lies at most `duration` before it."""
    return _first_within(db, keyword, duration, math.floor)


def first_nearer_than(db: QDatabase, keyword: str, duration: Any) -> Array:
    """The same for less than `duration`. With a duration of 0 that is the itemset itself."""
    return _first_within(db, keyword, duration, lambda ticks: math.ceil(ticks) - 1)


def follows_a_pause(times: Any, places: Array, keyword: str, duration: Any) -> Array:
    """For each of these places in `times`, whether it lies more than `duration` after the place before it."""
    amount, (ticks, per_unit) = _amount_for(kind_of_times(times), keyword, duration), ticks_of(times)
    return np.diff(ticks[places], prepend=ticks[places[:1]]).view(np.uint64) > math.floor(amount * per_unit)


def _amount_for(kind: str, keyword: str, duration: Any) -> Fraction:
    """In seconds where times are dates."""
    amount, is_seconds = _read(keyword, duration)
    if kind == "labels":
        raise InputError(
            f"{keyword} needs times that are dates or numbers, and these only have an order. "
            "For joined columns, or dates such as 202401, give --date-format; for plain numbers, --time-unit s"
        )
    if is_seconds != (kind == "dates"):
        wanted = {"dates": "a unit, as in 30d or 2h", "numbers": "a plain number, in their unit"}
        wanted["none"] = "a plain number, which counts itemsets"
        said = "there are no times" if kind == "none" else f"the times are {kind}"
        raise InputError(f"{keyword} is {duration_text(duration)}, but {said}: give {wanted[kind]}")
    return amount


def _first_within(db: QDatabase, keyword: str, duration: Any, most_ticks: Callable[[Fraction], int]) -> Array:
    if len(db.itemset_start) == 1:
        return np.empty(0, np.int32)
    amount = _amount_for(kind := kind_of_times(db.times), keyword, duration)
    if most_ticks(amount) < 0:
        return by_count(db, 0)
    if kind == "none":
        return by_count(db, most_ticks(amount))
    ticks, per_unit = ticks_of(db.times)
    moments, ranks = np.unique(ticks, return_inverse=True)
    elapsed = (moments - moments[0]).view(np.uint64)
    span = np.uint64(min(most_ticks(amount * per_unit), int(elapsed[-1])))
    earliest_ranks = np.searchsorted(elapsed, elapsed - np.minimum(elapsed, span))
    offsets = np.repeat(np.arange(len(db)) * len(moments), np.diff(db.sequence_start))
    return np.searchsorted(offsets + ranks, offsets + earliest_ranks[ranks]).astype(np.int32)


def by_count(db: QDatabase, itemsets: int) -> Array:
    firsts = db.first_itemsets()
    return np.maximum(np.arange(len(firsts), dtype=np.int32) - min(itemsets, len(firsts)), firsts)


def ticks_of(times: Any) -> tuple[Array, Fraction]:
    """The times as integers, and how many make a second or a unit. So 0.3 is exactly 0.2 after 0.1."""
    if times.dtype.kind in "mM":
        return times.asi8, Fraction(1000 ** ("s", "ms", "us", "ns").index(times.unit))
    if times.dtype.kind == "i":
        return times.to_numpy(np.int64), Fraction(1)
    if times.dtype.kind == "u":  # moved down into the signed range
        return (times.to_numpy(np.uint64) ^ np.uint64(2**63)).view(np.int64), Fraction(1)
    times = times.to_numpy().astype(str).astype(float) if times.dtype == np.float32 else times.to_numpy(float)
    digits = FLOAT_DIGITS - len(str(int(np.abs(times).max(initial=0))))
    return np.rint(times * 10.0**digits).astype(np.int64), Fraction(10) ** digits


def checked_duration(keyword: str, duration: Any) -> Any:
    _read(keyword, duration)
    return duration


def _read(keyword: str, duration: Any) -> tuple[Fraction, bool]:
    """Its amount, and whether that is in seconds."""
    is_known = isinstance(duration, str | Real | timedelta | np.timedelta64) or hasattr(duration, "as_tuple")
    if is_known and (parts := _DURATION.fullmatch(duration_text(duration))):
        if not parts[2]:
            return Fraction(parts[1]), False
        for seconds, names in _READ:
            if any(parts[2].lower() in (name, f"{name}s") for name in names):
                return Fraction(parts[1]) * seconds, True
    raise InputError(
        f"{keyword} must be a number that is not negative, with a unit (ms, s, min, h, d or w) "
        f"where times are dates, not {duration!r}"
    )
