"""Reads a Parquet file."""

import pandas as pd
import pyarrow.parquet

from .formats import Table
from .header import columns_to_load
from .log_format import LogFormat
from .source import Source
from .text import to_pandas


def read(source: Source, log: LogFormat) -> Table:
    header = pyarrow.parquet.read_schema(source.path).names
    columns = [header[place] for place in columns_to_load(header, log.columns)]
    table = pyarrow.parquet.read_table(source.path, columns=columns)
    frame = to_pandas(table, ignore_metadata=True, integer_object_nulls=True)
    return Table(frame.set_axis(pd.RangeIndex(1, len(frame) + 1)), log)
