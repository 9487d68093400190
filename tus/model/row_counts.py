"""What reading a log did to its rows."""

from typing import NamedTuple

from .errors import counted


class RowCounts(NamedTuple):
    """What was left out or changed in reading a database.

    Attributes:
        skipped: Rows left out by `skip_missing`, or for a `weight` of 0.
        filled: Rows completed by `fill_down` or `blank_utility`.
        netted: Returns that were taken off purchases.
        unmatched: Returns that were left out, wholly or in part, for want of a purchase.
        without_utility: Items that count 1, since the file gives no utilities.
        left_out: Rows that `where` did not keep.
        merged: Events that `merge_repeats` added to an earlier one.

    Example:
        >>> import pandas as pd
        >>> import tus
        >>> log = pd.DataFrame({"who": ["ann", None], "day": 1, "what": "tea"})
        >>> db = tus.Database.from_frame(log, sequence="who", time="day", item="what", utility=1, skip_missing=True)
        >>> db.row_counts.skipped
        1
    """

    skipped: int = 0
    filled: int = 0
    netted: int = 0
    unmatched: int = 0
    without_utility: int = 0
    left_out: int = 0
    merged: int = 0

    def __str__(self) -> str:
        phrases = (
            ("row", "skipped"),
            ("row", "filled"),
            ("return", "netted"),
            ("return", "with no purchase left out"),
            ("item", "with no utility, so each counts 1"),
            ("row", "left out by the filter"),
            ("repeat", "merged"),
        )
        return ", ".join(f"{counted(n, noun)} {fate}" for n, (noun, fate) in zip(self, phrases, strict=True) if n)
