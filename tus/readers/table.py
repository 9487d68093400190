"""What a reader of logs gives: the columns that are asked for."""

from collections.abc import Hashable, Sized
from concurrent.futures import ThreadPoolExecutor
from typing import Any, NamedTuple

import pandas as pd
import pyarrow as pa

from ..model.errors import InputError
from .header import columns_to_load
from .options import LogFormat
from .streams import exportable
from .values.batches import columns_of_batches, regrouped
from .values.cells import LogColumn
from .values.fields import Leaf, leaves_of, schema_of


class Table(NamedTuple):
    header: list[Hashable]
    columns: dict[int, LogColumn]  # by position
    log: LogFormat  # with what the file has shown of it
    is_unpriced: bool = False  # the reader has made each row worth 1

    @classmethod
    def of(cls, frame: pd.DataFrame, log: LogFormat) -> "Table":
        """The frame's index holds each row's number in the file."""
        places = columns_to_load(header := list(frame.columns), log)
        with ThreadPoolExecutor() as threads:  # finding a column's distinct texts releases the GIL
            columns = threads.map(LogColumn.of, [_readable(frame.iloc[:, place]) for place in places])
            return cls(header, dict(zip(places, columns, strict=True)), log)

    @classmethod
    def of_stream(cls, rows: Any, log: LogFormat) -> "Table":
        """Of anything that offers Arrow's stream interface."""
        with pa.RecordBatchReader.from_stream(exportable(rows)) as stream:
            leaves = leaves_of(stream.schema)
            places = columns_to_load(header := [leaf.name for leaf in leaves], log)
            wanted = [leaves[place] for place in places]
            batches = (
                pa.record_batch([leaf.cells_in(batch) for leaf in wanted], list(map(str, places))) for batch in stream
            )
            columns = columns_of_batches(regrouped(batches, schema_of(wanted)))
        if not len(columns[0].codes) and not isinstance(rows, Sized):
            raise InputError("the stream has no rows. A stream can be read only once: make it anew, or give a table")
        return cls(header, dict(zip(places, columns, strict=True)), log)


def _readable(cells: pd.Series) -> pd.Series:
    if not isinstance(cells.dtype, pd.ArrowDtype):
        return cells
    (kind,) = schema_of([Leaf((str(cells.name),), (), cells.dtype.pyarrow_dtype)]).types
    return cells.astype(pd.ArrowDtype(kind))
