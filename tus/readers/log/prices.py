"""Looks items up in a price table."""

from collections.abc import Hashable
from os import PathLike
from typing import Any

import pandas as pd

from ...model.amounts import Amounts
from ...model.errors import InputError
from ...model.limits import path_of
from ..header import find_column, list_columns, plain
from ..options import LogFormat
from ..recognition import reader_for
from ..source import Source, blaming
from ..table import Batches, Table, whole
from ..values.cells import LogColumn
from ..values.numbers import read_amounts
from ..values.text import normalised_values


def look_up_prices(items: LogColumn, log: LogFormat) -> Amounts:
    """The price of each row's item."""
    table, table_format = log.price, log.for_price_table()
    is_file = isinstance(table, str | PathLike)
    with blaming(str(table) if is_file else "the price table"):
        if is_file:
            table = whole(
                reader_for(source := Source.of(path_of(table), log), table_format).table(source, table_format)
            )
        elif not hasattr(table, "items"):
            table = Batches.of_stream(table, table_format).whole()
        else:
            table = Table.of(_as_frame(table, log.item[0]), table_format)
        listed, prices = _item_and_price(table, log.item[0])
        filled = ~(listed.is_blank | prices.is_blank)
        names = listed.take(filled)
        names = names._replace(values=pd.Index(normalised_values(names.values))).as_names(are_text=True)
        units, decimals = read_amounts(prices.take(filled), table.log)
        by_item = pd.Series(units).groupby(names.codes)
        if (by_item.nunique() > 1).any():
            raise names.fault(by_item.nunique() > 1, "has more than one price")
    places = names.values.get_indexer(items.normalised)
    if (places < 0).any():
        hint = " (a file needs a header row)" if is_file else ""
        raise items.fault(places < 0, f"has no price in the price table{hint}")
    return Amounts(by_item.first().to_numpy(), decimals).take(places[items.codes])


def _as_frame(table: Any, item: Hashable) -> pd.DataFrame:
    if isinstance(table, pd.DataFrame):
        return table.reset_index() if table.index.name == item or len(table.columns) == 1 else table
    prices = table if isinstance(table, pd.Series) else pd.Series(dict(table), dtype=object)
    return pd.DataFrame({"item": prices.index, "price": prices.array})


def _item_and_price(table: Table, item_name: Hashable) -> tuple[LogColumn, LogColumn]:
    header = table.header
    item, price = find_column(header, item_name), find_column(header, "price")
    if len(header) == 2:
        item = int("price" in plain(header[0])) if item is None else item
        price = 1 - item
    if item is None or price is None:
        raise InputError(f"it needs two columns, or ones named {item_name!r} and 'price'. {list_columns(header)}")
    return table.columns[item]._replace(name=header[item]), table.columns[price]._replace(name=header[price])
