"""Turns an event log, one row per sequence, time and item, into a database."""

from collections.abc import Hashable
from dataclasses import replace

import numpy as np
import pandas as pd

from ...model.amounts import Amounts, own_decimal_context
from ...model.database import QDatabase
from ...model.errors import InputError
from ...model.origin import Origin
from ...model.row_counts import RowCounts
from ...native import Array
from ..header import constant_utility
from ..options import LogFormat
from ..table import Table
from ..values.cells import joined
from .assembly import assemble_rows
from .baskets import unpack_baskets
from .missing import complete_rows, mark_missing
from .returns import net_returns
from .selection import Columns, fill_down, select, taking
from .times import read_times
from .utilities import amounts_in, blank_amounts, same_for_all, utilities_of


def from_frame(frame: pd.DataFrame, log: LogFormat) -> QDatabase:
    if not isinstance(frame, pd.DataFrame):
        raise InputError(f"from_frame needs a pandas DataFrame, not {type(frame).__name__}")
    with own_decimal_context():
        return from_table(Table.of(frame, log))


def from_table(table: Table) -> QDatabase:
    with own_decimal_context():  # pandas compares and prints the Decimals in a column
        return _database_of(table)


def _database_of(table: Table) -> QDatabase:
    constant = constant_utility(table.header, table.log)
    log = table.log if constant is None else table.log.but(utility=None)
    columns, origins, counts = _usable_rows(table, log)
    origin = _origin_of(columns, log)
    sequences, items = (
        joined([columns[name].as_names(log.from_text) for name in names]) for names in (log.sequence, log.item)
    )
    times = read_times([columns[name] for name in log.time], origins, log)
    del origins
    quantities = None if log.quantity is None else amounts_in(columns[log.quantity], log)
    if quantities is not None and log.nets_returns and (quantities.units < 0).any():
        owners = sequences.codes.astype(np.int64) * len(items.values) + items.codes
        units, kept, netted, unmatched = net_returns(owners, times.ranks, quantities.units)
        quantities = Amounts(units[kept], quantities.decimals)
        counts = counts._replace(netted=netted, unmatched=unmatched)
        sequences, items, times = sequences.take(kept), items.take(kept), times.take(kept)
        columns = {name: columns[name].take(kept) for name in log.amounts}
    if constant is None:
        amounts = utilities_of(columns, items, quantities, log)
    else:
        amounts = same_for_all(constant, len(items.codes))
    del columns
    db = assemble_rows(sequences, times.by_period(log), items, amounts, log)
    counts = counts._replace(without_utility=len(db.entries) if table.is_unpriced else 0)
    if log.period and len(times.ranks):
        first, last = (str(times.moments[rank].date()) for rank in (times.ranks.min(), times.ranks.max()))
        origin = origin._replace(first=first, last=last)
    return replace(db, row_counts=counts, origin=origin._replace(counted_events=len(items.codes) * (constant == 1)))


def _origin_of(columns: Columns, log: LogFormat) -> Origin:
    def spelled(names: list[Hashable], between: str = ", ") -> str | None:
        return between.join(f"{'column ' * log.no_header}{columns[name].name}" for name in names) or None

    utility = spelled(log.amounts if log.utility is None else [log.utility], " \u00d7 ")
    if log.price_is_table:
        utility = f"{utility} \u00d7 price" if utility else "price"
    sequence = None if log.ids_are_rows else spelled(log.sequence)
    return Origin(None, sequence, spelled(log.time), spelled(log.item), utility, period=log.period)


def _usable_rows(table: Table, log: LogFormat) -> tuple[Columns, Array, RowCounts]:
    """The columns with a row for each event, and the place of the log's row that it came from."""
    written, filled = fill_down(select(table), log)
    table.columns.clear()  # so that each stage can free the codes of the one before
    written, origins = unpack_baskets(written, log)
    columns = mark_missing(written, log)
    kept = complete_rows(columns, written, log)
    if log.blank_utility is not None and log.amounts:
        filled[origins[blank_amounts(columns, log)]] = True
    skipped = np.unique(origins[~kept])
    filled[skipped] = False
    counts = RowCounts(skipped=len(skipped), filled=int(np.count_nonzero(filled)))
    return taking(columns, kept), origins[kept] if len(skipped) else origins, counts
