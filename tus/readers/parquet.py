"""Reads a Parquet file, or a folder of parts."""

import re
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.dataset
import pyarrow.parquet

from ..model.errors import InputError
from .formats import Table
from .header import columns_to_load
from .log_format import LogFormat
from .source import Source
from .text import to_pandas

_SAMPLE_ROWS = 256
_CELL_BYTES = 4  # at least, however well it packs


def read(source: Source, log: LogFormat) -> Table:
    if not source.path.exists():
        raise InputError("No such file or directory")
    if (source.path / "_delta_log").exists():
        raise InputError("a Delta table also holds parts that were replaced: export it to plain Parquet")
    try:
        found = _open(source.path, str(source.path))
    except pa.ArrowInvalid as error:
        raise InputError("it is damaged, or neither Parquet nor a folder of Parquet parts alone") from error
    if not found.files:
        raise InputError("the folder holds no Parquet file")
    parts = list(found.get_fragments())
    schema = pa.unify_schemas([found.schema, *(part.physical_schema for part in parts)], promote_options="permissive")
    columns = [schema.names[place] for place in columns_to_load(schema.names, log)]
    source.check_unpacked(sum(_unpacked_size(source, part.path, columns) for part in parts))
    table = _open(source.path, sorted(found.files, key=_by_number), schema).to_table(columns)
    frame = to_pandas(table)
    return Table(frame.set_axis(pd.RangeIndex(1, len(frame) + 1)), log)


def _open(root: Path, files: str | list[str], schema: pa.Schema | None = None) -> pyarrow.dataset.Dataset:
    """A folder named as in `month=3` gives its parts a column."""
    base = str(root if root.is_dir() else root.parent)
    return pyarrow.dataset.dataset(files, schema, "parquet", partitioning="hive", partition_base_dir=base)


def _by_number(file: str) -> list[str]:
    """So that part 2 comes before part 10."""
    return [piece.zfill(20) if piece.isdigit() else piece for piece in re.split(r"(\d+)", file)]


def _unpacked_size(source: Source, path: str, columns: list[str]) -> int:
    """Repeated values unpack to far more than the size that the file states, so a sample counts too."""
    with pyarrow.parquet.ParquetFile(path) as file:
        metadata = file.metadata
        groups = map(metadata.row_group, range(metadata.num_row_groups))
        chunks = (group.column(place) for group in groups for place in range(group.num_columns))
        stated = sum(
            max(chunk.total_uncompressed_size, _CELL_BYTES * chunk.num_values)
            for chunk in chunks
            if chunk.path_in_schema in columns or chunk.path_in_schema.partition(".")[0] in columns
        )
        source.check_unpacked(stated)  # before anything is read
        sample = next(file.iter_batches(_SAMPLE_ROWS, columns=columns), None)
        return max(stated, sample.nbytes * metadata.num_rows // len(sample) if sample else 0)
