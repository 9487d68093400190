"""`min_support`: prunes children, and joins the blacklist."""

import math
from decimal import Decimal
from fractions import Fraction
from numbers import Integral, Real
from typing import Any

from ...model.errors import InputError, counted
from ...model.origin import Terms
from ..core.problem import Twins
from ._declaration import PatternConstraint, ValueType


def _checked(keyword: str, least: Any) -> Any:
    is_share = isinstance(least, Real | Decimal) and 0 < float(least) < 1
    if not is_share and (isinstance(least, bool) or not isinstance(least, Integral) or least < 1):
        raise InputError(f"{keyword} must be a whole number of at least 1, or a share below 1, not {least!r}")
    return least


def _words(least: float, terms: Terms) -> str:
    sequences = f"{100 * least:.6g}% of the {terms.sequences}" if least < 1 else counted(int(least), terms.sequence)
    return f"It occurs in at least {sequences}."


def least_sequences(least: Any, sequences: int) -> int:
    """A share counts as typed, so 0.07 of 100 is 7."""
    return math.ceil(Fraction(str(least)) * sequences) if least < 1 else int(least)


CONSTRAINT = PatternConstraint(
    value=ValueType("N", _checked, stored=lambda least: float(least) if least < 1 else int(least)),
    meaning="The fewest sequences that must hold a pattern; below 1, a share of them.",
    words=_words,
    allows_twins=Twins.ANYWHERE,
    narrow=lambda question, least: question.limited(min_support=least_sequences(least, len(question.db))),
)
