"""Gives each item of a basket its own row. A basket is a list, or text with a separator."""

from itertools import chain

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute

from ...model.errors import InputError
from ...native import Array
from ..options import LogFormat
from ..values.cells import is_blank, row_fault
from ..values.text import TEXT, from_arrow, is_list
from .selection import Cells

_LISTS = (list, set, frozenset, tuple, np.ndarray)


def unpack_baskets(cells: Cells, log: LogFormat) -> tuple[Cells, Array]:
    """Also gives the place of the row that each new one came from."""
    split = {name: parts for name in log.item if (parts := _split(cells[name], log.item_separator))}
    places = np.arange(len(cells[log.item[0]]))
    if not split:
        return cells, places
    if len(log.item) > 1:
        raise InputError("a basket of items must be the only item column")
    sizes, items = split[log.item[0]]
    origins = np.repeat(places, sizes)
    unpacked = {name: column.take(origins) for name, column in cells.items() if name not in split}
    for name in log.amounts if len(origins) > len(places) or _holds_lists(cells[log.item[0]]) else ():
        if any(
            isinstance(cell, set | frozenset)
            for each in (name, *log.item)
            if cells[each].dtype == object
            for cell in cells[each]
        ):
            raise InputError("a set has no order, so its items cannot be paired with amounts: use lists")
        unpacked[name] = _one_for_each_item(cells[name], sizes, log)
    unpacked[log.item[0]] = items
    # A separator at the end, or two in a row, mark no item.
    blank = is_blank(items)
    kept = ~blank | (np.bincount(origins, ~blank) == 0)[origins]
    rows = cells[log.item[0]].index[origins]
    return {name: each.set_axis(rows).rename(cells[name].name)[kept] for name, each in unpacked.items()}, origins[kept]


def _holds_lists(cells: pd.Series) -> bool:
    if isinstance(cells.dtype, pd.ArrowDtype):
        return is_list(cells.dtype.pyarrow_dtype)
    kinds = set(map(type, cells.to_numpy())) if cells.dtype == object else set()
    if tuple in kinds and len({len(cell) for cell in cells if type(cell) is tuple}) > 1:
        return True  # tuples of one length are names
    return any(issubclass(kind, _LISTS) and not issubclass(kind, tuple) for kind in kinds)


def _split(cells: pd.Series, separator: str | None) -> tuple[Array, pd.Series] | None:
    """How many parts each cell has, and all the parts. An empty basket has one, which is blank."""
    if not _holds_lists(cells):
        if separator is None:
            return None
        text = pa.array(cells.astype(TEXT).fillna("").str.strip())
        sizes, parts = _flattened(pyarrow.compute.split_pattern(text, separator))
        return sizes, parts.str.strip()
    if cells.dtype != object:
        return _flattened(pa.array(cells))
    baskets = [cell if isinstance(cell, _LISTS) else [cell] for cell in cells.tolist()]
    baskets = [(basket.tolist() if isinstance(basket, np.ndarray) else basket) or [None] for basket in baskets]
    return np.array(list(map(len, baskets))), pd.Series(list(chain.from_iterable(baskets)), dtype=object)


def _flattened(baskets: pa.Array | pa.ChunkedArray) -> tuple[Array, pd.Series]:
    sizes = np.asarray(pyarrow.compute.list_value_length(baskets).fill_null(0))
    is_blank_part = np.repeat(sizes == 0, sizes.clip(1))
    places = pa.array(np.cumsum(~is_blank_part) - 1, mask=is_blank_part)
    return sizes.clip(1), from_arrow(pyarrow.compute.list_flatten(baskets).take(places))


def _one_for_each_item(amounts: pd.Series, sizes: Array, log: LogFormat) -> pd.Series:
    """A basket's total says nothing of what each item earned."""
    is_a_mark = log.item_separator in (",", ".") and log.decimal in (None, log.item_separator)
    own_sizes, parts = _split(amounts, None if is_a_mark else log.item_separator) or (np.ones(len(sizes), int), amounts)
    is_one_blank = (own_sizes == 1) & is_blank(parts)[np.cumsum(own_sizes) - 1]
    if (uneven := (own_sizes != sizes) & ~is_one_blank).any():
        raise row_fault(
            amounts.index,
            uneven,
            f"column {amounts.name!r} does not hold one number for each item of the basket: "
            "give --utility 1 to count items, or a price table with --price",
        )
    return parts.take(np.repeat(np.arange(len(parts)), np.repeat(np.where(is_one_blank, sizes, 1), own_sizes)))
