"""Makes a database of a file, a folder, a query or a frame."""

from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from ..model.amounts import own_decimal_context
from ..model.database import QDatabase
from ..model.errors import InputError
from ..model.repeats import with_repeats_merged
from .options import LogFormat
from .recognition import reader_for
from .source import Source, blaming

if TYPE_CHECKING:
    from .table import Batches, Table


class Input(NamedTuple):
    """A file or a folder, a frame, or else the query in the log's options."""

    path: Path | None = None
    frame: Any = None

    def opened[Taken](self, log: LogFormat, take: Callable[[Any], Taken]) -> Taken:
        """`take` is given a database, a `Table` or `Batches`."""
        if self.path is None:
            return take(_table_of(self.frame, log)) if log.sql is None else _queried(log, take)
        source = Source.of(self.path, log)
        if self.path.is_dir():
            from .folders import Folder

            return take(Folder(source, log).read())
        content = reader_for(source, log).read(source, log)
        return take(with_repeats_merged(content) if isinstance(content, QDatabase) and log.merge_repeats else content)

    def blamed(self, log: LogFormat) -> AbstractContextManager[None]:
        if self.path is not None:
            return blaming(Source(self.path).name)
        return nullcontext() if log.sql is None else blaming("the query")

    def named[Data: QDatabase](self, db: Data, log: LogFormat) -> Data:
        origin = db.origin._replace(counted_events=db.origin.counted_events or db.row_counts.without_utility)
        if self.path is not None:
            name = self.path.resolve().name if self.path.is_dir() else Path(Source(self.path).name).name
            origin = origin._replace(name=name, folders=self.path.resolve().parent.parts[1:])
        return replace(db, origin=origin if log.sql is None else origin._replace(name="the result of a query"))


def read_whole(source: Input, log: LogFormat) -> QDatabase:
    def gathered(content: Any) -> QDatabase | Table:
        if not hasattr(content, "whole"):
            return content
        with blaming("the frame") if source.path is None and log.sql is None else nullcontext():
            return content.whole()

    with source.blamed(log):
        return source.named(database_of(source.opened(log, gathered)), log)


def database_of(content: QDatabase | Table) -> QDatabase:
    if isinstance(content, QDatabase):
        return content
    from .log.events import from_table
    from .values.batches import release_memory

    db = from_table(content)
    release_memory()
    return db


def _queried[Taken](log: LogFormat, take: Callable[[Any], Taken]) -> Taken:
    from .sql import run_query

    return run_query(log, take)


def _table_of(frame: Any, log: LogFormat) -> Table | Batches:
    import pandas as pd

    from .table import Batches, Table

    log.refuse_unused("a frame", ["no_header"])
    if isinstance(frame, pd.DataFrame):
        with own_decimal_context():
            return Table.of(frame, log)
    if not hasattr(frame, "__arrow_c_stream__") or isinstance(frame, pd.Series):
        hint = ": call its collect()" if hasattr(frame, "collect") else ""
        raise InputError(
            "from_frame needs a table of pandas, Polars, DuckDB or pyarrow, or another that offers Arrow's stream "
            f"interface, not {type(frame).__name__}{hint}"
        )
    with blaming("the frame"):
        return Batches.of_stream(frame, log)
