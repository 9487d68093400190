"""The public database, and the ways to get one."""

from collections.abc import Hashable, Iterable
from dataclasses import fields
from decimal import Decimal
from os import PathLike
from typing import TYPE_CHECKING, Any

from .model.database import QDatabase
from .model.limits import path_of
from .model.shuffling import Shuffle, shuffled
from .model.signatures import chosen_options, meanings_in, with_args
from .readers.files import read_file
from .readers.options import Columns, DateOrder, DecimalMark, InputFormat, LogFormat, Period, Returns, TimeUnit
from .readers.sequences import from_sequences
from .writers.spmf_database import write_database

if TYPE_CHECKING:
    import pandas as pd


def read(
    path: str | PathLike[str],
    *,
    sequence: Columns = None,
    time: Columns = None,
    item: Columns = None,
    utility: Hashable | None = None,
    quantity: Hashable | None = None,
    price: Any = None,
    returns: Returns = "net",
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
    input_format: InputFormat | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
    max_unpacked: float | None = None,
) -> "Database":
    """Read an event log with one row per sequence, time and item, or a file of sequences.

    The keywords describe a log. Case, spaces and underscores in the names of its columns do not matter.

    Args:
        path: The file, a folder of Parquet parts, or "-" for standard input. Text may be compressed.
        sequence: The column that says whose event it is, such as the customer. Several are joined.
        time: The column that says when, in numbers or dates; several are joined, as a date and a clock time.
        item: The column that says what, such as the product; several are joined. A cell may hold a list, as a basket.
        utility: The column that says what it is worth, or a number that every row is worth: 1 counts events.
        quantity: The column to multiply by `price`, in place of `utility`. Without it the price counts alone.
        price: A column, or a table of items and prices. The table is a file, a DataFrame, a dict or a Series.
        returns: Whether a negative quantity comes off the latest purchases of its item, or is kept as an event.
        period: Group dates into itemsets. They go by the clock as written, and weeks start on Monday.
        in_file_order: Make each row an itemset, in the order of the file. With `time`, that order breaks its ties.
        time_unit: Read numbers as time since 1970, in this unit.
        date_order: What comes first in 03/04/24, where the dates do not show it.
        date_format: How dates are written, in the codes of strftime, such as %d%m%y.
        decimal: The decimal mark, where the numbers do not show it.
        skip_missing: Leave out the rows that lack a value, and count them.
        missing_values: How a missing value is spelled, in place of NA, NULL and the like. A blank always is one.
        blank_utility: What a row is worth whose utility, quantity or price is missing.
        fill_down: A column whose blank cells repeat the one above. There may be several.
        item_separator: What stands between the items of a basket in one cell, or between those of a line.
        no_header: The first row is data, and columns go by number, from 1.
        input_format: The format, where the file's ending and content do not show it.
        sheet: The sheet of a workbook; by default the first that is visible.
        encoding: For text that is not UTF-8 and has no byte-order mark, such as cp1252.
        max_unpacked: The GiB that a compressed file may unpack to; by default 2, or 50 times its size.

    Example:
        >>> import tus
        >>> with open("sales.csv", "w") as file:
        ...     print("who,day,what,paid", "ann,1,tea,2.50", "ann,2,milk,1", "bob,1,tea,5", sep="\\n", file=file)
        >>> tus.read("sales.csv", sequence="who", time="day", item="what", utility="paid")
        <Database: 2 sequences, 3 events, 2 items>
    """
    log = LogFormat.checked(chosen_options(read, locals()))
    return as_public(read_file(path_of(path), log))


class Database(QDatabase):
    """Sequences of itemsets, in which each item has a utility. Its `len` counts the sequences.

    Build one with `tus.read`, `Database.from_frame` or `Database.from_sequences`.

    Attributes:
        items: The distinct items.
        row_counts: The rows that were skipped, filled and netted in reading it, as `RowCounts`.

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
        frame: "pd.DataFrame",
        *,
        sequence: Columns = None,
        time: Columns = None,
        item: Columns = None,
        utility: Hashable | None = None,
        quantity: Hashable | None = None,
        price: Any = None,
        returns: Returns = "net",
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
        input_format: InputFormat | None = None,
        sheet: str | None = None,
        encoding: str | None = None,
        max_unpacked: float | None = None,
    ) -> "Database":
        """Build a database from an event log in a DataFrame. The keywords are those of `tus.read`.

        Args:
            frame: One row per sequence, time and item.
            sheet: Has no effect, so that the same keywords serve a workbook and a frame.
            input_format: Has no effect either.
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
        from .readers.log.events import from_frame

        log = LogFormat.checked(chosen_options(read, locals()), list(getattr(frame, "columns", ())))
        return as_public(from_frame(frame, log))

    def shuffled(self, what: Shuffle, seed: int = 0) -> "Database":
        """A baseline made by chance, as `against` makes it. The times, the sizes and each item's count stay.

        Args:
            what: "order" shuffles each sequence's itemsets. "baskets" swaps each sequence's events, with their
                utilities, among its own itemsets, and "items" swaps them among all. No itemset gets an item twice.
            seed: The same seed gives the same draw.

        Example:
            >>> import tus
            >>> tus.datasets.load("paper").shuffled("order", seed=1)
            <Database: 3 sequences, 45 events, 6 items>
        """
        return shuffled(self, what, seed)

    def write_spmf(self, path: str | PathLike[str]) -> None:
        """Save in the SPMF utility format. It keeps the names of items, but not those of sequences, nor the times.

        Args:
            path: The file. One that ends in .gz, .bz2 or .xz is compressed.

        Example:
            >>> import tus
            >>> from pathlib import Path
            >>> tus.Database.from_sequences([[{1: 1, 2: 4}, {3: 10}]]).write_spmf("small.txt")
            >>> Path("small.txt").read_text().splitlines()
            ['1[1] 2[4] -1 3[10] -1 -2 SUtility:15']
        """
        write_database(self, path)


def as_public(db: QDatabase) -> Database:
    """The same arrays, with the public methods."""
    return Database(*(getattr(db, field.name) for field in fields(db)))
