"""Reads a log into shards: splits its rows by their sequences, and then reads each shard's rows as a log."""

from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from os import PathLike
from pathlib import Path
from typing import Any, cast

import pyarrow as pa

from ...model.agreement import joint_findings
from ...model.database import QDatabase
from ...model.errors import InputError
from ...model.limits import path_of
from ...model.shard_folder import ShardFolder
from ...model.shards import Runner, each_shard
from ..files import Input, database_of
from ..folders import Folder
from ..options import LogFormat
from ..recognition import reader_for
from ..source import STDIN, Source
from ..table import Batches
from .building import Built, build_shard, split_database, table_of
from .joining import joined
from .splitting import Spill, spill

_PIECES_PER_WORKER = 2  # so that a slow or lost worker holds up little
Split = Spill | list[Built]  # the latter where the format is read whole


def read_shards(source: Input, log: LogFormat, runner: Runner) -> QDatabase:
    """With no count of shards it gives the sample, in memory."""
    folder = ShardFolder(None if log.shard_dir is None else path_of(log.shard_dir))
    with ExitStack() as removal:
        removal.callback(folder.remove)
        with source.blamed(log):
            log = _for_any_process(log)
            splits, parts = _split(source, log, folder.path, runner)
            spills = [each for each in splits if isinstance(each, Spill)]
            if spills and log.shards is None:
                return source.named(_as_sample(database_of(table_of(spills, parts)), log), log)
            built = _built(spills, parts, folder.path, runner) if spills else cast(list[Built], splits[0])
            for each in spills:
                each.file.unlink()
            db = joined(built, spills[0].table.log if spills else log)
        if log.shards is None:
            loaded = replace(next(each_shard(db)), row_counts=db.row_counts, first_rows=None)
            return source.named(_as_sample(loaded, log), log)
        db = replace(db, shard_count=log.shards, folder=folder, runner=runner)
        removal.pop_all()
        return source.named(_as_sample(db, log), log)


def _as_sample(db: QDatabase, log: LogFormat) -> QDatabase:
    sampled = log.sample and f"a sample of {100 * float(log.sample):.6g}% of the sequences"
    return replace(db, origin=db.origin._replace(rows="; ".join(filter(None, [db.origin.rows, sampled])) or None))


def _for_any_process(log: LogFormat) -> LogFormat:
    """Each shard reads the prices, perhaps in another working directory."""
    if log.price_is_table and isinstance(log.price, str | PathLike):
        return log.but(price=path_of(log.price).absolute())
    return log.but(price=pa.table(log.price)) if log.price_is_table and not hasattr(log.price, "items") else log


def _split(source: Input, log: LogFormat, into: Path, runner: Runner) -> tuple[list[Split], Folder | None]:
    """With the folder whose parts they are, if those are read one by one."""
    if (source.path is None and log.sql is None) or str(source.path) == STDIN:  # no worker can reach these
        return [_split_piece(source, log, into)], None
    if source.path is None:
        (split,) = runner.results([partial(_split_query, log, into, Path.cwd())], "splitting")
        return [_split_piece(source, log, into) if split is None else split], None
    file = Source.of(path := source.path.absolute(), log)
    folder = Folder(file, log) if path.is_dir() else None
    tasks: list[Callable[[], Split]]
    if folder and not folder.is_one_table and folder.reader.gives_batches:
        if log.fill_down:
            raise InputError("with shards, fill_down takes one file, or Parquet parts that have one schema")
        tasks = [
            partial(folder.read_part, part, partial(spill, file=into / f"rows-{part}", folder=folder, part=part))
            for part in range(len(folder.parts))
        ]
        return list(runner.results(tasks, "splitting")), folder
    has_pieces = (folder.is_one_table if folder else file.is_parquet) and not log.fill_down
    has_pieces = has_pieces and reader_for(file, log).module == "parquet"
    count = max(_PIECES_PER_WORKER * len(runner.workers), 1) if has_pieces else 1
    tasks = [partial(_split_piece, Input(path), log.but(piece=(piece, count)), into) for piece in range(count)]
    return list(runner.results(tasks, "splitting")), None


def _split_piece(source: Input, log: LogFormat, into: Path) -> Split:
    def split(content: Any) -> Split:
        if isinstance(content, Batches):
            return spill(content, into / f"rows-{log.piece[0]}")
        return split_database(database_of(content), log, into)

    return source.opened(log, split)


def _split_query(log: LogFormat, into: Path, directory: Path) -> Split | None:
    """None on a worker in another directory, where the query's file names could mean other files."""
    return _split_piece(Input(), log, into) if Path.cwd() == directory else None


def _built(spills: list[Spill], parts: Folder | None, into: Path, runner: Runner) -> list[Built]:
    """Until they agree. Each round settles at least one more step of the reading, and nearly always the first does."""
    built, first_faults = dict[int, Built](), dict[int, str]()
    due = sorted({shard for each in spills for shard in each.slices}) or [0]
    while due:
        known = joint_findings(each.agreed for each in built.values())
        tasks = [
            partial(build_shard, [each.of_shard(shard) for each in spills], parts, known, into / f"shard-{shard}")
            for shard in due
        ]
        for shard, outcome in zip(due, runner.results(tasks, "sorting"), strict=True):
            if outcome.fault and not outcome.agreed.used:  # no other shard can change that
                raise outcome.fault
            built[shard] = outcome
            first_faults.setdefault(shard, str(outcome.fault))
        findings = joint_findings(each.agreed for each in built.values())
        due = [shard for shard, each in built.items() if not each.agreed.holds_under(findings)]
    # A shard that has failed early, or from the start, may be the cause of the faults in others.
    faulty = {
        (str(each.fault) != first_faults[at], len(each.agreed.used), at): each.fault
        for at, each in built.items()
        if each.fault
    }
    if faulty:
        raise faulty[min(faulty)]
    return list(built.values())
