"""What a reader of logs gives: the columns that are asked for."""

from collections.abc import Hashable, Iterable, Iterator, Sized
from concurrent.futures import ThreadPoolExecutor
from typing import Any, NamedTuple

import pandas as pd
import pyarrow as pa

from ..model.errors import InputError
from ..native import Array
from .header import columns_to_load
from .options import LogFormat
from .room import check_room
from .streams import exportable
from .values.batches import columns_of_batches, numbered_from, regrouped
from .values.cells import LogColumn, row_fault
from .values.fields import Leaf, leaves_of, schema_of


class Table(NamedTuple):
    header: list[Hashable]
    columns: dict[int, LogColumn]  # by position
    log: LogFormat  # with what the file has shown of it
    is_unpriced: bool = False  # the reader has made each row worth 1
    filled: Array | None = None  # if `fill_down` is done already: marks the rows that got a value

    @classmethod
    def of(cls, frame: pd.DataFrame, log: LogFormat) -> Table:
        """The frame's index holds each row's number in the file."""
        places = columns_to_load(header := list(frame.columns), log)
        with ThreadPoolExecutor() as threads:  # finding a column's distinct texts releases the GIL
            columns = threads.map(LogColumn.of, [_readable(frame.iloc[:, place]) for place in places])
            return cls(header, dict(zip(places, columns, strict=True)), log)


class Batches(NamedTuple):
    """A table that is read a batch of rows at a time, and only once."""

    header: list[Hashable]
    places: list[int]  # of the columns that the batches have
    log: LogFormat
    numbered: Iterable[tuple[pa.Table, pd.Index]]  # each batch with its rows' numbers. There is one, if only empty
    rows: int | None = None  # about how many, if the file shows it
    is_padded: bool = False  # with spaces around the text
    surplus: tuple[int, ...] = ()  # columns beyond the header, which must be blank

    @classmethod
    def of_stream(cls, rows: Any, log: LogFormat) -> Batches:
        """Of anything that offers Arrow's stream interface."""
        stream = pa.RecordBatchReader.from_stream(exportable(rows))
        leaves = leaves_of(stream.schema)
        places = columns_to_load(header := [leaf.name for leaf in leaves], log)
        wanted = [leaves[place] for place in places]

        def batches() -> Iterator[pa.RecordBatch]:
            count = 0
            with stream:
                for batch in stream:
                    count += len(batch)
                    yield pa.record_batch([leaf.cells_in(batch) for leaf in wanted], list(map(str, places)))
            if not count and not isinstance(rows, Sized):
                raise InputError(
                    "the stream has no rows. A stream can be read only once: make it anew, or give a table"
                )

        return cls(header, places, log, numbered_from(1, regrouped(batches(), schema_of(wanted))))

    def whole(self) -> Table:
        numbers: list[pd.Index] = []

        def batches() -> Iterator[pa.Table]:
            count = 0
            for batch, rows in self.numbered:
                count += len(rows)
                check_room(count, self.rows, self.log)
                numbers.append(rows)
                yield batch

        read = columns_of_batches(batches(), self.is_padded, self.rows)
        rows = numbers[0].append(numbers[1:])
        columns = {place: column._replace(rows=rows) for place, column in zip(self.places, read, strict=True)}
        for column in map(columns.__getitem__, self.surplus):
            if (filled := ~column.is_blank).any():
                raise row_fault(rows, filled, "it has more cells than the header")
        return Table(self.header, columns, self.log)


def whole(table: Table | Batches) -> Table:
    return table.whole() if isinstance(table, Batches) else table


def _readable(cells: pd.Series) -> pd.Series:
    if not isinstance(cells.dtype, pd.ArrowDtype):
        return cells
    (kind,) = schema_of([Leaf((str(cells.name),), (), cells.dtype.pyarrow_dtype)]).types
    return cells.astype(pd.ArrowDtype(kind))
