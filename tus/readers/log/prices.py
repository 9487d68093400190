"""Looks items up in a price table."""

from collections.abc import Hashable
from os import PathLike
from pathlib import Path
from typing import Any

import pandas as pd

from ...model.amounts import Amounts
from ...model.errors import InputError
from ..formats import READERS, Table, reader_by_ending
from ..header import find_column, list_columns, plain
from ..options import LogFormat
from ..source import Source, blaming
from ..values.cells import LogColumn, is_blank
from ..values.numbers import read_amounts
from ..values.text import looks_of


def look_up_prices(items: LogColumn, log: LogFormat) -> Amounts:
    """The price of each row's item."""
    table, table_format = log.price, log.for_price_table()
    is_file = isinstance(table, str | PathLike)
    with blaming(str(table) if is_file else "the price table"):
        if is_file:
            table, table_format, _ = _read_table(Source.of(Path(table), log), table_format)
        listed, prices = _item_and_price(_as_frame(table, log.item[0]), log.item[0])
        filled = ~(is_blank(listed) | is_blank(prices))
        names = LogColumn.of(looks_of(listed[filled]).set_axis(listed.index[filled]).rename(listed.name))
        units, decimals = read_amounts(LogColumn.of(prices[filled]), table_format)
        by_item = pd.Series(units).groupby(names.codes)
        if (by_item.nunique() > 1).any():
            raise names.fault(by_item.nunique() > 1, "has more than one price")
    places = names.values.get_indexer(looks_of(items.values))
    if (places < 0).any():
        hint = " (a file needs a header row)" if is_file else ""
        raise items.fault(places < 0, f"has no price in the price table{hint}")
    return Amounts(by_item.first().to_numpy(), decimals).take(places[items.codes])


def _read_table(source: Source, log: LogFormat) -> Table:
    content = (reader_by_ending(source) or READERS["csv"]).read(source, log)
    if not isinstance(content, Table):
        raise InputError("it holds sequences, and not a table")
    return content


def _as_frame(table: Any, item: Hashable) -> pd.DataFrame:
    if isinstance(table, pd.DataFrame):
        return table.reset_index() if table.index.name == item or len(table.columns) == 1 else table
    prices = table if isinstance(table, pd.Series) else pd.Series(dict(table), dtype=object)
    return pd.DataFrame({"item": prices.index, "price": prices.array})


def _item_and_price(table: pd.DataFrame, item_name: Hashable) -> tuple[pd.Series, pd.Series]:
    header = list(table.columns)
    item, price = find_column(header, item_name), find_column(header, "price")
    if len(header) == 2:
        item = int("price" in plain(header[0])) if item is None else item
        price = 1 - item
    if item is None or price is None:
        raise InputError(f"it needs two columns, or ones named {item_name!r} and 'price'. {list_columns(header)}")
    return table.iloc[:, item], table.iloc[:, price]
