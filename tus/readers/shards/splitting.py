"""Deals a log's rows out to the shards, a batch at a time, and gives one shard's rows back."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import chain, pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa

from ...model.amounts import narrowed
from ...model.errors import InputError
from ...model.progress import with_progress
from ...model.shard_folder import shard_file
from ...native import Array
from ..folders import Folder
from ..header import find_column, numbered, places_of
from ..log.missing import missing_spellings
from ..log.selection import rows_above, select
from ..table import Batches
from ..values.batches import regrouped, release_memory
from .hashing import keys_of, shards_of

ROW, FILLED = "row", "filled"  # the columns that a spilled batch has after those of the log
_PACKED = pa.ipc.IpcWriteOptions(compression="lz4", use_threads=False)


class Spill(NamedTuple):
    """The rows of a table, or of a piece of one, in one file. Each batch has a slice for each shard."""

    table: Batches  # with no rows
    schema: pa.Schema
    file: Path
    slices: dict[int, list[tuple[int, int]]]  # by shard: where each starts, and its bytes

    def of_shard(self, shard: int) -> Spill:
        return self._replace(slices={shard: self.slices.get(shard, [])})

    def batches(self) -> Iterator[pa.RecordBatch]:
        with shard_file(self.file, "rb") as stream:
            for start, size in (each for slices in self.slices.values() for each in slices):
                stream.seek(start)
                yield from pa.ipc.open_stream(stream.read(size))


def spill(table: Batches, file: Path, folder: Folder | None = None, part: int = 0) -> Spill:
    if not table.log.sequence and table.log.path is None:
        raise InputError("shards and samples go by the sequences, and with no column of those the log is one")
    slices: dict[int, list[tuple[int, int]]] = {}

    def dealt(batch: pa.Table) -> tuple[pa.Schema, dict[int, pa.Buffer]]:
        return batch.schema, _dealt(
            batch, shards_of(_keys(batch, table, folder, part), table.log), table.log.shards or 1
        )

    with shard_file(file, "wb") as stream, ThreadPoolExecutor(1) as thread:
        batches = with_progress(_with_rows(table), "reading", len, table.rows)
        dealing = (thread.submit(dealt, batch) for batch in batches)
        for pending, _ in pairwise(chain(dealing, [None])):  # so the next batch is read meanwhile
            assert pending is not None
            schema, buffers = pending.result()
            for shard, buffer in buffers.items():
                slices.setdefault(shard, []).append((stream.tell(), buffer.size))
                stream.write(buffer)
    release_memory()
    return Spill(table._replace(numbered=(), rows=None), schema, file, slices)


def _with_rows(table: Batches) -> Iterator[pa.Table]:
    last: pa.Table | None = None  # the row before this batch, as it was filled
    for batch, rows in table.numbered:
        batch = pa.table([*map(_decoded, batch.columns), rows.to_numpy()], [*map(str, table.places), ROW])
        if table.log.fill_down:
            batch = _filled_down(batch if last is None else pa.concat_tables([last, batch]), table)
            batch, last = batch.slice(0 if last is None else len(last)), batch.drop_columns(FILLED)[-1:]
        yield batch


def _decoded(cells: pa.ChunkedArray) -> pa.ChunkedArray:
    """Or each slice would carry the whole dictionary. An ordered one says how its values sort."""
    is_coded = pa.types.is_dictionary(cells.type) and not cells.type.ordered
    return cells.cast(cells.type.value_type) if is_coded else cells


def _filled_down(batch: pa.Table, table: Batches) -> pa.Table:
    """Now, since the row above may go to another shard."""
    columns = select(table._replace(numbered=[(batch.drop_columns(ROW), pd.RangeIndex(len(batch)))], rows=None).whole())
    batch, filled = batch.take(columns[table.log.item[0]].rows.to_numpy()), np.zeros(1, bool)
    for name in table.log.fill_down:
        above, got_one = rows_above(columns[name])
        at = table.places.index(places_of(table.header, table.log)[name])
        batch, filled = batch.set_column(at, batch.field(at), batch[at].take(above)), filled | got_one
    return batch.append_column(FILLED, pa.array(filled, pa.bool_()))


def _keys(batch: pa.Table, table: Batches, folder: Folder | None, part: int) -> Array:
    rows, header = batch[ROW].to_numpy(), numbered(len(table.header)) if table.log.no_header else table.header
    keys = rows + (part << 40) if not table.log.sequence else np.zeros(1, np.int64)
    for name in table.log.sequence:
        if (place := find_column(header, name)) is not None:
            names = batch[str(place)].combine_chunks()
        else:  # the part lacks it, and its folder's name may give it
            known = list(folder.keys) if folder else []
            at = find_column(list(known), name)
            names = pa.repeat(folder.keys[known[at]][part] if folder and at is not None else None, len(batch))
        keys = keys * 1_000_003 + keys_of(names, missing_spellings(table.log), rows)
    return keys


def _dealt(batch: pa.Table, shards: Array, count: int) -> dict[int, pa.Buffer]:
    sizes = np.bincount(shards, minlength=count)[:count].tolist()
    ordered = batch.take(np.argsort(narrowed(shards), kind="stable")[: sum(sizes)])
    buffers, first = {}, 0
    for shard, size in enumerate(sizes):
        if size:
            with pa.ipc.new_stream(sink := pa.BufferOutputStream(), batch.schema, options=_PACKED) as writer:
                writer.write_table(ordered.slice(first, size))
            buffers[shard], first = sink.getvalue(), first + size
    return buffers


def rows_of(spills: list[Spill]) -> Iterator[pa.Table]:
    """Of pieces of one table."""
    return regrouped((batch for each in spills for batch in each.batches()), spills[0].schema)
