"""Reads a folder of parts, all in one format, as one table."""

from collections.abc import Callable, Hashable
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from ..model.errors import InputError
from .formats import READERS
from .formats.parquet import have_one_schema
from .header import columns_to_load, find_column, numbered
from .options import LogFormat
from .parts import keys_of, parts_in
from .recognition import reader_for
from .source import Source, blaming
from .table import Batches, Table, whole
from .values.cells import PART_AND_ROW, LogColumn, stacked

_MAY_LACK_FIELDS = (READERS["jsonl"], READERS["json"], READERS["parquet"])


class Folder:
    def __init__(self, source: Source, log: LogFormat) -> None:
        self._source, self._log, self.parts = source, log, parts_in(source.path)
        self._names = [str(part.relative_to(source.path)) for part in self.parts]
        first = replace(source, path=self.parts[0])
        # Such parts are read together, in less time and memory.
        self.is_one_table = first.is_parquet and have_one_schema(self.parts, source)
        with blaming(self._names[0]):
            self.reader = READERS["parquet"] if self.is_one_table else reader_for(first, log)

    def read(self) -> Table | Batches:
        if self.is_one_table:
            return self.reader.table(self._source, self._log)
        return self.joined([self.read_part(number, whole) for number in range(len(self.parts))])

    def read_part[Taken](self, number: int, take: Callable[[Any], Taken]) -> Taken:
        with blaming(self._names[number]):
            reader = reader_for(file := replace(self._source, path=self.parts[number]), self._log)
            if reader != self.reader:
                raise InputError(
                    f"it is {reader.label}, and {self._names[0]} is {self.reader.label}: parts must have one format"
                )
            return take(reader.table(file, self._log.but(is_part=True)))

    @cached_property
    def keys(self) -> dict[str, list[Hashable]]:
        return keys_of(self.parts, self._source.path)

    def joined(self, tables: list[Table]) -> Table:
        return _joined(tables, self._names, self.keys, self.reader in _MAY_LACK_FIELDS)


def _joined(tables: list[Table], names: list[str], keys: dict[str, list[Hashable]], may_lack: bool) -> Table:
    log = tables[0].log.but(is_part=False)
    headers = [numbered(len(table.header)) if log.no_header else table.header for table in tables]
    header = list(headers[0])
    for name in dict.fromkeys([*(name for each in headers for name in each), *keys]):
        if name not in header and find_column(header, name) is None:
            header.append(name)
    own_rows = [next(iter(table.columns.values())).rows for table in tables]
    rows = pd.MultiIndex.from_arrays(
        [
            pd.Categorical.from_codes(np.repeat(np.arange(len(names)), list(map(len, own_rows))), names),
            np.concatenate(own_rows),
        ],
        names=PART_AND_ROW,
    )

    def column_of(name: Hashable, part: int) -> LogColumn:
        if (place := find_column(headers[part], name)) in tables[part].columns:
            return tables[part].columns[place]
        if name not in keys and not may_lack:
            raise InputError(f"{names[part]} has no column {name!r}, which other parts have")
        column = LogColumn.of(pd.Series([keys[str(name)][part] if name in keys else None], dtype=object))
        return column.holding(column.codes.repeat(len(own_rows[part])), own_rows[part])

    columns = {
        place: stacked([column_of(header[place], part) for part in range(len(tables))], rows)
        for place in columns_to_load(header, log)
    }
    return Table(header, columns, log)
