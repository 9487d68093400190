"""How to read an event log: which column is which, and what the cells mean."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any

from ..model.errors import InputError
from ..model.pattern import printable

PERIODS = ("hour", "day", "week", "month")
DATE_ORDERS = ("day", "month", "year")
DECIMAL_MARKS = (".", ",")


@dataclass(frozen=True)
class LogFormat:
    """The fields are described at `tus.read`."""

    sequence: Hashable | None = None
    time: Hashable | None = None
    item: Hashable | None = None
    utility: Hashable | None = None
    quantity: Hashable | None = None
    price: Any = None
    period: str | None = None
    date_order: str | None = None
    decimal: str | None = None
    sheet: str | None = None
    encoding: str | None = None
    # What the reader learns from the file.
    from_text: bool = False  # cells have no types, so names that are plain integers become integers
    commas_likely: bool = False  # separated by semicolons, as where the decimal mark is a comma

    def __post_init__(self) -> None:
        for name, choices in (("period", PERIODS), ("date_order", DATE_ORDERS), ("decimal", DECIMAL_MARKS)):
            if getattr(self, name) not in (None, *choices):
                raise InputError(f"{name} must be one of {choices}, not {getattr(self, name)!r}")
        if self.utility is not None and (self.quantity is not None or self.price is not None):
            raise InputError("give either utility, or quantity and price")

    @property
    def price_is_table(self) -> bool:
        if isinstance(self.price, str):
            return bool(Path(self.price).suffix) and Path(self.price).is_file()
        return isinstance(self.price, PathLike) or hasattr(self.price, "items")

    @property
    def columns(self) -> list[Hashable]:
        """The columns named. `utility` may turn out to be a number."""
        price = None if self.price_is_table else self.price
        named = (self.sequence, self.time, self.item, self.utility, self.quantity, price)
        return [name for name in named if name is not None]

    def check_complete(self, header: Iterable[Hashable]) -> None:
        missing = [f"--{name} COLUMN" for name in ("sequence", "time", "item") if getattr(self, name) is None]
        if self.utility is None and self.price is None:
            missing.append("--utility COLUMN (or --quantity and --price, or --utility 1 to count)")
        if missing:
            raise InputError(
                f"say which column is which. {list_columns(header)} "
                f"Add {' '.join(missing)}; in Python, keywords of the same names"
            )


def plain(name: Hashable) -> str:
    """A column's name, less what people vary: case, spaces and underscores."""
    return "".join(str(name).casefold().replace("_", " ").split())


def find_column(header: list[Hashable], name: Hashable) -> int | None:
    """The column's position. A name written exactly wins over one that is only alike."""
    places = [place for place, column in enumerate(header) if column == name]
    places = places or [place for place, column in enumerate(header) if plain(column) == plain(name)]
    if len(places) > 1:
        raise InputError(f"{len(places)} columns are named {name!r}")
    return places[0] if places else None


def list_columns(header: Iterable[Hashable]) -> str:
    return f"The columns are: {printable(', '.join(str(name) for name in header if str(name).strip())):.2000}."
