"""Utilities as exact integers: a count of units, where the unit is 10 to the power of `-decimals`."""

import math
import sys
from collections.abc import Sequence
from contextlib import AbstractContextManager
from decimal import MAX_EMAX, MIN_EMIN, ROUND_CEILING, ROUND_HALF_EVEN, Context, Decimal, InvalidOperation, localcontext
from fractions import Fraction
from numbers import Integral, Real
from typing import Any, NamedTuple

import numpy as np

from ..native import Array
from .agreement import ALONE, Agreement
from .errors import InputError
from .limits import FLOAT_DIGITS, MAX_DECIMALS, MAX_TOTAL_UTILITY

_COMPUTED_DIGITS = 12
_FEWEST_COMPUTED_DECIMALS = 6
# Every field is given, since one left out would come from `decimal.DefaultContext`, which callers can change.
_CONTEXT = Context(28, ROUND_HALF_EVEN, MIN_EMIN, MAX_EMAX, capitals=1, clamp=0, flags=[], traps=[InvalidOperation])


class Amounts(NamedTuple):
    units: Array  # integers of any width
    decimals: int

    def take(self, indexes: Array) -> Amounts:
        return Amounts(narrowed(self.units)[indexes], self.decimals)

    def spread(self, present: Array, filling: Decimal) -> Amounts:
        """These at the places marked, and the filling at the others."""
        other = _from_decimals([filling])
        decimals = max(self.decimals, other.decimals)
        units = np.empty(len(present), np.int64)
        for places, part in ((present, self), (~present, other)):
            check_total(part.units * 10.0 ** (decimals - part.decimals), decimals)
            units[places] = part.units.astype(np.int64) * 10 ** (decimals - part.decimals)
        return Amounts(units, decimals)

    def times(self, other: Amounts, agreed: Agreement = ALONE) -> Amounts:
        rough, decimals = self.units * other.units.astype(float), self.decimals + other.decimals
        if (
            agreed.anywhere("a fine factor", 2 * max(self.decimals, other.decimals) > _COMPUTED_DIGITS)
            and agreed.most("first", self.decimals) + agreed.most("second", other.decimals) > _COMPUTED_DIGITS
        ):  # a factor was computed and rounded, so the product is rounded too
            return _from_floats(rough / 10.0**decimals, agreed)
        check_total(rough, decimals)
        del rough
        return _simplified(np.multiply(self.units, other.units, dtype=np.int64), decimals)

    def shares(self, parts: Array, wholes: Array, agreed: Agreement = ALONE) -> Amounts:
        """Each times its part over its whole, rounded to the finest decimal place used, or to cents."""
        cut, decimals = np.flatnonzero(parts != wholes), agreed.most("decimals", max(self.decimals, 2))
        if not len(cut):
            return self
        check_total(self.units * 10.0 ** (decimals - self.decimals), decimals)
        units = self.units.astype(np.int64) * 10 ** (decimals - self.decimals)
        figures = zip(units[cut].tolist(), parts[cut].tolist(), wholes[cut].tolist(), strict=True)
        units[cut] = [round(Fraction(total * part, whole)) for total, part, whole in figures]
        return _simplified(units, decimals)


def narrowed(integers: Array) -> Array:
    """In the narrowest signed type that holds them, for arrays that have one for each row of a log."""
    return integers.astype(np.min_scalar_type(min(int(integers.min(initial=0)), -1 - int(integers.max(initial=0)))))


def own_decimal_context(rounding: str = ROUND_HALF_EVEN) -> AbstractContextManager[Context]:
    """All work on Decimals goes inside this, so that the caller's precision, rounding and traps play no part."""
    return localcontext(_CONTEXT, rounding=rounding)


def overflow_error() -> InputError:
    return InputError(
        f"the utilities would overflow: counted in their finest decimal place (at most the {MAX_DECIMALS}th), "
        f"they must add up to less than {MAX_TOTAL_UTILITY:.0e}. Round them or use a larger unit"
    )


def check_total(units: Array, decimals: int) -> None:
    if decimals > MAX_DECIMALS:
        raise overflow_error()
    # The exact sum needs a copy, so try a cheap upper bound first.
    largest = max(float(units.max(initial=0)), -float(units.min(initial=0)))
    if largest * len(units) >= MAX_TOTAL_UTILITY and np.abs(units, dtype=float).sum() >= MAX_TOTAL_UTILITY:
        raise overflow_error()


def is_finite_number(value: Any) -> bool:
    if type(value) is int or isinstance(value, Integral):
        return True
    return isinstance(value, Real | Decimal) and math.isfinite(value)


def from_numbers(values: Array | Sequence[Any], agreed: Agreement = ALONE) -> Amounts:
    """Scale finite numbers. Integers and Decimals are exact, and floats are read as the decimals they show."""
    if not isinstance(values, np.ndarray) and set(map(type, values)) in ({int}, {float}):
        plain = np.array(values)  # integers too large for 64 bits come out as floats or objects
        values = plain if plain.dtype.kind == "i" or type(values[0]) is float else values
    if not isinstance(values, np.ndarray) or values.dtype == object:
        if all(isinstance(value, Integral | Decimal) for value in values):
            return _from_decimals([v if isinstance(v, Decimal) else Decimal(int(v)) for v in values])
        values = np.array([float(str(v) if isinstance(v, np.floating) else v) for v in values])  # float32 as it prints
    if values.dtype.kind == "f":
        return _from_floats(values if values.dtype == np.float64 else values.astype(str).astype(float), agreed)
    check_total(values, 0)
    return Amounts(values.astype(np.int64), 0)


def _from_decimals(values: list[Decimal]) -> Amounts:
    with own_decimal_context():
        decimals = max([0, *(-int(value.normalize().as_tuple().exponent) for value in values)])
        if decimals > MAX_DECIMALS or any(abs(value) * 10**decimals >= MAX_TOTAL_UTILITY for value in values):
            raise overflow_error()
        return Amounts(np.array([int(value.scaleb(decimals)) for value in values], dtype=np.int64), decimals)


def _from_floats(values: Array, agreed: Agreement) -> Amounts:
    """A column with a float too long to have been typed, such as 0.1 + 0.2, is rounded to shed the noise."""
    check_total(values, 0)
    places = _decimal_places(values)
    if agreed.anywhere("computed", (places < 0).any()):
        leading = agreed.most("digits", np.floor(np.log10(np.abs(values).max(initial=sys.float_info.min))) + 1)
        if leading > FLOAT_DIGITS:
            raise InputError(f"floats of over {FLOAT_DIGITS} digits are not exact: give integers or Decimals")
        decimals = min(max(_COMPUTED_DIGITS - leading, _FEWEST_COMPUTED_DECIMALS), FLOAT_DIGITS - leading, MAX_DECIMALS)
        if ((places > decimals) & (np.rint(values * 10.0**decimals) == 0)).any():  # a typed value would vanish
            raise overflow_error()
        places = np.full(len(values), decimals)
    decimals = int(places.max(initial=0))
    check_total(values * 10.0 ** min(decimals, MAX_DECIMALS), decimals)
    return _simplified(np.rint(values * 10.0**places).astype(np.int64) * 10 ** (decimals - places), decimals)


def _decimal_places(values: Array) -> Array:
    """How many decimals each float has, or -1 if it is no short decimal."""
    places = np.full(len(values), -1)
    left = np.arange(len(values))
    for decimals in range(MAX_DECIMALS + 1):
        units = np.rint(values[left] * 10.0**decimals)
        exact = (units / 10.0**decimals == values[left]) & (np.abs(units) <= 10.0**FLOAT_DIGITS)
        places[left[exact]] = decimals
        left = left[~exact]
    return places


def _simplified(units: Array, decimals: int) -> Amounts:
    while decimals > 0 and not (units[:100] % 10).any() and not (units % 10).any():
        units, decimals = units // 10, decimals - 1
    return Amounts(units, decimals)


def is_share(threshold: Any) -> bool:
    return isinstance(threshold, str) and threshold.endswith("%")


def as_amount(threshold: Any, total_units: int, decimals: int) -> Any:
    """A threshold such as "1.5%" is that share of the total. Any other stays as it is."""
    if not is_share(threshold):
        return threshold
    if (percent := number_in(threshold[:-1])) is None or not 0 <= percent <= 100:
        raise InputError(f"min_utility as a share must be from 0% to 100%, not {threshold!r}")
    if total_units < 0:
        raise InputError("min_utility cannot be a share, since the total utility is negative")
    with own_decimal_context(ROUND_CEILING):
        return (percent * total_units).scaleb(-2 - decimals)


def units_reaching(threshold: Any, decimals: int, per_unit: int = 1) -> int:
    """The least positive utility, in units, that is at least `threshold`: a number or its text."""
    with own_decimal_context(ROUND_CEILING):
        try:
            units = min(max(Decimal(str(threshold)), Decimal(0)), Decimal(MAX_TOTAL_UTILITY)).scaleb(decimals)
        except InvalidOperation:
            raise InputError(f"min_utility must be a number, not {threshold!r}") from None
        return max(1, min(math.ceil(units * per_unit), MAX_TOTAL_UTILITY))


def to_number(units: int, decimals: int) -> int | float:
    return int(units) / 10**decimals if decimals else int(units)


def to_text(units: int, decimals: int) -> str:
    """Every digit, where a float would round past the 15th."""
    if not decimals:
        return str(units)
    whole, fraction = divmod(abs(int(units)), 10**decimals)
    return f"{'-' if units < 0 else ''}{whole}.{fraction:0{decimals}}"


def number_in(value: Any) -> Decimal | None:
    try:
        number = Decimal(str(value))
    except InvalidOperation:
        return None
    return number if number.is_finite() else None
