"""`min_support`: prunes children, and joins the blacklist."""

import math
from decimal import Decimal
from fractions import Fraction
from numbers import Integral, Real
from typing import Any

from ...model.errors import InputError
from ...model.limits import UNLIMITED
from ..core.problem import Question


def constrain(question: Question, least: Any, _: Any) -> Question:
    if isinstance(least, Real | Decimal) and 0 < float(least) < 1:
        least = max(math.ceil(Fraction(str(least)) * len(question.db)), 1)  # as typed, so 0.07 of 100 is 7
    if isinstance(least, bool) or not isinstance(least, Integral) or least < 1:
        raise InputError(f"min_support must be a whole number of at least 1, or a share below 1, not {least!r}")
    return question.limited(min_support=min(int(least), UNLIMITED))
