"""Makes one shard's database, and notes what is needed to join it with the others."""

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa

from ...model.agreement import ALONE, Agreement, Findings
from ...model.database import QDatabase, Totals, empty_database, members_of, renumber
from ...model.errors import InputError
from ...model.shards import save_shard
from ...native import Array
from ..folders import Folder
from ..log.assembly import ordered_items
from ..log.events import from_table
from ..options import LogFormat
from ..table import Table
from ..values.cells import LogColumn, places_in_log
from .hashing import keys_of, shards_of
from .splitting import FILLED, ROW, Spill, rows_of


class Spellings(NamedTuple):
    """How a shard's rows spell its items, so that the whole log's can be told apart and ordered as in one piece."""

    columns: list[LogColumn]  # with the first row of each item, and those rows' places in the log
    rows: Array  # for each item of the database: its row there


class Built(NamedTuple):
    file: Path
    outline: QDatabase = empty_database(0, [])  # all but its sequences, and of its times the first and the last
    totals: Totals = Totals()
    items: Spellings | Array | None = None  # or else their codes in the whole log, which `outline` then has
    agreed: Agreement = ALONE
    fault: InputError | None = None


class ShardNotes:
    """The reading of a log fills these in."""

    def __init__(self) -> None:
        self.first_rows = np.empty(0, np.int64)
        self.items: Spellings | None = None

    def note_spellings(self, columns: list[LogColumn], items: LogColumn) -> None:
        firsts = _first_rows(items)
        places = pd.Index(places_in_log(items.rows[firsts]))
        self._columns = [each.holding(each.codes[firsts], places)._replace(agreed=ALONE) for each in columns]
        self._values = items.values

    def note_kept(self, owners: LogColumn, sequences: LogColumn, items: LogColumn, log: LogFormat) -> None:
        """Once returns are netted. `sequences` are the `owners`, or their sessions."""
        self.first_rows = places_in_log(owners.rows[_first_rows(owners)])
        if sequences is not owners:
            owner_of = np.empty(len(sequences.values), np.int64)
            owner_of[sequences.codes] = owners.codes
            self.first_rows = self.first_rows[owner_of]
        rows = self._values.get_indexer(items.values)[np.argsort(ordered_items(items, log)[1])]
        self.items = Spellings(self._columns, rows)


def _first_rows(column: LogColumn) -> Array:
    codes = np.arange(len(column.values)).astype(column.codes.dtype)
    return np.searchsorted(np.maximum.accumulate(column.codes), codes)


def build_shard(spills: list[Spill], parts: Folder | None, known: Findings, file: Path) -> Built:
    agreed, notes = Agreement(known), ShardNotes()
    try:
        table = table_of(spills, parts)
        db = from_table(table._replace(log=table.log.but(agreed=agreed, shard_notes=notes)))
    except InputError as error:
        return Built(
            file, agreed=agreed, fault=InputError(re.sub(r" affected\)$", " affected in one shard)", str(error)))
        )
    db = replace(db, first_rows=np.repeat(notes.first_rows, np.diff(db.copy_start) if len(db) else 0))
    return _saved(replace(db, items=[]), file)._replace(items=notes.items, agreed=agreed)


def table_of(spills: list[Spill], parts: Folder | None = None) -> Table:
    if parts:
        return parts.joined([table_of([each]) for each in spills])
    table, filled = spills[0].table, list[Array]()

    def numbered() -> Iterator[tuple[pa.Table, pd.Index]]:
        for batch in rows_of(spills):
            if table.log.fill_down:
                filled.append(batch[FILLED].to_numpy())
            yield batch.select(range(len(table.places))), pd.Index(batch[ROW].to_numpy())

    read = table._replace(numbered=numbered()).whole()
    return read._replace(filled=np.concatenate(filled)) if filled else read


def _saved(db: QDatabase, file: Path) -> Built:
    save_shard(db, file)
    times: Any = db.times
    if times is not None and len(times):
        times = times[[times.argmin(), times.argmax()] if times.dtype.kind == "M" else [0]]
    kept = {name: getattr(db, name) for name in ("item_ids", "row_counts", "ids_are_rows", "origin")}
    return Built(file, replace(empty_database(db.decimals, db.items), times=times, **kept), db.totals)


def split_database(db: QDatabase, log: LogFormat, into: Path) -> list[Built]:
    """For a format that is read whole. The first shard has all that the reading has counted."""
    numbers, names = np.arange(len(db.copy_start) - 1), db.names_of(db.copy_start[:-1])
    shards = shards_of(keys_of(pa.array(list(map(str, names))), (), numbers) if len(db) else numbers, log)
    db, built = replace(db, sequence_ids=pd.Index(db.names_of(np.arange(len(db))), tupleize_cols=False)), list[Built]()
    for shard in np.unique(shards[shards < (log.shards or 1)]).tolist() or [0]:
        sequences = members_of(db.copy_start, numbers[shards == shard])
        part = replace(db.taking(sequences), first_rows=sequences, origin=db.origin)
        used, part.entries["item"] = renumber(part.entries["item"])
        counted = part.totals.utility * bool(db.origin.counted_events or db.row_counts.without_utility)
        part = replace(part, origin=part.origin._replace(counted_events=counted))
        part = replace(part, row_counts=type(db.row_counts)()) if built else part
        built.append(_saved(part, into / f"shard-{shard}")._replace(items=used))
    return built
