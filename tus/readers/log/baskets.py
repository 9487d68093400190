"""Gives each item of a basket its own row. A basket is a list, or text with a separator. So is a path, of baskets."""

from collections.abc import Hashable
from itertools import chain
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute

from ...model.amounts import narrowed
from ...model.errors import InputError
from ...model.extensions import runs_from
from ...model.items import SPACES
from ...native import Array
from ..options import LogFormat
from ..values.cells import MISSING, LogColumn, row_fault
from ..values.lists import LISTS, holds_lists, with_lists_read
from ..values.text import TEXT, from_arrow
from .selection import Columns


class Places(NamedTuple):
    """Where each event stood in the log."""

    rows: Array  # counted from 0
    steps: Array  # the same, but that each step of a path counts as a row

    def take(self, kept: Array) -> Places:
        return Places(self.rows[kept], self.steps[kept])


def unpack_baskets(columns: Columns, log: LogFormat) -> tuple[Columns, Places]:
    split = {name: parts for name in log.item if (parts := _split(columns[name], log.item_separator))}
    baskets = columns[log.item[0]]
    if not split and log.path is not None and len(baskets.values):
        raise InputError("path needs item_separator, which says what stands between the steps")
    if not split:
        return columns, Places(*[np.arange(len(baskets.codes), dtype=np.int32)] * 2)
    if any(columns[name].name == baskets.name for name in (*log.sequence, *log.time)):
        raise InputError(
            f"column {baskets.name!r} cannot both hold baskets and say whose or when they are. "
            "If each cell is a sequence, give --path"
        )
    if len(log.item) > 1:
        raise InputError("a basket of items must be the only item column")
    amounts = {name: _amounts_in(columns[name], log) for name in log.amounts}
    if log.path is None:
        columns, rows = _unpacked(columns, split[log.item[0]], amounts, log)
        return columns, Places(rows, rows)
    if _holds_sets(baskets):
        raise InputError("a set has no order, and so is no path: use lists")
    amounts = {name: each._replace(is_for_all=_is_one_number(each)) for name, each in amounts.items()}
    columns, rows = _unpacked(columns, split[log.item[0]], amounts, log)
    steps = np.arange(len(rows), dtype=np.int32)
    if baskets.agreed.anywhere("nested", holds_lists(columns[log.path].values)) and (
        items := _split(columns[log.path], None)
    ):
        amounts = {
            name: _amounts_in(columns[name], log)._replace(is_for_all=each.is_for_all[rows])
            for name, each in amounts.items()
        }
        columns, steps = _unpacked(columns, items, amounts, log, rows)
    return columns, Places(rows[steps], steps)


class _Amounts(NamedTuple):
    sizes: Array  # by row: how many it lists
    parts: LogColumn
    is_for_all: Array  # by row: whether its one part stands for each item, as a blank or the number of a path does


def _amounts_in(column: LogColumn, log: LogFormat) -> _Amounts:
    is_a_mark = log.item_separator in (",", ".") and log.decimal in (None, log.item_separator)
    sizes, parts = _split(column, None if is_a_mark else log.item_separator) or (
        np.ones(len(column.codes), int),
        column,
    )
    return _Amounts(sizes, parts, (sizes == 1) & parts.is_blank[np.cumsum(sizes) - 1])


def _is_one_number(amounts: _Amounts) -> Array:
    return (amounts.sizes == 1) & (not holds_lists(amounts.parts.values))


def _unpacked(
    columns: Columns,
    split: tuple[Array, LogColumn],
    amounts: dict[Hashable, _Amounts],
    log: LogFormat,
    paths: Array | None = None,
) -> tuple[Columns, Array]:
    """A row for each part, and the place of the row that it came from. Where rows are steps, `paths` says whose."""
    (sizes, items), baskets = split, columns[log.item[0]]
    origins = np.repeat(np.arange(len(sizes), dtype=np.int32), sizes)
    unpacked = {name: column._replace(codes=column.codes[origins]) for name, column in columns.items()}
    for name in amounts if len(origins) > len(sizes) or holds_lists(baskets.values) else ():
        if _holds_sets(columns[name]) or (_holds_sets(baskets) and not amounts[name].is_for_all.all()):
            raise InputError("a set has no order, so its items cannot be paired with amounts: use lists")
        unpacked[name] = _one_for_each_item(amounts[name], sizes, columns[name])
    unpacked[log.item[0]] = items
    # A separator at the end, two in a row, or an empty step mark no item.
    blank, cells = items.is_blank, origins if paths is None else paths[origins]
    kept = ~blank | (np.bincount(cells, ~blank) == 0)[cells]
    rows = baskets.rows[origins[kept]]
    return {name: each.holding(each.codes[kept], rows) for name, each in unpacked.items()}, origins[kept]


def _holds_sets(column: LogColumn) -> bool:
    return column.values.dtype == object and any(isinstance(cell, set | frozenset) for cell in column.values)


def _split(column: LogColumn, separator: str | None) -> tuple[Array, LogColumn] | None:
    """How many parts each row has, and all the parts. An empty basket has one, which is blank."""
    cells = with_lists_read(column, separator)
    if not (are_lists := column.agreed.anywhere("holds lists", holds_lists(cells))) and separator is None:
        return None
    split = _split_lists(cells) if are_lists else _split_text(cells, separator or "")
    sizes, parts = np.append(split[0], 1).astype(np.int64), LogColumn.of(split[1].rename(column.name))
    places = runs_from((np.cumsum(sizes) - sizes)[column.codes], sizes[column.codes])
    codes = narrowed(np.append(parts.codes, MISSING))[places]
    return sizes[column.codes], parts._replace(codes=codes, agreed=column.agreed.about("parts"))


def _split_text(cells: pd.Series, separator: str) -> tuple[Array, pd.Series]:
    text = cells.astype(TEXT).fillna("").str.strip()
    text = pa.array(text.str.replace(SPACES, " ", regex=True) if " " in separator else text)
    sizes, parts = _flattened(pyarrow.compute.split_pattern(text, separator))
    return sizes, parts.str.strip()


def _split_lists(cells: pd.Series) -> tuple[Array, pd.Series]:
    if isinstance(cells.dtype, pd.ArrowDtype):
        return _flattened(pa.array(cells))
    baskets = [cell if isinstance(cell, LISTS) else [cell] for cell in cells.tolist()]
    baskets = [(basket.tolist() if isinstance(basket, np.ndarray) else basket) or [None] for basket in baskets]
    return np.array(list(map(len, baskets))), pd.Series(list(chain.from_iterable(baskets)), dtype=object)


def _flattened(baskets: pa.Array | pa.ChunkedArray) -> tuple[Array, pd.Series]:
    sizes = np.asarray(pyarrow.compute.list_value_length(baskets).fill_null(0))
    is_blank_part = np.repeat(sizes == 0, sizes.clip(1))
    places = pa.array(np.cumsum(~is_blank_part) - 1, mask=is_blank_part)
    return sizes.clip(1), from_arrow(pyarrow.compute.list_flatten(baskets).take(places))


def _one_for_each_item(amounts: _Amounts, sizes: Array, column: LogColumn) -> LogColumn:
    """A basket's total says nothing of what each item earned."""
    if (uneven := (amounts.sizes != sizes) & ~amounts.is_for_all).any():
        raise row_fault(
            column.rows,
            uneven,
            f"column {column.name!r} does not hold one number for each item of the basket: "
            "give --utility 1 to count items, or a price table with --price",
        )
    repeats = np.repeat(np.where(amounts.is_for_all, sizes, 1), amounts.sizes)
    return amounts.parts._replace(codes=np.repeat(amounts.parts.codes, repeats))
