"""Gives each item of a basket its own row. A basket is a list, or text with a separator."""

from itertools import chain

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute

from ...model.amounts import narrowed
from ...model.errors import InputError
from ...model.extensions import runs_from
from ...native import Array
from ..options import LogFormat
from ..values.cells import MISSING, LogColumn, row_fault
from ..values.lists import LISTS, holds_lists, with_lists_read
from ..values.text import TEXT, from_arrow
from .selection import Columns


def unpack_baskets(columns: Columns, log: LogFormat) -> tuple[Columns, Array]:
    """Also gives the place of the row that each new one came from."""
    split = {name: parts for name in log.item if (parts := _split(columns[name], log.item_separator))}
    baskets = columns[log.item[0]]
    places = np.arange(len(baskets.codes), dtype=np.int32)
    if not split and log.path is not None:
        raise InputError("path needs item_separator, which says what stands between the steps")
    if not split:
        return columns, places
    if any(columns[name].name == baskets.name for name in (*log.sequence, *log.time)):
        raise InputError(
            f"column {baskets.name!r} cannot both hold baskets and say whose or when they are. "
            "If each cell is a sequence, give --path"
        )
    if len(log.item) > 1:
        raise InputError("a basket of items must be the only item column")
    sizes, items = split[log.item[0]]
    origins = np.repeat(places, sizes)
    unpacked = {name: column._replace(codes=column.codes[origins]) for name, column in columns.items()}
    for name in log.amounts if len(origins) > len(places) or holds_lists(baskets.values) else ():
        if any(
            isinstance(cell, set | frozenset)
            for each in (columns[name], baskets)
            if each.values.dtype == object
            for cell in each.values
        ):
            raise InputError("a set has no order, so its items cannot be paired with amounts: use lists")
        unpacked[name] = _one_for_each_item(columns[name], sizes, log)
    unpacked[log.item[0]] = items
    # A separator at the end, or two in a row, mark no item.
    blank = items.is_blank
    kept = ~blank | (np.bincount(origins, ~blank) == 0)[origins]
    rows = baskets.rows[origins[kept]]
    return {name: each.holding(each.codes[kept], rows) for name, each in unpacked.items()}, origins[kept]


def _split(column: LogColumn, separator: str | None) -> tuple[Array, LogColumn] | None:
    """How many parts each row has, and all the parts. An empty basket has one, which is blank."""
    if (split := _split_values(with_lists_read(column, separator), separator)) is None:
        return None
    sizes, parts = np.append(split[0], 1).astype(np.int64), LogColumn.of(split[1].rename(column.name))
    places = runs_from((np.cumsum(sizes) - sizes)[column.codes], sizes[column.codes])
    return sizes[column.codes], parts._replace(codes=narrowed(np.append(parts.codes, MISSING))[places])


def _split_values(cells: pd.Series, separator: str | None) -> tuple[Array, pd.Series] | None:
    if not holds_lists(cells):
        if separator is None:
            return None
        text = pa.array(cells.astype(TEXT).fillna("").str.strip())
        sizes, parts = _flattened(pyarrow.compute.split_pattern(text, separator))
        return sizes, parts.str.strip()
    if cells.dtype != object:
        return _flattened(pa.array(cells))
    baskets = [cell if isinstance(cell, LISTS) else [cell] for cell in cells.tolist()]
    baskets = [(basket.tolist() if isinstance(basket, np.ndarray) else basket) or [None] for basket in baskets]
    return np.array(list(map(len, baskets))), pd.Series(list(chain.from_iterable(baskets)), dtype=object)


def _flattened(baskets: pa.Array | pa.ChunkedArray) -> tuple[Array, pd.Series]:
    sizes = np.asarray(pyarrow.compute.list_value_length(baskets).fill_null(0))
    is_blank_part = np.repeat(sizes == 0, sizes.clip(1))
    places = pa.array(np.cumsum(~is_blank_part) - 1, mask=is_blank_part)
    return sizes.clip(1), from_arrow(pyarrow.compute.list_flatten(baskets).take(places))


def _one_for_each_item(amounts: LogColumn, sizes: Array, log: LogFormat) -> LogColumn:
    """A basket's total says nothing of what each item earned."""
    is_a_mark = log.item_separator in (",", ".") and log.decimal in (None, log.item_separator)
    own_sizes, parts = _split(amounts, None if is_a_mark else log.item_separator) or (np.ones(len(sizes), int), amounts)
    is_one_blank = (own_sizes == 1) & parts.is_blank[np.cumsum(own_sizes) - 1]
    is_for_all = is_one_blank if log.path is None else own_sizes == 1  # each step of a path is worth the row's number
    if (uneven := (own_sizes != sizes) & ~is_for_all).any():
        raise row_fault(
            amounts.rows,
            uneven,
            f"column {amounts.name!r} does not hold one number for each item of the basket: "
            "give --utility 1 to count items, or a price table with --price",
        )
    return parts._replace(codes=np.repeat(parts.codes, np.repeat(np.where(is_for_all, sizes, 1), own_sizes)))
