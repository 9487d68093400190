"""How to read an event log: which column is which, and what the cells mean."""

from collections.abc import Container, Hashable, Iterable, Mapping
from os import PathLike
from pathlib import Path
from types import SimpleNamespace
from typing import Any, Literal, Self

from ..model.errors import InputError

Columns = Hashable | list[Hashable] | None
Period = Literal["hour", "day", "week", "month"]
TimeUnit = Literal["s", "ms", "us", "ns"]
DateOrder = Literal["day", "month", "year"]
DecimalMark = Literal[".", ","]
Returns = Literal["net", "keep"]
InputFormat = Literal["spmf", "csv", "jsonl", "lines", "parquet", "xlsx"]

_LISTS = ("sequence", "time", "item", "fill_down")
_EXCLUSIVE = (
    ("utility", "quantity", "give either utility, or quantity and price"),
    ("utility", "price", "give either utility, or quantity and price"),
    ("time_unit", "date_format", "give either time_unit or date_format"),
    ("period", "in_file_order", "period groups rows into itemsets, and in_file_order keeps them apart: give one"),
)


class LogFormat(SimpleNamespace):
    """Has an attribute for each keyword of `tus.read`. Those that may name several columns are lists."""

    from_text = False  # a reader sets it where cells have no types, so that plain integers become integers
    is_price_table = False  # then all of its columns are read
    ids_are_rows = False  # a reader sets it where each row is a sequence, and has no name

    @classmethod
    def checked(cls, options: Mapping[str, Any], header: Container[Hashable] = ()) -> Self:
        log = cls(**{**options, **{name: _as_list(options[name], header) for name in _LISTS}})
        for name in log.amounts:
            if not isinstance(name, Hashable):
                raise InputError(f"give the name of a column, not a {type(name).__name__}")
        for *names, message in _EXCLUSIVE:
            if all(options[name] is not None and options[name] is not False for name in names):
                raise InputError(message)
        if log.item_separator is not None and not (isinstance(log.item_separator, str) and log.item_separator):
            raise InputError(f"item_separator must be some text, not {log.item_separator!r}")
        return log

    def but(self, **changes: Any) -> Self:
        return type(self)(**vars(self) | changes)

    def for_price_table(self) -> Self:
        """Of the log's options, only the decimal mark applies to its price table."""
        blank: dict[str, Any] = dict.fromkeys(vars(self)) | {name: [] for name in _LISTS}
        return type(self)(**blank).but(decimal=self.decimal, is_price_table=True)

    @property
    def price_is_table(self) -> bool:
        if isinstance(self.price, str):
            return bool(Path(self.price).suffix) and Path(self.price).is_file()
        return isinstance(self.price, PathLike) or hasattr(self.price, "items")

    @property
    def nets_returns(self) -> bool:
        return self.quantity is not None and self.returns != "keep"

    @property
    def keys(self) -> list[Hashable]:
        """The columns that say who, when and what."""
        return [*self.sequence, *self.time, *self.item]

    @property
    def amounts(self) -> list[Hashable]:
        """The columns that hold numbers. `utility` may turn out to be a number itself."""
        named = (self.utility, self.quantity, None if self.price_is_table else self.price)
        return [name for name in named if name is not None]

    @property
    def columns(self) -> list[Hashable]:
        return list(dict.fromkeys([*self.keys, *self.amounts, *self.fill_down]))

    @property
    def lacking(self) -> list[str]:
        """The flags without which a table cannot be read."""
        given = {
            "--sequence COLUMN": self.sequence,
            "--time COLUMN (or --in-file-order)": self.time or self.in_file_order,
            "--item COLUMN": self.item,
            "--utility COLUMN (or --quantity and --price, or --utility 1 to count)": (
                self.utility is not None or self.price is not None
            ),
        }
        return [flag for flag, value in given.items() if not value]


def _as_list(names: Any, header: Container[Hashable]) -> list[Hashable]:
    """A tuple may be one name, in a frame whose columns have levels."""
    if isinstance(names, str) or not isinstance(names, Iterable) or (isinstance(names, tuple) and names in header):
        return [] if names is None else [names]
    names = list(names)
    if not all(isinstance(name, Hashable) for name in names):
        raise InputError("give the name of a column, or a list of names")
    return list(dict.fromkeys(names))
