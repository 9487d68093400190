"""What tus accepts: the sizes past which it refuses to go on, and checks of common arguments."""

import math
from numbers import Integral, Real
from os import PathLike
from pathlib import Path
from typing import Any

from .errors import InputError

UNLIMITED = 2**31 - 1  # stands for a count that has no limit
MAX_LINE_BYTES = 16 * 2**20
MAX_UNPACKED_GIB = 2  # by default
MAX_EVENTS = 2**31 - 2  # positions are 32-bit
MAX_SHARDS = 10_000
MAX_TOTAL_UTILITY = 4 * 10**18  # in the smallest unit; twice this still fits in 64 bits
MAX_DECIMALS = 18
FLOAT_DIGITS = 15  # every decimal this short survives the trip through a float
MAX_PATTERNS = 2_000_000
MAX_PATTERN_ITEMS = 200_000_000  # over all the patterns held


def count_of(name: str, value: Any, default: int = UNLIMITED) -> int:
    if value is None:
        return default
    if isinstance(value, bool) or not isinstance(value, Integral) or value < 1:
        raise InputError(f"{name} must be a whole number of at least 1, not {value!r}")
    return min(int(value), UNLIMITED)


def check_ties(ties: str) -> None:
    if ties not in ("first", "drop", "keep"):
        raise InputError(f"ties must be 'first', 'drop' or 'keep', not {ties!r}")


def seconds_of(time_limit: Any) -> float:
    if time_limit is None:
        return math.inf
    if not isinstance(time_limit, Real) or not float(time_limit) > 0:
        raise InputError(f"time_limit must be a positive number of seconds, not {time_limit!r}")
    return float(time_limit)


def path_of(path: Any) -> Path:
    if not isinstance(path, str | PathLike):
        raise InputError(f"give the name of a file, not {type(path).__name__}")
    return Path(path).expanduser()


def switch_of(name: str, value: Any) -> bool | None:
    if value not in (None, True, False):
        raise InputError(f"{name} must be True or False, not {value!r}")
    return None if value is None else bool(value)
