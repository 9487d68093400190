"""The formats that tus reads. A new one is a module with a `read` function, and a line in `READERS`."""

from importlib import import_module
from typing import TYPE_CHECKING, NamedTuple

from ...model.database import QDatabase
from ..options import LogFormat
from ..source import Source

if TYPE_CHECKING:
    from ..table import Table


class Reader(NamedTuple):
    module: str  # imported on first use, since most need pandas
    label: str
    endings: tuple[str, ...] = ()

    def read(self, source: Source, log: LogFormat) -> "QDatabase | Table":
        return import_module(f".{self.module}", __name__).read(source, log)


READERS = {  # by `input_format`
    "spmf": Reader("spmf", "SPMF"),
    "csv": Reader("separated", "CSV, TSV", (".csv", ".tsv")),
    "jsonl": Reader("json_lines", "JSON Lines", (".jsonl", ".ndjson")),
    "parquet": Reader("parquet", "Parquet", (".parquet", ".pq")),
    "xlsx": Reader("workbook", "Excel", (".xlsx", ".xlsm", ".xls", ".xlsb", ".ods")),
    "lines": Reader("lines", "one sequence a line (--input-format lines)"),
}
*_OTHERS, _LAST = (reader.label for reader in READERS.values())
KNOWN_FORMATS = f"{', '.join(_OTHERS)} or {_LAST}"


def reader_by_ending(source: Source) -> Reader | None:
    if source.path.is_dir():
        return READERS["parquet"]
    return next((reader for reader in READERS.values() if source.ending in reader.endings), None)
