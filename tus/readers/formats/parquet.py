"""Reads a Parquet file, or a folder of parts."""

import re
from collections.abc import Iterator

import pyarrow as pa
import pyarrow.dataset
import pyarrow.parquet

from ...model.errors import InputError
from ..header import columns_to_load
from ..options import LogFormat
from ..source import Source
from ..table import Table
from ..values.batches import BATCH_ROWS, columns_of_batches

_SAMPLE_ROWS = 256
_CELL_BYTES = 4  # at least, however well it packs


def read(source: Source, log: LogFormat) -> Table:
    if not source.path.exists():
        raise InputError("No such file or directory")
    if (source.path / "_delta_log").exists():
        raise InputError("a Delta table also holds parts that were replaced: export it to plain Parquet")
    try:
        # A folder named as in `month=3` gives its parts a column.
        found = pyarrow.dataset.dataset(
            source.path, format="parquet", partitioning="hive" if source.path.is_dir() else None
        )
    except pa.ArrowInvalid as error:
        raise InputError("it is damaged, or neither Parquet nor a folder of Parquet parts alone") from error
    if not found.files:
        raise InputError("the folder holds no Parquet file")
    parts = sorted(found.get_fragments(), key=lambda part: _by_number(part.path))
    schema = pa.unify_schemas([found.schema, *(part.physical_schema for part in parts)], promote_options="permissive")
    places = columns_to_load(schema.names, log)
    columns = [schema.names[place] for place in places]
    source.check_unpacked(sum(_unpacked_size(source, part, columns) for part in parts))
    batches = _batches(parts, schema, columns)
    read = columns_of_batches(batches, rows=sum(part.metadata.num_rows for part in parts))
    return Table(schema.names, dict(zip(places, read, strict=True)), log)


def _batches(
    parts: list[pyarrow.dataset.ParquetFileFragment], schema: pa.Schema, columns: list[str]
) -> Iterator[pa.Table]:
    """Small row groups are put together. Arrow's own scanner would read far ahead of what is reduced."""
    held, rows = [schema.empty_table().select(columns)], 0
    for group in (group for part in parts for group in part.split_by_row_group()):
        for batch in group.to_batches(schema, columns, batch_size=BATCH_ROWS, batch_readahead=1):
            held, rows = [*held, pa.Table.from_batches([batch])], rows + len(batch)
            if rows >= BATCH_ROWS // 2:
                yield pa.concat_tables(held)
                held, rows = held[:1], 0
    yield pa.concat_tables(held)


def _by_number(file: str) -> list[str]:
    """So that part 2 comes before part 10."""
    return [piece.zfill(20) if piece.isdigit() else piece for piece in re.split(r"(\d+)", file)]


def _unpacked_size(source: Source, part: pyarrow.dataset.ParquetFileFragment, columns: list[str]) -> int:
    """Repeated text unpacks to far more than the size that the file states, so a sample counts too."""
    groups = map(part.metadata.row_group, range(part.metadata.num_row_groups))
    chunks = [
        chunk
        for group in groups
        for chunk in map(group.column, range(group.num_columns))
        if chunk.path_in_schema in columns or chunk.path_in_schema.partition(".")[0] in columns
    ]
    stated = sum(max(chunk.total_uncompressed_size, _CELL_BYTES * chunk.num_values) for chunk in chunks)
    source.check_unpacked(stated)  # before anything is read
    if not any(chunk.physical_type == "BYTE_ARRAY" for chunk in chunks):
        return stated
    with pyarrow.parquet.ParquetFile(part.path) as file:
        sample = next(file.iter_batches(_SAMPLE_ROWS, columns=columns), None)
    return max(stated, sample.nbytes * part.metadata.num_rows // len(sample) if sample else 0)
