"""The columns of a list. Each carries its name, its meaning and its format, so writers know none of them by name."""

import math
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import Any, NamedTuple, Protocol, Self

import numpy as np

from ..native import Array
from .amounts import to_number, to_text


class Format(Protocol):
    def number(self, value: Any) -> int | float:
        """As Python's users get it."""

    def text(self, value: Any) -> str:
        """As files hold it."""

    def shown(self, value: Any) -> str:
        """As people read it."""

    def read(self, number: Any) -> Any:
        """The value again, from that text as a Decimal or an integer."""


class Exact(NamedTuple):
    """Whole numbers, of which `denominator` make one unit of the last decimal place."""

    decimals: int = 0
    denominator: int = 1

    def number(self, value: int) -> int | float:
        if self.denominator == 1:
            return to_number(value, self.decimals)
        return int(value) / (self.denominator * 10**self.decimals)

    def text(self, value: int) -> str:
        """Rounded where it must be, but finely enough to tell any two values apart."""
        if self.denominator == 1:
            return to_text(value, self.decimals)
        more = max(2, len(str(self.denominator - 1)))
        return to_text((2 * int(value) * 10**more + self.denominator) // (2 * self.denominator), self.decimals + more)

    def shown(self, value: int) -> str:
        return self.text(value)

    def read(self, number: Any) -> int:
        return round(Fraction(number) * 10**self.decimals * self.denominator)


class Rounded(NamedTuple):
    """Floats, which files hold whole. JSON has no infinity, and holds null for it."""

    spec: str  # as `format` takes it

    def number(self, value: float) -> float:
        return float(value)

    def text(self, value: float) -> str:
        return repr(float(value))

    def shown(self, value: float) -> str:
        return format(value, self.spec)

    def read(self, number: Any) -> float:
        return math.inf if number is None else float(number)


@dataclass(frozen=True, eq=False)
class Column:
    name: str
    meaning: str  # completes "The name is ...", for someone who does not run tus
    format: Format = field(default_factory=Exact)
    values: Array = field(default_factory=lambda: np.empty(0, np.int64))  # one for each pattern
    is_scaled: bool = False  # an amount in the unit of the list's scores, which may be finer than the data's

    def holding(self, values: Any, format: Format | None = None) -> Self:
        return replace(
            self, values=np.asarray(values) if len(values) else self.values[:0], format=format or self.format
        )

    def numbers(self) -> list[int | float]:
        return list(map(self.format.number, self.values.tolist()))

    def texts(self, limit: int | None = None, for_people: bool = False) -> list[str]:
        return list(map(self.format.shown if for_people else self.format.text, self.values[:limit].tolist()))


UTILITY = Column("utility", "what the pattern earns, counting its best occurrence in each sequence.")
SUPPORT = Column("support", "the number of sequences in which it occurs.")
LENGTH = Column("length", "the number of its items.")
BASELINE = Column(
    "baseline",
    "what it earns in the baseline. Another group's figure is scaled to the same number of sequences.",
    is_scaled=True,
)
EXCESS = Column("excess", "its utility less its baseline.", is_scaled=True)
GAIN = Column(
    "gain", "what it earns from events that no pattern above it has used. Gains can be added up.", is_scaled=True
)
LIFT = Column("lift", "its utility over its baseline: at 2 it earns twice as much.", Rounded(".2f"))
P_VALUE = Column(
    "p_value",
    "at least the probability that chance alone gives an excess so clear to any of the patterns that could be tried.",
    Rounded(".2g"),
)
# Those that only some lists have, in the order in which they are shown. Each is also a field of `Pattern`.
EXTRAS = (BASELINE, EXCESS, LIFT, P_VALUE, GAIN)
