"""Turns an event log, one row per sequence, time and item, into a database."""

from collections.abc import Hashable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from decimal import Decimal, InvalidOperation

import numpy as np
import pandas as pd

from ..model.amounts import Amounts, from_numbers, own_decimal_context
from ..model.database import QDatabase, assemble, make_entries, order_items, renumber, starts_of
from ..model.errors import InputError
from .cells import Column, is_blank
from .header import find_column, list_columns
from .labels import from_text
from .log_format import LogFormat
from .numbers import read_amounts
from .times import read_times


def from_frame(frame: pd.DataFrame, log: LogFormat) -> QDatabase:
    if not isinstance(frame, pd.DataFrame):
        raise InputError(f"from_frame needs a pandas DataFrame, not {type(frame).__name__}")
    log.check_complete(frame.columns)
    with own_decimal_context():  # pandas compares and prints the Decimals in a column
        return _database_of(frame, log)


def _database_of(frame: pd.DataFrame, log: LogFormat) -> QDatabase:
    each = _constant_utility(frame, log)
    columns = _columns(frame, [name for name in log.columns if each is None or name is not log.utility])
    sequences, items = columns[log.sequence], columns[log.item]
    if log.from_text:
        sequences, items = sequences.as_names(), items.as_names()
    amounts = _utilities(columns, log) if each is None else each.take(np.zeros(len(items.codes), int))
    ranks, times = read_times(columns[log.time], log)
    labels, item_codes = order_items(_labels(items, log))

    moments, itemsets = renumber(sequences.codes.astype(np.int64) * len(times) + ranks)
    owners, ranks = np.divmod(moments, max(len(times), 1))
    entries = make_entries(itemsets, item_codes[items.codes], amounts)
    db = assemble(entries, starts_of(owners, len(sequences.values)), amounts.decimals, labels)
    return replace(db, sequence_ids=pd.Index(_labels(sequences, log), tupleize_cols=False), times=times[ranks])


def _labels(column: Column, log: LogFormat) -> Sequence[Hashable]:
    return from_text(column.values.tolist()) if log.from_text else column.values.tolist()


def _constant_utility(frame: pd.DataFrame, log: LogFormat) -> Amounts | None:
    if log.utility is None or find_column(list(frame.columns), log.utility) is not None:
        return None
    try:
        number = Decimal(str(log.utility))
    except InvalidOperation:
        return None
    return from_numbers([number]) if number.is_finite() else None


def _columns(frame: pd.DataFrame, names: list[Hashable]) -> dict[Hashable, Column]:
    """The named columns, less the rows that are empty in all of them."""
    cells = {}
    for name in names:
        place = find_column(list(frame.columns), name)
        if place is None:
            raise InputError(f"there is no column {name!r}. {list_columns(frame.columns)}")
        cells[name] = frame.iloc[:, place]
    blank = {name: is_blank(column) for name, column in cells.items()}
    filled = ~np.logical_and.reduce(list(blank.values()))
    for name, column in cells.items():
        if (missing := blank[name] & filled).any():
            raise InputError(f"row {frame.index[missing.argmax()]}: the cell in column {column.name!r} is empty")
    with ThreadPoolExecutor() as threads:  # finding a column's distinct texts releases the GIL
        columns = threads.map(Column.of, (column if filled.all() else column[filled] for column in cells.values()))
        return dict(zip(cells, columns, strict=True))


def _utilities(columns: dict[Hashable, Column], log: LogFormat) -> Amounts:
    if log.utility is not None:
        return read_amounts(columns[log.utility], log)
    if log.price_is_table:
        from .prices import look_up_prices

        prices = look_up_prices(columns[log.item], log)
    else:
        prices = read_amounts(columns[log.price], log)
    return prices if log.quantity is None else prices.times(read_amounts(columns[log.quantity], log))
