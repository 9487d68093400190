"""Reads a Parquet file, or a folder of parts."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.compute
import pyarrow.dataset
import pyarrow.fs
import pyarrow.parquet
from pyarrow.dataset import ParquetFileFragment as Part

from ...model.errors import InputError
from ..header import columns_to_load
from ..options import LogFormat
from ..parts import keys_of, parts_in
from ..source import Source
from ..table import Batches
from ..values.batches import BATCH_ROWS, numbered_from, regrouped
from ..values.fields import Leaf, leaves_of, schema_of

_SAMPLE_ROWS = 256
_CELL_BYTES = 4  # at least, however well it packs
# Spark's timestamps reach the year 9999, and nanoseconds only 2262.
_FORMAT = pyarrow.dataset.ParquetFileFormat(read_options={"coerce_int96_timestamp_unit": "us"})
pa.array(pd.PeriodIndex([], freq="D"))  # teaches Arrow pandas' own types, which would otherwise be read as numbers


def have_one_schema(files: list[Path], source: Source) -> bool:
    first = _opened(files[0], source).physical_schema
    return all(_opened(file, source).physical_schema == first for file in files[1:])


def read(source: Source, log: LogFormat) -> Batches:
    files = parts_in(source.path) if source.path.is_dir() else [source.path]
    parts = [_opened(file, source) for file in files]
    keys = (
        {name: pa.array(values) for name, values in keys_of(files, source.path).items()} if source.path.is_dir() else {}
    )
    schema = pa.unify_schemas([part.physical_schema for part in parts], promote_options="permissive")
    leaves = leaves_of(schema)
    leaves += [Leaf((name,), (), values.type) for name, values in keys.items() if name not in schema.names]
    places = columns_to_load(header := [leaf.name for leaf in leaves], log)
    wanted = [leaves[place] for place in places]
    source.check_unpacked(sum(_unpacked_size(source, part, [leaf.name for leaf in wanted]) for part in parts))
    groups = [(number, group) for number, part in enumerate(parts) for group in part.split_by_row_group()]
    sizes, (piece, pieces) = [group.row_groups[0].num_rows for _, group in groups], log.piece
    first, stop = (len(groups) * each // pieces for each in (piece, piece + 1))
    batches = regrouped(_batches(groups[first:stop], schema, wanted, keys), schema_of(wanted))
    return Batches(header, places, log, numbered_from(sum(sizes[:first]) + 1, batches), sum(sizes[first:stop]))


def _opened(file: Path, source: Source) -> Part:
    if not file.exists():
        raise InputError("No such file or directory")
    part = _FORMAT.make_fragment(str(file.absolute()), pyarrow.fs.LocalFileSystem())
    try:
        part.ensure_complete_metadata()
    except pa.ArrowInvalid as error:
        name = "it" if file == source.path else file.relative_to(source.path)
        cause = "is compressed as a whole: unpack it" if source.is_packed else "is damaged, or is not Parquet"
        raise InputError(f"{name} {cause}") from error
    return part


def _batches(
    groups: list[tuple[int, Part]], schema: pa.Schema, wanted: list[Leaf], keys: dict[str, pa.Array]
) -> Iterator[Any]:
    """Row group by row group, each with its part's number, since Arrow's own scanner would read far ahead."""
    for number, group in groups:
        columns = {
            leaf.name: pyarrow.compute.scalar(keys[leaf.name][number].cast(leaf.type))
            if leaf.name in keys and leaf.name not in group.physical_schema.names
            else pyarrow.compute.field(*leaf.names)
            for leaf in wanted
        }
        yield from group.to_batches(schema, columns, batch_size=BATCH_ROWS, batch_readahead=1)


def _unpacked_size(source: Source, part: Part, columns: list[str]) -> int:
    """Repeated text unpacks to far more than the size that the file states, so a sample counts too."""
    groups = map(part.metadata.row_group, range(part.metadata.num_row_groups))
    chunks = [
        chunk
        for group in groups
        for chunk in map(group.column, range(group.num_columns))
        if f"{chunk.path_in_schema}.".startswith(tuple(f"{name}." for name in columns))
    ]
    stated = sum(max(chunk.total_uncompressed_size, _CELL_BYTES * chunk.num_values) for chunk in chunks)
    source.check_unpacked(stated)  # before anything is read
    if not any(chunk.physical_type == "BYTE_ARRAY" for chunk in chunks):
        return stated
    with pyarrow.parquet.ParquetFile(part.path) as file:
        sample = next(file.iter_batches(_SAMPLE_ROWS, columns=columns), None)
    return max(stated, sample.nbytes * part.metadata.num_rows // len(sample) if sample else 0)
