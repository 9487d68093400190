"""Makes a database of a file, a folder or a query."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from ..model.database import QDatabase
from ..model.repeats import with_repeats_merged
from .options import LogFormat
from .recognition import reader_for
from .source import Source, blaming

if TYPE_CHECKING:
    from .table import Table


def read_file(path: Path, log: LogFormat) -> QDatabase:
    source, folders = Source.of(path, log), path.resolve().parent.parts[1:]
    with blaming(source.name):
        if path.is_dir():
            from .folders import read_folder

            return _database_of(read_folder(source, log), path.resolve().name, folders)
        content = reader_for(source, log).read(source, log)
        if isinstance(content, QDatabase) and log.merge_repeats:
            content = with_repeats_merged(content)
        return _database_of(content, Path(source.name).name, folders)


def read_query(log: LogFormat) -> QDatabase:
    from .sql import table_of_query

    with blaming("the query"):
        return _database_of(table_of_query(log), "the result of a query")


def _database_of(content: "QDatabase | Table", name: str, folders: tuple[str, ...] = ()) -> QDatabase:
    if isinstance(content, QDatabase):
        db = content
    else:
        from .log.events import from_table

        db = from_table(content)
    counted_events = db.origin.counted_events or db.row_counts.without_utility
    return replace(db, origin=db.origin._replace(name=name, folders=folders, counted_events=counted_events))
