"""Turns an event log, one row per sequence, time and item, into a database."""

from collections.abc import Hashable, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from ...model.amounts import Amounts, own_decimal_context
from ...model.database import QDatabase, assemble, make_entries, renumber, starts_of
from ...model.errors import InputError
from ...model.items import from_text, order_items
from ...model.row_counts import RowCounts
from ...native import Array
from ..options import LogFormat
from ..values.cells import LogColumn, joined
from .baskets import unpack_baskets
from .missing import complete_rows, log_columns
from .returns import net_returns
from .selection import constant_utility, fill_down, header_of, select
from .times import Times, read_times
from .utilities import amounts_in, blank_amounts, same_for_all, utilities_of


def from_frame(frame: pd.DataFrame, log: LogFormat) -> QDatabase:
    if not isinstance(frame, pd.DataFrame):
        raise InputError(f"from_frame needs a pandas DataFrame, not {type(frame).__name__}")
    header = header_of(frame, log)
    log.check_complete(header)
    with own_decimal_context():  # pandas compares and prints the Decimals in a column
        return _database_of(frame, header, log)


def _database_of(frame: pd.DataFrame, header: list[Hashable], log: LogFormat) -> QDatabase:
    if (constant := constant_utility(header, log)) is not None:
        log = log.but(utility=None)
    columns, origins, counts = _usable_rows(frame, header, log)
    sequences, items = (
        joined([columns[name].as_names(log.from_text) for name in names]) for names in (log.sequence, log.item)
    )
    times = read_times([columns[name] for name in log.time], origins, log)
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
    return replace(_assemble(sequences, times.by_period(log), items, amounts, log), row_counts=counts)


def _usable_rows(
    frame: pd.DataFrame, header: list[Hashable], log: LogFormat
) -> tuple[dict[Hashable, LogColumn], Array, RowCounts]:
    """The columns with a row for each event, and the place of the log's row that it came from."""
    cells, filled = fill_down(select(frame, header, log), log)
    cells, origins = unpack_baskets(cells, log)
    columns = log_columns(cells, log)
    kept = complete_rows(columns, cells, log)
    if log.blank_utility is not None and log.amounts:
        filled[origins[blank_amounts(columns, log)]] = True
    skipped = np.unique(origins[~kept])
    filled[skipped] = False
    counts = RowCounts(skipped=len(skipped), filled=int(filled.sum()))
    return {name: column.take(kept) for name, column in columns.items()}, origins[kept], counts


def _assemble(sequences: LogColumn, times: Times, items: LogColumn, amounts: Amounts, log: LogFormat) -> QDatabase:
    labels, item_codes = order_items(_labels(items, log.from_text or log.item_separator is not None))
    moments, itemsets = renumber(sequences.codes.astype(np.int64) * len(times.moments) + times.ranks)
    owners, ranks = np.divmod(moments, max(len(times.moments), 1))
    entries = make_entries(itemsets, item_codes[items.codes], amounts)
    db = assemble(entries, starts_of(owners, len(sequences.values)), amounts.decimals, labels)
    sequence_ids = pd.Index(_labels(sequences, log.from_text), tupleize_cols=False)
    return replace(
        db, sequence_ids=sequence_ids, times=times.moments[ranks] if log.time else None, ids_are_rows=log.ids_are_rows
    )


def _labels(column: LogColumn, are_text: bool) -> Sequence[Hashable]:
    values = column.values.tolist()
    return from_text(list(map(str, values))) if are_text else values
