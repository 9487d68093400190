"""Reduces batches of rows to columns as they come, so that a large log is never held as it was written."""

from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute

from ...model.amounts import narrowed
from ...model.progress import with_progress
from ...native import Array
from .cells import MISSING, LogColumn
from .text import from_arrow

BATCH_ROWS = 1 << 20


class _Part(NamedTuple):
    codes: Array
    values: pa.Array


def columns_of_batches(
    batches: Iterable[pa.Table | pa.RecordBatch], is_padded: bool, rows: int | None
) -> list[LogColumn]:
    """There must be a batch, if only an empty one."""
    parts: list[list[_Part]] = []
    pending: list[Iterable[_Part]] = []
    with ThreadPoolExecutor(pa.cpu_count()) as threads:  # they work while the next batch is read
        for batch in with_progress(batches, "reading", len, rows):
            parts += map(list, pending)
            pending = [threads.map(lambda cells: _part_of(cells, is_padded), batch.columns)]
        by_column = [list(column) for column in zip(*parts, *pending, strict=True)]
        parts.clear()
        columns = list(threads.map(_joined, by_column))
    release_memory()
    return columns


def release_memory() -> None:
    """Hand back to the system what Arrow and the C library keep of freed arrays."""
    for pool in (pa.default_memory_pool(), pa.system_memory_pool()):
        pool.release_unused()


def regrouped(batches: Iterable[pa.RecordBatch], schema: pa.Schema) -> Iterator[pa.Table]:
    """Small batches are put together, and large ones are cut."""
    held, rows = [schema.empty_table()], 0
    for batch in (each.slice(first, BATCH_ROWS) for each in batches for first in range(0, len(each), BATCH_ROWS)):
        held.append(pa.Table.from_arrays(batch.columns, schema=schema))
        if (rows := rows + len(batch)) >= BATCH_ROWS // 2:
            yield pa.concat_tables(held)
            held, rows = held[:1], 0
    yield pa.concat_tables(held)


def numbered_from(first: int, batches: Iterable[pa.Table]) -> Iterator[tuple[pa.Table, pd.Index]]:
    for batch in batches:
        yield batch, pd.RangeIndex(first, first + len(batch))
        first += len(batch)


def _part_of(cells: pa.Array | pa.ChunkedArray, is_padded: bool) -> _Part:
    cells = cells.combine_chunks() if isinstance(cells, pa.ChunkedArray) else cells
    if isinstance(cells.type, pa.BaseExtensionType):  # such as UUIDs, and pandas' periods
        codes, values = _part_of(cells.storage, is_padded)
        return _Part(codes, pa.ExtensionArray.from_storage(cells.type, values))
    if pa.types.is_nested(cells.type) or pa.types.is_null(cells.type):
        return _Part(np.arange(len(cells), dtype=np.int32), cells)
    is_coded = pa.types.is_dictionary(cells.type)  # in an order of its own, and with values that no row has
    coded = (cells.indices if is_coded else cells).dictionary_encode()
    values = coded.dictionary
    if is_coded:
        values = pa.DictionaryArray.from_arrays(values, cells.dictionary, ordered=cells.type.ordered)
    codes = narrowed(np.asarray(coded.indices.fill_null(MISSING)))
    return _Part(codes, pyarrow.compute.utf8_trim_whitespace(values) if is_padded else values)


def _joined(parts: list[_Part]) -> LogColumn:
    """It empties the list, to free each part's memory in turn."""
    distinct = LogColumn.of(from_arrow(pa.chunked_array([part.values for part in parts])))
    codes, row, value = np.empty(sum(len(part.codes) for part in parts), distinct.codes.dtype), 0, 0
    while parts:
        part = parts.pop(0)
        new_codes = np.append(distinct.codes[value : value + len(part.values)], codes.dtype.type(MISSING))
        codes[row : row + len(part.codes)] = new_codes[part.codes]
        row, value = row + len(part.codes), value + len(part.values)
    return distinct._replace(codes=codes)
