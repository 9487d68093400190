"""Turns an event log, one row per sequence, time and item, into a database."""

from collections.abc import Hashable
from contextlib import suppress
from dataclasses import replace
from decimal import Decimal
from functools import partial

import numpy as np
import pandas as pd

from ...model.agreement import Agreement
from ...model.amounts import Amounts, own_decimal_context
from ...model.database import QDatabase, empty_database
from ...model.durations import duration_text
from ...model.errors import InputError
from ...model.origin import Origin
from ...model.repeats import with_repeats_merged
from ...model.row_counts import RowCounts
from ...native import Array
from ..conditions import in_words
from ..header import constant_utility, places_of
from ..options import LogFormat
from ..table import Table
from ..values.cells import MISSING, LogColumn, combine, joined
from ..values.dates import date_order_of
from ..values.numbers import looks_numeric
from .assembly import assemble_rows
from .baskets import Places, unpack_baskets
from .file_order import in_file_order, is_newest_first
from .missing import complete_rows, mark_missing, missing_spellings
from .returns import net_returns
from .selection import Columns, fill_down, select, taking
from .sessions import sessions_of
from .times import Times, read_times
from .utilities import amounts_in, blank_amounts, same_for_all, utilities_of
from .weights import weighted, weights_by_sequence, weights_in
from .where import options_used, rows_meeting


def from_table(table: Table) -> QDatabase:
    with own_decimal_context():  # pandas compares and prints the Decimals in a column
        constant = constant_utility(table.header, table.log)
        log = table.log if constant is None else table.log.but(utility=None)
        _check_roles(table, log, constant)
        written, filled = fill_down(select(table), log) if table.filled is None else (select(table), table.filled)
        table.columns.clear()  # so that each stage can free the codes of the one before
        if not log.where:
            db = _database_of(written, filled, log, constant)
            return replace(
                db, row_counts=db.row_counts._replace(without_utility=db.origin.counted_events * table.is_unpriced)
            )
        written = _agreeing(written, log.agreed.about("all rows"))
        kept, condition, log = rows_meeting(written, log), in_words(log.where), _settled(written, log)
        written = {name: written[name] for name in log.roles}
        chosen, others = taking(written, kept), taking(written, ~kept)
        del written
        db, left_out = _database_of(chosen, filled[kept], log, constant), int(np.count_nonzero(~kept))
    return replace(
        db,
        row_counts=db.row_counts._replace(left_out=left_out),
        origin=db.origin._replace(rows=f"those with {condition}"),
        read_rest=partial(_rest, others, filled[~kept], log, constant) if left_out else None,
    )


def _agreeing(columns: Columns, agreed: Agreement) -> Columns:
    return {name: column._replace(agreed=agreed.about(name)) for name, column in columns.items()}


def _settled(written: Columns, log: LogFormat) -> LogFormat:
    """With what all the rows show of their times, and those that `where` keeps may not."""
    log = log.having_used(*options_used(written, log))
    times = [written[name].without(missing_spellings(log)) for name in log.time if written[name].are_distinct]
    if not (log.date_order or log.date_format):
        log = log.but(date_order=next(filter(None, map(date_order_of, times)), None))
    if log.in_file_order and times:
        has_time = np.logical_and.reduce([each.codes != MISSING for each in times])
        owners = combine([written[name].take(has_time) for name in log.sequence])[0] if log.sequence else None
        with suppress(InputError):  # the rows that are left out may be faulty
            agreed = log.agreed.about("all rows")
            with agreed.failing_together("times"):
                read = read_times([each.take(has_time) for each in times], log, int(has_time.sum()))
            log = log.but(is_newest_first=is_newest_first(read, owners, times[0].rows[has_time], agreed))
    return log


def _rest(written: Columns, filled: Array, log: LogFormat, constant: Decimal | None) -> QDatabase:
    with own_decimal_context():
        db = _database_of(dict(written), filled.copy(), log, constant)
    return replace(db, origin=db.origin._replace(rows=f"all but those with {in_words(log.where)}"))


def _check_roles(table: Table, log: LogFormat, constant: Decimal | None) -> None:
    """Refuse the options that the roles of the columns leave without effect."""
    places = places_of(table.header, table.log)
    used = {places[name] for name in (*log.roles, *log.filters)}
    if unused := [name for name in log.fill_down if places[name] not in used]:
        raise InputError(f"fill_down names column {unused[0]!r}, which has no other role")
    if constant is not None and log.quantity is not None:
        raise InputError(
            "beside quantity, utility must be the column of each line's total. To count units, give it as utility"
        )
    if log.blank_utility is not None and not log.amounts:
        raise InputError("blank_utility goes with a column of utilities, quantities or prices")


def _database_of(written: Columns, filled: Array, log: LogFormat, constant: Decimal | None) -> QDatabase:
    """It empties `written`."""
    columns, places, counts = _usable_rows(written, filled, log)
    origin, items = _origin_of(columns, log), names_in(columns, log.item, log)
    sequences = _sequences_in(columns, places.rows, log)
    if log.shard_notes:
        log.shard_notes.note_spellings([columns[name] for name in log.item], items)
    _check_decimal(columns, log)
    if log.shard_notes and not len(items.codes):  # it shows nothing of how the times are written
        return replace(empty_database(0, []), row_counts=counts, origin=origin)
    times = instants = _times_in(columns, log)
    if log.period and log.session is not None:  # a period goes by the clock as written, and a pause does not
        instants = _times_in(columns, log.but(period=None))
    if log.in_file_order:
        times = instants = in_file_order(times, sequences, places, log)
    del places
    quantities = bought = None if log.quantity is None else amounts_in(columns[log.quantity], log)
    if quantities is not None and log.nets_returns and (quantities.units < 0).any():
        pairs = sequences.codes.astype(np.int64) * len(items.values) + items.codes
        units, kept, netted, unmatched = net_returns(pairs, times.ranks, quantities.units)
        bought, quantities = quantities.take(kept), Amounts(units[kept], quantities.decimals)
        counts = counts._replace(netted=netted, unmatched=unmatched)
        sequences, items = sequences.take(kept), items.take(kept)
        times, instants = times.take(kept), instants.take(kept)
        columns = {name: columns[name].take(kept) for name in log.numbers}
    if constant is None:
        amounts = utilities_of(columns, items, quantities, bought, log)
    else:
        amounts = same_for_all(constant, len(items.codes))
    owners = sequences
    if log.session is not None:
        sequences = sessions_of(sequences, instants, log)
    if log.shard_notes:
        log.shard_notes.note_kept(owners, sequences, items, log)
    weights = None if log.weight is None else weights_by_sequence(columns[log.weight], sequences, log)
    del columns, quantities, bought, instants, owners
    db = assemble_rows(sequences, times.by_period(log), items, amounts, log)
    if log.period and len(times.ranks):
        first, last = (str(times.moments[rank].date()) for rank in (times.ranks.min(), times.ranks.max()))
        origin = origin._replace(first=first, last=last)
    db = replace(db, row_counts=counts, origin=origin)
    db = with_repeats_merged(db) if log.merge_repeats else db
    db = db if weights is None else weighted(db, weights)
    events = int(db.entries["utility"].sum()) if constant == 1 else 0
    return replace(db, origin=db.origin._replace(counted_events=events))


def _times_in(columns: Columns, log: LogFormat) -> Times:
    times, rows = [columns[name] for name in log.time], len(columns[log.item[0]].codes)
    if log.time != log.sequence or log.period or log.date_format or log.in_file_order:
        return read_times(times, log, rows)
    try:
        with log.agreed.failing_together("times"):
            return read_times(times, log, rows)
    except InputError:  # Receipts: each sequence is one itemset, so its name need not be a time.
        return Times.all_equal(rows)


def _sequences_in(columns: Columns, origins: Array, log: LogFormat) -> LogColumn:
    rows = columns[log.item[0]].rows
    if log.sequence:
        return names_in(columns, log.sequence, log)
    if log.path is not None:
        return _each_row(rows, origins, log)
    return LogColumn(None, np.zeros(len(rows), np.int8), pd.Index([1][: len(rows)]), rows)


def _check_decimal(columns: Columns, log: LogFormat) -> None:
    if "decimal" in log.given and not log.price_is_table:
        amounts, times = ([columns[name] for name in names] for names in (log.numbers, log.time))
        numeric = [*amounts, *(column for column in times if column.values.dtype.kind == "O" and looks_numeric(column))]
        if all(column.values.dtype.kind in "iufb" and len(column.values) for column in numeric):
            raise InputError(
                "decimal is for numbers that are written as text, and no column used holds any: leave it out"
            )


def names_in(columns: Columns, names: list[Hashable], log: LogFormat) -> LogColumn:
    return joined([columns[name].as_names(log.from_text) for name in names])


def _each_row(rows: pd.Index, origins: Array, log: LogFormat) -> LogColumn:
    """Rows as sequences. They are named by their numbers in the file or, where those can repeat, counted from 1."""
    is_numbered = rows.dtype.kind == "i" and rows.nunique() == len(pd.unique(origins))
    if not is_numbered and log.shard_notes:  # a shard cannot count the rows of the others
        return LogColumn.of(pd.Series([f"{row} of {part}" for part, row in rows], rows))
    return LogColumn.of(pd.Series(rows if is_numbered else origins + 1, rows))


def _origin_of(columns: Columns, log: LogFormat) -> Origin:
    def spelled(names: list[Hashable], between: str = ", ") -> str | None:
        prefix = "column " if log.no_header else ""
        return between.join(f"{prefix}{columns[name].name}" for name in names) or None

    utility = spelled(log.amounts if log.utility is None else [log.utility], " \u00d7 ")
    if log.price_is_table:
        utility = f"{utility} \u00d7 price" if utility else "price"
    return Origin(
        sequence=None if log.ids_are_rows else spelled(log.sequence),
        time=spelled(log.time),
        item=spelled(log.item),
        utility=utility,
        period=log.period,
        session=None if log.session is None else duration_text(log.session),
        weight=spelled([] if log.weight is None else [log.weight]),
        in_file_order=bool(log.in_file_order),
        is_undivided=not log.sequence and log.path is None,
    )


def _usable_rows(written: Columns, filled: Array, log: LogFormat) -> tuple[Columns, Places, RowCounts]:
    """The columns with a row for each event, and where in the log each stood."""
    whole = _agreeing(written, log.agreed.about("kept rows"))
    written.clear()
    written, places = unpack_baskets(whole, log)
    del whole
    columns, origins = mark_missing(written, log), places.rows
    kept = complete_rows(columns, written, log)
    if log.weight is not None:
        kept[kept] = weights_in(columns[log.weight].take(kept), log) > 0
    if log.blank_utility is not None and log.amounts:
        filled[origins[blank_amounts(columns, log)]] = True
    skipped = np.unique(origins[~kept])
    filled[skipped] = False
    counts = RowCounts(skipped=len(skipped), filled=int(np.count_nonzero(filled)))
    return taking(columns, kept), places.take(kept) if len(skipped) else places, counts
