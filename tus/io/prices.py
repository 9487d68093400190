"""Looks items up in a price table."""

from dataclasses import replace
from os import PathLike
from pathlib import Path

import pandas as pd

from ..amounts import Amounts
from ..errors import InputError
from .cells import Column, is_blank
from .log_format import LogFormat, find_column, list_columns
from .numbers import read_amounts
from .source import BINARY_TABLES, blaming, kind_of, read_utf8
from .tables import read_table


def look_up_prices(items: Column, log: LogFormat) -> Amounts:
    """The price of each row's item. Items are matched as they print."""
    table, table_format = log.price, LogFormat(decimal=log.decimal)
    with blaming(str(table) if isinstance(table, str | PathLike) else "the price table"):
        if isinstance(table, str | PathLike):
            path = Path(table)
            text = None if kind_of(path) in BINARY_TABLES else read_utf8(path)
            table, table_format = read_table(path, text, table_format)
        elif not isinstance(table, pd.DataFrame):
            table = pd.DataFrame(list(table.items()), columns=["item", "price"])
        names, prices = _read_prices(table, replace(table_format, item=log.item))
    places = names.get_indexer(items.text)
    if (places < 0).any():
        raise items.fault(places < 0, "has no price in the price table")
    return prices.take(places[items.codes])


def _read_prices(table: pd.DataFrame, log: LogFormat) -> tuple[pd.Index, Amounts]:
    header = list(table.columns)
    item, price = find_column(header, log.item), find_column(header, "price")
    if len(header) == 2:
        item = int(item == 1 or price == 0)
        price = 1 - item
    if item is None or price is None:
        raise InputError(f"it needs two columns, or ones named {log.item!r} and 'price'. {list_columns(header)}")
    table = table[~(is_blank(table.iloc[:, item]) | is_blank(table.iloc[:, price]))]
    items, prices = (Column.of(table.iloc[:, item].astype("str")), read_amounts(Column.of(table.iloc[:, price]), log))
    by_item = pd.Series(prices.units).groupby(items.codes)
    if (by_item.nunique() > 1).any():
        raise items.fault(by_item.nunique() > 1, "has more than one price")
    return pd.Index(items.text), Amounts(by_item.first().to_numpy(), prices.decimals)
