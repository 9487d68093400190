"""The columns of a list. Each carries its name, its meaning and its format, so writers know none of them by name."""

import math
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import Any, NamedTuple, Protocol, Self

import numpy as np

from ..native import Array
from .amounts import to_number, to_text, units_reaching


class Format(Protocol):
    def number(self, value: Any) -> int | float:
        """As Python's users get it."""

    def text(self, value: Any) -> str:
        """As files hold it."""

    def shown(self, value: Any) -> str:
        """As people read it."""


class Scale(Format, Protocol):
    """The format of the scores that rank a list, which are whole numbers."""

    @property
    def denominator(self) -> int:
        """How many make one unit of the last decimal place."""

    def least_reaching(self, threshold: Any) -> int:
        """The least positive score that is at least this number, or its text."""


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
        if self.denominator == 1:
            return self.text(value)
        more = max(2 - self.decimals, 0)
        return to_text(round(Fraction(int(value) * 10**more, self.denominator)), self.decimals + more)

    def read(self, number: Any) -> int:
        """The value again, from its text as a Decimal or an integer."""
        return round(Fraction(number) * 10**self.decimals * self.denominator)

    def least_reaching(self, threshold: Any) -> int:
        return units_reaching(threshold, self.decimals, self.denominator)


class Averages(NamedTuple):
    """Amounts over lengths of up to `longest`. Each is held as its product with the square of that, rounded down."""

    decimals: int
    longest: int

    @property
    def denominator(self) -> int:
        return self.longest**2

    def _units(self, value: int) -> Fraction:
        """No other such fraction lies as near."""
        return Fraction(2 * int(value) + 1, 2 * self.denominator).limit_denominator(self.longest)

    def _rounded(self, value: int, more: int) -> str:
        return to_text(round(self._units(value) * 10**more), self.decimals + more)

    def number(self, value: int) -> float:
        return float(self._units(value) / 10**self.decimals)

    def text(self, value: int) -> str:
        return self._rounded(value, max(len(str(self.denominator)) + 1, 9)).rstrip("0").removesuffix(".")

    def shown(self, value: int) -> str:
        return self._rounded(value, 2)

    def read(self, number: Any) -> int:
        return int((Fraction(number) * 10**self.decimals).limit_denominator(self.longest) * self.denominator)

    def least_reaching(self, threshold: Any) -> int:
        lengths = range(self.longest // 2 + 1, self.longest + 1)  # each shorter one divides one of these
        return min(units_reaching(threshold, self.decimals, each) * self.denominator // each for each in lengths)


class Rounded(NamedTuple):
    """Floats, which files hold whole. JSON holds null for infinity, and for NaN, which means none."""

    spec: str  # as `format` takes it

    def number(self, value: float) -> float:
        return float(value)

    def text(self, value: float) -> str:
        return "" if math.isnan(value) else str(int(value)) if self.spec == ".0f" else repr(float(value))

    def shown(self, value: float) -> str:
        return "-" if math.isnan(value) else format(value, self.spec)

    def read(self, number: Any) -> float:
        return math.nan if number is None else float(number)


@dataclass(frozen=True, eq=False)
class Column:
    name: str
    meaning: str  # completes "The name is ...", for someone who does not run tus. `Terms.fill` takes it
    format: Format = field(default_factory=Exact)
    values: Array = field(default_factory=lambda: np.empty(0, np.int64))  # one for each pattern
    is_amount: bool = False  # in the data's own unit, such as money
    is_scaled: bool = False  # it has the format of the list's scores, which may be finer than the data's
    heading: str | None = None  # in the user's own words, where it has such

    def holding(self, values: Any, format: Format | None = None) -> Self:
        return replace(
            self, values=np.asarray(values) if len(values) else self.values[:0], format=format or self.format
        )

    def numbers(self) -> list[int | float]:
        return list(map(self.format.number, self.values.tolist()))

    def texts(self, limit: int | None = None, for_people: bool = False, template: str = "{}") -> list[str]:
        """Each run of equal values is written once, since a long list has few others."""
        values = self.values[:limit]
        is_new = np.append(True, values[1:] != values[:-1])[: len(values)]
        texts = map(self.format.shown if for_people else self.format.text, values[is_new].tolist())
        return np.fromiter(map(template.format, texts), object)[np.cumsum(is_new) - 1].tolist()


UTILITY = Column(
    "utility",
    "the {amount} that the pattern accounts for. Each {sequence} counts once, with its best occurrence.",
    is_amount=True,
    heading="{amount}",
)
SUPPORT = Column("support", "the number of {sequences} in which it occurs.", heading="{sequences}")
LENGTH = Column("length", "the number of its items.", heading="items")
OCCASIONS = Column(
    "occasions", "the number of times that it happens. One {sequence} can have many, each after the end of the last."
)
TOTAL = Column("total", "the {amount} of all its occasions.", is_amount=True)
AVERAGE = Column("average", "its {amount} over the number of its items.", is_scaled=True)
SCORE = Column("score", "the figure by which the list is ranked.", is_scaled=True)
_SCALED_AMOUNT: dict[str, Any] = {"is_amount": True, "is_scaled": True}
BASELINE = Column(
    "baseline", "the {amount} that the same pattern would account for by the comparison.", **_SCALED_AMOUNT
)
EXCESS = Column("excess", "how much more it accounts for here than in the comparison.", **_SCALED_AMOUNT)
GAIN = Column(
    "gain",
    "the {amount} that it adds to the patterns above it. Unlike the other amounts, gains add up.",
    **_SCALED_AMOUNT,
)
LIFT = Column("lift", "its figure here over that in the comparison: at 2 it is twice as much.", Rounded(".2f"))
P_VALUE = Column(
    "p_value",
    "the most that the risk can be that chance alone made any pattern stand out so clearly. "
    "0.01 is one in a hundred, and 1e-06 one in a million.",
    Rounded(".2g"),
)
RATE = Column("rate", "the share of those {sequences} that have the outcome.", Rounded(".1%"))
EXPECTED_RATE = Column("expected_rate", "that share among all {sequences} with as many steps.", Rounded(".1%"))
# Of an outcome, the baseline and the excess count sequences.
EXPECTED_CASES = Column("baseline", "how many of them would have it at the expected rate.", is_scaled=True)
EXTRA_CASES = Column(
    "excess", "how many more of them have the outcome than would at the expected rate.", is_scaled=True
)
CONFIDENCE = Column(
    "confidence", "the share of {sequences} that take its last step, of those that take all before it.", Rounded(".3f")
)
# Those that only some lists have, in the order in which they are shown. Each is also a field of `Pattern`.
EXTRAS = (OCCASIONS, TOTAL, AVERAGE, SCORE, RATE, EXPECTED_RATE, BASELINE, EXCESS, LIFT, P_VALUE, GAIN, CONFIDENCE)
COLUMNS = (UTILITY, *EXTRAS, SUPPORT, LENGTH)
