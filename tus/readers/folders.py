"""Reads a folder of parts, all in one format, as one table."""

from collections.abc import Hashable
from dataclasses import replace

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
from .table import Table
from .values.cells import PART_AND_ROW, LogColumn, stacked

_MAY_LACK_FIELDS = (READERS["jsonl"], READERS["json"], READERS["parquet"])


def read_folder(source: Source, log: LogFormat) -> Table:
    parts = parts_in(source.path)
    names = [str(part.relative_to(source.path)) for part in parts]
    if replace(source, path=parts[0]).is_parquet and have_one_schema(parts, source):
        return READERS["parquet"].table(source, log)  # it reads the parts together, in less time and memory
    first, tables = None, []
    for part, name in zip(parts, names, strict=True):
        with blaming(name):
            reader = reader_for(file := replace(source, path=part), log)
            if reader != (first := first or reader):
                raise InputError(f"it is {reader.label}, and {names[0]} is {first.label}: parts must have one format")
            tables.append(reader.table(file, log.but(is_part=True)))
    return _joined(tables, names, keys_of(parts, source.path), first in _MAY_LACK_FIELDS)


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
        return column._replace(codes=column.codes.repeat(len(own_rows[part])))

    columns = {
        place: stacked([column_of(header[place], part) for part in range(len(tables))], rows)
        for place in columns_to_load(header, log)
    }
    return Table(header, columns, log)
