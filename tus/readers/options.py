"""How to read an event log: which column is which, and what the cells mean."""

from collections.abc import Collection, Container, Hashable, Iterable, Mapping
from os import PathLike
from pathlib import Path
from types import SimpleNamespace
from typing import Any, Literal, Self

from ..model.agreement import ALONE
from ..model.amounts import number_in
from ..model.durations import checked_duration
from ..model.errors import InputError
from ..model.limits import MAX_SHARDS, count_of, switch_of
from .conditions import conditions_of

Columns = Hashable | list[Hashable] | None
Where = str | Mapping[Hashable, Any] | Iterable[str | Mapping[Hashable, Any]] | None
Period = Literal["hour", "day", "week", "month"]
TimeUnit = Literal["s", "ms", "us", "ns"]
DateOrder = Literal["day", "month", "year"]
DecimalMark = Literal[".", ","]
Returns = Literal["net", "keep"]
InputFormat = Literal["spmf", "csv", "jsonl", "json", "lines", "baskets", "parquet", "xlsx"]

_LISTS = ("sequence", "time", "item", "fill_down")
_EXCLUSIVE = (
    ("utility", "price", "give either utility or price"),
    ("time_unit", "date_format", "give either time_unit or date_format"),
    ("date_order", "date_format", "give either date_order or date_format"),
    ("period", "in_file_order", "period groups rows into itemsets, and in_file_order keeps them apart: give one"),
    ("path", "item", "path names the column of items: leave out item"),
    ("path", "period", "each step of a path is an itemset, which period would undo: give one"),
    ("path", "quantity", "a path's steps have no quantity: give utility or price alone"),
)
_GOES_WITH = {"returns": "quantity", "period": "time", "session": "time"}
_FOR_SOME_SOURCES = ("separator", "no_header", "sheet", "encoding", "input_format", "max_unpacked")
_ALSO_FOR_PRICE_FILES = ("encoding", "max_unpacked", "decimal")
ONE_AMOUNT = "{} takes one column. For several items and amounts in a row, give each pair its own row with --sql"


class LogFormat(SimpleNamespace):
    """Has an attribute for each keyword of `tus.read`. Those that may name several columns are lists."""

    from_text = False  # a reader sets it where cells have no types, so that plain integers become integers
    is_part = False  # of a folder, whose names or other parts may have the columns that it lacks
    is_lookup_table = False  # then all of its columns are read
    ids_are_rows = False  # a reader sets it where each row is a sequence, and has no name
    is_one_itemset = False  # a reader sets it where each sequence is one, and so needs no times
    is_newest_first: bool | None = None  # under `in_file_order`, where all rows have shown it before `where` took some
    agreed = ALONE  # with the other shards, where one is read
    shard_notes: Any = None  # then, the `ShardNotes` to fill in
    piece = (0, 1)  # which of how many pieces to read, of a format that can be read in pieces

    @classmethod
    def checked(cls, options: Mapping[str, Any], header: Container[Hashable] = ()) -> Self:
        log = cls(**{**options, **{name: _as_list(options[name], header) for name in _LISTS}})
        log.where = conditions_of(log.where)
        log.given = [name for name, value in vars(log).items() if _is_given(name, value)]
        for name in ("utility", "quantity", "path", "weight", *(() if log.price_is_table else ("price",))):
            if isinstance(options[name], list) and name not in ("path", "weight"):
                raise InputError(ONE_AMOUNT.format(name))
            if not isinstance(options[name], Hashable):
                raise InputError(f"give the name of a column, not a {type(options[name]).__name__}")
        for name in ("item_separator", "separator", "date_format"):
            if name in log.given and not (isinstance(options[name], str) and options[name]):
                raise InputError(f"{name} must be some text, not {options[name]!r}")
        for name in ("in_file_order", "merge_repeats", "skip_missing", "no_header"):
            switch_of(name, options[name])
        if log.session is not None:
            checked_duration("session", log.session)
        if count_of("shards", log.shards, 1) > MAX_SHARDS:
            raise InputError(f"shards must be at most {MAX_SHARDS:,}, not {log.shards}")
        if log.sample is not None and (isinstance(log.sample, bool) or not 0 < (number_in(log.sample) or 0) <= 1):
            raise InputError(f"sample must be a share above 0 and at most 1, such as 0.01, not {log.sample!r}")
        if idle := [name for name in ("shard_dir", "client") if name in log.given and not log.is_split]:
            raise InputError(f"{idle[0]} goes with shards or sample, of which neither is given")
        log._check_pairs()
        log = log.having_used("shards", "shard_dir", "sample", "client").but(client=None)
        return log if log.path is None else log.but(item=[log.path], in_file_order=True)

    def _check_pairs(self) -> None:
        for *names, message in _EXCLUSIVE:
            if {*names} <= {*self.given}:
                raise InputError(message)
        for name, needed in _GOES_WITH.items():
            if name in self.given and needed not in self.given:
                raise InputError(f"{name} goes with {needed}, which is not given")
        if self.returns == "keep" and self.utility is not None:
            raise InputError("beside utility, quantity only nets returns: to keep them, leave out quantity and returns")
        if self.separator is not None and self.separator == self.item_separator == " ":
            raise InputError("a space cannot set both cells and items apart")

    def refuse_unused(self, source: str, takes: Collection[str], has_columns: bool = True) -> None:
        """A source with columns takes all options that describe those, and of the others the ones in `takes`."""
        has_price_file = self.price_is_table and isinstance(self.price, str | PathLike)
        for name in self.given:
            is_used = name in takes or (has_price_file and name in _ALSO_FOR_PRICE_FILES)
            if not is_used and (name in _FOR_SOME_SOURCES or not has_columns):
                raise InputError(f"{name} has no meaning for {source}: leave it out")

    def but(self, **changes: Any) -> Self:
        return type(self)(**vars(self) | changes)

    def having_used(self, *names: str) -> Self:
        """These options have had their effect, and a later stage that has no use for them must not refuse them."""
        return self.but(given=[name for name in self.given if name not in names])

    @classmethod
    def of_lookup_table(cls, options: Iterable[str]) -> Self:
        """Of prices or outcomes, with none of these options set."""
        blank: dict[str, Any] = dict.fromkeys(options) | {name: [] for name in (*_LISTS, "given", "where")}
        return cls(**blank).but(is_lookup_table=True)

    def for_price_table(self) -> Self:
        """Of the log's options, only the decimal mark applies to the cells of its price table."""
        return self.of_lookup_table(vars(self)).but(decimal=self.decimal)

    @property
    def price_is_table(self) -> bool:
        if isinstance(self.price, str):
            return bool(Path(self.price).suffix) and Path(self.price).expanduser().is_file()
        return isinstance(self.price, PathLike) or any(
            hasattr(self.price, way) for way in ("items", "__arrow_c_stream__")
        )

    @property
    def is_split(self) -> bool:
        return self.shards is not None or self.sample is not None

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
    def numbers(self) -> list[Hashable]:
        """Those, and the column of weights."""
        return [*self.amounts, *([] if self.weight is None else [self.weight])]

    @property
    def roles(self) -> list[Hashable]:
        """The columns that go into the database."""
        return [*self.keys, *self.numbers]

    @property
    def filters(self) -> list[Hashable]:
        return [condition.column for condition in self.where]

    @property
    def columns(self) -> list[Hashable]:
        return list(dict.fromkeys([*self.roles, *self.filters, *self.fill_down]))

    @property
    def header_names(self) -> list[Hashable]:
        """Those by which a header is found. The 1 of `utility=1` is far likelier to stand in a row of data."""
        return [name for name in self.columns if name != self.utility or number_in(name) is None]

    @property
    def lacking(self) -> list[str]:
        """The flags without which a table cannot be read."""
        given = {
            "--time COLUMN (or --in-file-order; for receipts, that of --sequence)": (
                self.time or self.in_file_order or self.is_one_itemset
            ),
            "--item COLUMN": self.item,
            "--utility COLUMN (or --quantity and --price, or --utility 1 to count)": (
                self.utility is not None or self.price is not None
            ),
        }
        lacking = [flag for flag, value in given.items() if not value]
        is_undivided = not self.sequence and self.path is None
        return ["--sequence COLUMN (unless the log is one sequence)", *lacking] if lacking and is_undivided else lacking


def _is_given(name: str, value: Any) -> bool:
    return bool(value) if name in (*_LISTS, "where") else value is not None and value is not False


def _as_list(names: Any, header: Container[Hashable]) -> list[Hashable]:
    """A tuple may be one name, in a frame whose columns have levels."""
    if isinstance(names, str) or not isinstance(names, Iterable) or (isinstance(names, tuple) and names in header):
        return [] if names is None else [names]
    names = list(names)
    if not all(isinstance(name, Hashable) for name in names):
        raise InputError("give the name of a column, or a list of names")
    return list(dict.fromkeys(names))
