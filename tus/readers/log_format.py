"""How to read an event log: which column is which, and what the cells mean."""

from collections.abc import Hashable, Iterable, Mapping
from os import PathLike
from pathlib import Path
from types import SimpleNamespace
from typing import Any, Literal, Self

from ..model.errors import InputError
from .header import list_columns

Period = Literal["hour", "day", "week", "month"]
DateOrder = Literal["day", "month", "year"]
DecimalMark = Literal[".", ","]


class LogFormat(SimpleNamespace):
    """Has an attribute for each keyword of `tus.read`, and these two, which a reader learns from the file."""

    from_text = False  # cells have no types, so names that are plain integers become integers
    commas_likely = False  # separated by semicolons, as where the decimal mark is a comma

    @classmethod
    def checked(cls, options: Mapping[str, Any]) -> Self:
        log = cls(**options)
        if log.utility is not None and (log.quantity is not None or log.price is not None):
            raise InputError("give either utility, or quantity and price")
        return log

    def but(self, **changes: Any) -> Self:
        return type(self)(**vars(self) | changes)

    def for_price_table(self) -> Self:
        """Of the log's options, only the decimal mark applies to its price table."""
        return type(self)(**dict.fromkeys(vars(self))).but(decimal=self.decimal)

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
