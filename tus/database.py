"""The public database, and the ways to get one."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass, fields
from decimal import Decimal
from os import PathLike
from typing import Any, Literal, Self

import numpy as np

from .model.database import QDatabase
from .model.durations import Duration
from .model.errors import InputError
from .model.limits import path_of, switch_of
from .model.shards import Runner, ShardedData, needs_memory
from .model.shuffling import shuffled
from .model.signatures import chosen_options, meanings_in, with_args
from .model.subsets import selected
from .native import Array
from .readers.files import Input, read_whole
from .readers.options import Columns, DateOrder, DecimalMark, InputFormat, LogFormat, Period, Returns, TimeUnit, Where
from .readers.sequences import from_sequences
from .writers.spmf_database import spmf_decimals, write_database


def read(
    file: str | PathLike[str] | None = None,
    *,
    sql: str | None = None,
    sequence: Columns = None,
    time: Columns = None,
    item: Columns = None,
    path: Hashable | None = None,
    utility: Hashable | None = None,
    quantity: Hashable | None = None,
    price: Any = None,
    returns: Returns | None = None,
    weight: Hashable | None = None,
    where: Where = None,
    session: Duration | None = None,
    merge_repeats: bool = False,
    period: Period | None = None,
    in_file_order: bool = False,
    time_unit: TimeUnit | None = None,
    date_order: DateOrder | None = None,
    date_format: str | None = None,
    decimal: DecimalMark | None = None,
    skip_missing: bool = False,
    missing_values: Iterable[str] | None = None,
    blank_utility: float | Decimal | str | None = None,
    fill_down: Columns = None,
    item_separator: str | None = None,
    separator: str | None = None,
    no_header: bool = False,
    input_format: InputFormat | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
    max_unpacked: float | None = None,
    shards: int | None = None,
    shard_dir: str | PathLike[str] | None = None,
    sample: float | None = None,
    client: Any = None,
) -> "Database":
    """Read an event log with one row per sequence, time and item, or a file of sequences.

    The keywords describe a log. Case, spaces and underscores in the names of its columns do not matter.

    Args:
        file: The file, a folder of parts, or "-" for standard input. Text may be compressed.
        sql: A DuckDB query, whose result is read in place of a file.
        sequence: The column that says whose event it is, such as the customer; without one, the log is one sequence.
            Several are joined.
        time: The column that says when, in numbers or dates; several are joined, as a date and a clock time.
        item: The column that says what, such as the product; several are joined. A cell may hold a list, as a basket.
        path: The column that holds a whole sequence in each cell, in place of `item`. Each step is an itemset, of an
            item or a list of them, and each item is worth the row's utility.
        utility: The column that says what it is worth, or a number that every row is worth: 1 counts events.
        quantity: The column to multiply by `price`, or by which returns come off the line totals in `utility`.
        price: A column, or a table of items and prices. The table is a file, a DataFrame, a dict or a Series.
        returns: Whether a negative quantity comes off the latest purchases of its item (default), or stays an event.
        weight: The column that says how many sequences each one stands for, in whole numbers.
        where: Keep only the rows that meet this condition, as in kind=sale or day>=2024-01; also with !=, <, <= and >.
            In Python it is such a text, a dict from a column to a value or a list of them, or a list of those.
            Values that one column may equal are alternatives, and all else must hold.
        session: Start a new sequence after a pause longer than this, such as 30min.
        merge_repeats: Make one itemset of a run of equal ones, at the first time and with the sum of their utilities.
        period: Group dates into itemsets. They go by the clock as written, and weeks start on Monday.
        in_file_order: Make each row an itemset, in the order of the file. With `time`, that order breaks its ties.
        time_unit: Read numbers as time since 1970, in this unit.
        date_order: What comes first in 03/04/24, where the dates do not show it.
        date_format: How dates are written, in the codes of strptime, such as %d%m%y.
        decimal: The decimal mark, where the numbers do not show it.
        skip_missing: Leave out the rows that lack a value, and count them.
        missing_values: How a missing value is spelled, in place of NA, NULL and the like. A blank always is one.
        blank_utility: What a row is worth whose utility, quantity or price is missing.
        fill_down: A column whose blank cells repeat the one above. There may be several.
        item_separator: What stands between the items of a basket or a path in one cell, or between those of a line.
        separator: What stands between cells, if not a comma, semicolon, tab or bar; a space means any run of them.
        no_header: The first row is data, and columns go by number, from 1.
        input_format: The format, where the file's ending and content do not show it.
        sheet: The sheet of a workbook; by default the first that is visible.
        encoding: For text that is not UTF-8 and has no byte-order mark, such as cp1252.
        max_unpacked: The GiB that a compressed file may unpack to; by default 2, or 50 times its size.
        shards: Split the sequences into so many shards on disk, for a log that is too large for memory. One for
            every 5 million rows is a good count. It gives a `ShardedDatabase`.
        shard_dir: The folder in which to keep the shards until they are done with; by default the temporary one.
        sample: Keep only this share of the sequences, such as 0.01. Their names decide, so it is the same each time.
        client: A `dask.distributed.Client`, whose workers then split the log and work on its shards.

    Example:
        >>> import tus
        >>> with open("sales.csv", "w") as file:
        ...     print("who,day,what,paid", "ann,1,tea,2.50", "ann,2,milk,1", "bob,1,tea,5", sep="\\n", file=file)
        >>> tus.read("sales.csv", sequence="who", time="day", item="what", utility="paid")
        <Database: 2 sequences, 3 events, 2 items>
    """
    if (file is None) == (sql is None):
        raise InputError("give either a file or sql")
    log = LogFormat.checked(chosen_options(read, locals() | {"file": None}))
    return _database_of(Input(None if file is None else path_of(file)), log, client)


def _database_of(source: Input, log: LogFormat, client: Any) -> "Database":
    if not log.is_split:
        return as_public(read_whole(source, log))
    from .readers.shards import read_shards
    from .run.dask_tasks import DaskRunner

    return as_public(read_shards(source, log, Runner() if client is None else DaskRunner(client=client)))


class Database(QDatabase):
    """Sequences of itemsets, in which each item has a utility. Its `len` counts the sequences.

    Build one with `tus.read`, `Database.from_frame` or `Database.from_sequences`.

    Attributes:
        items: The distinct items.
        row_counts: The rows that were skipped, filled, netted, filtered and merged in reading it, as `RowCounts`.

    Example:
        >>> import tus
        >>> db = tus.datasets.load("paper")
        >>> len(db), db.items
        (3, ['a', 'b', 'c', 'd', 'e', 'f'])
    """

    @classmethod
    def from_sequences(cls, sequences: Iterable[Iterable[Any]]) -> "Database":
        """Build a database from Python collections.

        Args:
            sequences: Each lists its itemsets in order. An itemset is a dict from item to utility,
                a collection of (item, utility) pairs, or a collection of items that count 1 each.

        Example:
            >>> import tus
            >>> tus.Database.from_sequences([[{"a": 6, "d": 8}, {"b": 10}], [["a", "b"], ["c"]]])
            <Database: 2 sequences, 6 events, 4 items>
        """
        return as_public(from_sequences(sequences))

    @classmethod
    @with_args(meanings_in(read))
    def from_frame(
        cls,
        frame: Any,
        *,
        sequence: Columns = None,
        time: Columns = None,
        item: Columns = None,
        path: Hashable | None = None,
        utility: Hashable | None = None,
        quantity: Hashable | None = None,
        price: Any = None,
        returns: Returns | None = None,
        weight: Hashable | None = None,
        where: Where = None,
        session: Duration | None = None,
        merge_repeats: bool = False,
        period: Period | None = None,
        in_file_order: bool = False,
        time_unit: TimeUnit | None = None,
        date_order: DateOrder | None = None,
        date_format: str | None = None,
        decimal: DecimalMark | None = None,
        skip_missing: bool = False,
        missing_values: Iterable[str] | None = None,
        blank_utility: float | Decimal | str | None = None,
        fill_down: Columns = None,
        item_separator: str | None = None,
        no_header: bool = False,
        encoding: str | None = None,
        max_unpacked: float | None = None,
        shards: int | None = None,
        shard_dir: str | PathLike[str] | None = None,
        sample: float | None = None,
        client: Any = None,
    ) -> "Database":
        """Build a database from an event log in memory. The keywords are those of `tus.read` that fit a frame.

        Args:
            frame: One row per sequence, time and item: a pandas DataFrame, or anything that offers Arrow's stream
                interface, such as a table of Polars, DuckDB or pyarrow.
            encoding: For a price file that is not UTF-8.
            max_unpacked: For a price file.

        Example:
            >>> import pandas as pd
            >>> import tus
            >>> log = pd.DataFrame({"who": "ann", "day": [1, 2], "what": ["tea", "milk"], "packs": [3, 1]})
            >>> db = tus.Database.from_frame(
            ...     log, sequence="who", time="day", item="what", quantity="packs", price={"tea": 2.5, "milk": 1}
            ... )
            >>> tus.utility(db, "tea -> milk")
            8.5
        """
        options = chosen_options(read, locals() | dict.fromkeys(("file", "sql", "separator", "input_format", "sheet")))
        log = LogFormat.checked(options, list(frame) if hasattr(frame, "iloc") else ())
        return _database_of(Input(frame=frame), log, client)

    @property
    def sequence_names(self) -> list[Hashable]:
        """In order, each once whatever its `weight`. Sequences that have no names count from 1.

        Example:
            >>> import tus
            >>> tus.datasets.load("paper").sequence_names
            [1, 2, 3]
        """
        return self.distinct_names

    def select(self, names: Iterable[Hashable]) -> "Database":
        """The database of these sequences, in this order, as for a training and a test half.

        Args:
            names: Some of `sequence_names`. The sequences keep them.

        Example:
            >>> import tus
            >>> db = tus.datasets.load("paper")
            >>> db.select(db.sequence_names[::2]).sequence_names
            [1, 3]
        """
        return selected(self, names)

    def shuffled(self, what: Literal["order"], seed: int = 0) -> "Database":
        """The baseline of `against="order"`. The times and each itemset's events stay.

        Args:
            what: "order", which shuffles each sequence's itemsets.
            seed: The same seed gives the same draw.

        Example:
            >>> import tus
            >>> tus.datasets.load("paper").shuffled("order", seed=1)
            <Database: 3 sequences, 45 events, 6 items>
        """
        return shuffled(self, what, seed)

    def write_spmf(self, path: str | PathLike[str], *, whole_units: bool = False) -> None:
        """Save in the SPMF utility format. It keeps the names of items, but not those of sequences, nor the times.

        Args:
            path: The file. One that ends in .gz, .bz2, .xz or .zst is compressed.
            whole_units: Write utilities in their finest unit, such as cents, since SPMF itself cannot read decimals.

        Example:
            >>> import tus
            >>> from pathlib import Path
            >>> tus.Database.from_sequences([[{1: 1, 2: 4}, {3: 10}]]).write_spmf("small.txt")
            >>> Path("small.txt").read_text().splitlines()
            ['1[1] 2[4] -1 3[10] -1 -2 SUtility:15']
        """
        write_database(self, spmf_decimals(self, bool(switch_of("whole_units", whole_units))), path)


@dataclass(frozen=True, eq=False, repr=False)
class ShardedDatabase(ShardedData, Database):
    """What `tus.read` gives with `shards`: a `Database` that is on disk, and is worked on a shard at a time.

    It has the methods of one, but refuses `select` and `shuffled`.
    Its files go when neither it nor a result of it is in use, at the end of a `with` block, or when Python ends.

    Example:
        >>> import tus
        >>> tus.datasets.load("paper").write_spmf("paper.txt")
        >>> with tus.read("paper.txt", shards=2) as db:
        ...     print(db, tus.mine(db, k=1)[0].utility)
        <Database: 3 sequences, 45 events, 6 items; in 2 shards> 163
    """

    @property
    def sequence_names(self) -> list[Hashable]:
        places, names = zip(*self.over_shards(_placed_names), strict=True)
        joined = [name for each in names for name in each]
        return [joined[at] for at in np.argsort(np.concatenate(places), kind="stable").tolist()]

    def select(self, names: Iterable[Hashable]) -> Database:
        raise needs_memory("select")

    def shuffled(self, what: Literal["order"], seed: int = 0) -> Database:
        raise needs_memory("shuffled")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        assert self.folder is not None
        self.folder.remove()


def _placed_names(db: QDatabase) -> tuple[Array, list[Hashable]]:
    return db.places_of(db.copy_start[:-1]), db.distinct_names


def as_public(db: QDatabase) -> Database:
    """The same arrays, with the public methods."""
    return (ShardedDatabase if isinstance(db, ShardedData) else Database)(
        *(getattr(db, field.name) for field in fields(db))
    )
