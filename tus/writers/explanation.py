"""The output of `tus explain`: the events of each sequence's best match, and that sequence's share."""

from collections.abc import Hashable
from typing import Any

from ..explain import event_columns, find_matches, itemsets_of
from ..model.amounts import to_text
from ..model.database import Database
from ..model.errors import InputError
from ..model.pattern import printable
from .display import align
from .formats import csv_text, json_item, spreadsheet_text

Event = tuple[Hashable, Hashable, str]  # time, item, utility
Share = tuple[Hashable, str, list[Event]]  # sequence, share, events


def explanation(db: Database, pattern: str, max_gap: int | None, format: str) -> str:
    for itemset in itemsets_of(db, pattern):
        for item in itemset:
            if db.code_of(item) is None:
                raise InputError(f"the database has no item {item!r}")
    found = find_matches(db, pattern, max_gap)
    columns, length = event_columns(db, found), found.entries.shape[1]
    utilities = [to_text(units, db.decimals) for units in columns["utility"].tolist()]
    events = list(zip(_plain(columns["time"]), columns["item"], utilities, strict=True))
    shares = [
        (sequence, to_text(share, db.decimals), events[index * length : (index + 1) * length])
        for index, (sequence, share) in enumerate(
            zip(_plain(columns["sequence"][::length]), found.shares.tolist(), strict=True)
        )
    ]
    return _WRITERS.get(format, _as_table)(shares, to_text(found.shares.sum(), db.decimals))


def _plain(column: Any) -> list[Hashable]:
    """Dates as text, with a time of day only if some have one."""
    return (column.astype(str) if column.dtype.kind == "M" else column).tolist()


def _as_table(shares: list[Share], total: str) -> str:
    rows = [("sequence", "share", "time", "utility", "item")]
    for sequence, share, events in shares:
        for place, (time, item, utility) in enumerate(events):
            owner = ("", "") if place else (printable(str(sequence)), share)
            rows.append((*owner, printable(str(time)), utility, printable(str(item))))
    return f"{align(rows)}utility {total} in {len(shares):,} sequence{'s' * (len(shares) != 1)}\n"


def _as_csv(shares: list[Share], _: str) -> str:
    def cell(value: Hashable) -> Hashable:
        return spreadsheet_text(printable(value)) if isinstance(value, str) else value

    rows = [
        (cell(sequence), cell(time), cell(item), utility)
        for sequence, _, events in shares
        for time, item, utility in events
    ]
    return csv_text([("sequence", "time", "item", "utility"), *rows])


def _as_json(shares: list[Share], total: str) -> str:
    def listed(events: list[Event]) -> str:
        return ", ".join(
            f'{{"time": {json_item(time)}, "item": {json_item(item)}, "utility": {utility}}}'
            for time, item, utility in events
        )

    matches = ",".join(
        f'\n  {{"sequence": {json_item(sequence)}, "share": {share}, "events": [{listed(events)}]}}'
        for sequence, share, events in shares
    )
    return f'{{"utility": {total}, "support": {len(shares)}, "matches": [{matches}\n]}}\n'


_WRITERS = {"table": _as_table, "csv": _as_csv, "json": _as_json}
