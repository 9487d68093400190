"""The formats that tus reads. A new one is a module with a `read` function, and a line in `READERS`."""

from importlib import import_module
from typing import TYPE_CHECKING, NamedTuple, cast

from ...model.database import QDatabase
from ...model.errors import InputError
from ..options import LogFormat
from ..source import Source

if TYPE_CHECKING:
    from ..table import Batches, Table


class Reader(NamedTuple):
    module: str  # imported on first use, since most need pandas
    label: str
    endings: tuple[str, ...] = ()
    options: tuple[str, ...] = ("encoding",)  # as in `LogFormat.refuse_unused`
    has_columns: bool = True
    gives_batches: bool = False

    def read(self, source: Source, log: LogFormat) -> QDatabase | Table | Batches:
        log.refuse_unused(f"the {self.label} format", (*self.options, "input_format", "max_unpacked"), self.has_columns)
        return import_module(f".{self.module}", __name__).read(source, log)

    def table(self, source: Source, log: LogFormat) -> Table | Batches:
        if not self.has_columns:
            raise InputError(f"it must be a table, and not in the {self.label} format")
        return cast("Table | Batches", self.read(source, log))


_FOR_LINES = ("encoding", "item_separator", "utility", "price")
READERS = {  # by `input_format`
    "spmf": Reader("spmf", "SPMF", options=("encoding", "merge_repeats"), has_columns=False),
    "csv": Reader("separated", "CSV", (".csv", ".tsv"), ("encoding", "separator", "no_header"), gives_batches=True),
    "jsonl": Reader("json_lines", "JSON Lines", (".jsonl", ".ndjson")),
    "json": Reader("json_array", "JSON array"),
    "parquet": Reader("parquet", "Parquet", (".parquet", ".pq"), ("no_header",), gives_batches=True),
    "xlsx": Reader("workbook", "Excel", (".xlsx", ".xlsm", ".xls", ".xlsb", ".ods"), ("sheet", "no_header")),
    "lines": Reader("lines", "one sequence a line", (), (*_FOR_LINES, "merge_repeats"), False),
    "baskets": Reader("lines", "one basket a line", (), _FOR_LINES, False),
}
KNOWN_FORMATS = f"{', '.join(reader.label for reader in READERS.values())} (--input-format lines or baskets)"
