"""The formats that tus reads. A new one is a module with a `read` function, and a line in `READERS`."""

from importlib import import_module
from typing import TYPE_CHECKING, NamedTuple

from ..model.database import QDatabase
from .log_format import LogFormat
from .source import Source

if TYPE_CHECKING:
    import pandas as pd


class Table(NamedTuple):
    """The columns that the log names, or all if it names none."""

    frame: "pd.DataFrame"  # its index holds each row's number in the file
    log: LogFormat  # with what the file has shown of it


class Reader(NamedTuple):
    module: str  # imported on first use, since most need pandas
    label: str
    endings: tuple[str, ...]

    def read(self, source: Source, log: LogFormat) -> QDatabase | Table:
        return import_module(f".{self.module}", __package__).read(source, log)


READERS = (
    SPMF := Reader("spmf", "SPMF", ()),  # known by its content
    SEPARATED := Reader("separated", "CSV, TSV", (".csv", ".tsv")),
    Reader("parquet", "Parquet", (".parquet", ".pq")),
    Reader("workbook", "xlsx", (".xlsx", ".xlsm", ".xls", ".ods")),
)


def reader_by_ending(source: Source) -> Reader:
    return next((reader for reader in READERS if source.ending in reader.endings), SEPARATED)
