"""Sorts a log's rows into a database, some sequences at a time, which takes little memory beyond the result."""

from collections.abc import Hashable, Iterator, Sequence

import numpy as np
import pandas as pd

from ...model.amounts import Amounts, check_total
from ...model.database import QDatabase, assemble, empty_entries, make_entries, renumber, starts_of
from ...model.items import from_text, order_items
from ...model.progress import with_progress
from ...native import Array
from ..options import LogFormat
from ..values.cells import LogColumn
from .times import Times

BLOCK_ROWS = 1 << 20  # at least
_MOST_BLOCKS = 64  # each takes a pass over the rows


def assemble_rows(sequences: LogColumn, times: Times, items: LogColumn, amounts: Amounts, log: LogFormat) -> QDatabase:
    check_total(amounts.units, amounts.decimals)
    labels, item_codes = ordered_items(items, log)
    entries, events, itemsets, moments = empty_entries(len(items.codes)), 0, 0, max(len(times.moments), 1)
    itemset_start, sequence_start, ranks = [np.zeros(1, np.int32)], [np.zeros(1, np.int32)], [times.ranks[:0]]
    for rows in with_progress(_blocks(sequences), "sorting", len, len(entries)):
        owners = sequences.codes[rows].astype(np.int64)
        slots, itemset_of = renumber((owners - owners.min()) * moments + times.ranks[rows])
        unsorted = make_entries(itemset_of, item_codes[items.codes[rows]], Amounts(amounts.units[rows], 0))
        block = assemble(unsorted, starts_of(slots // moments, slots[-1] // moments + 1), amounts.decimals, labels)
        block.entries["itemset"] += itemsets
        entries[events : events + len(block.entries)].view(np.uint8)[:] = block.entries.view(np.uint8)
        itemset_start.append(block.itemset_start[1:] + events)
        sequence_start.append(block.sequence_start[1:] + itemsets)
        ranks.append((slots % moments).astype(times.ranks.dtype))
        events, itemsets = events + len(block.entries), itemsets + len(slots)
    return QDatabase(
        entries[:events],
        np.concatenate(itemset_start),
        np.concatenate(sequence_start),
        amounts.decimals,
        labels,
        sequence_ids=pd.Index(_labels(sequences, log.from_text), tupleize_cols=False),
        times=times.moments[np.concatenate(ranks)] if log.time else None,
        ids_are_rows=log.ids_are_rows or not log.sequence or log.session is not None,
    )


def ordered_items(items: LogColumn, log: LogFormat) -> tuple[list[Hashable], Array]:
    """The database's items, and the code of each of the column's values."""
    return order_items(_labels(items, log.from_text or log.item_separator is not None))


def _blocks(sequences: LogColumn) -> Iterator[Array]:
    """The rows of each run of sequences. Every sequence has some."""
    codes, sizes = sequences.codes, np.zeros(len(sequences.values), np.int64)
    for first in range(0, len(codes), block := max(BLOCK_ROWS, len(sizes))):
        sizes += np.bincount(codes[first : first + block], minlength=len(sizes))
    numbers = ((np.cumsum(sizes) - sizes) // max(BLOCK_ROWS, len(codes) // _MOST_BLOCKS)).astype(np.uint8)
    of_row = numbers[codes]
    for number in np.unique(numbers):
        yield np.flatnonzero(of_row == number)


def _labels(column: LogColumn, are_text: bool) -> Sequence[Hashable]:
    values = column.values.tolist()
    if not are_text:
        return values
    names = from_text(texts := list(map(str, values)))
    return names if column.agreed.everywhere("integers", names is not texts) else texts
