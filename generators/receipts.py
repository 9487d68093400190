"""A chain's year of receipts, of any size, written a day at a time.

A few customers buy hundreds of times as much as most, the items' popularity follows Zipf's law, prices are log-normal,
and each customer has favourite items. The rows are in the order of time, so each customer's lie all over the file.
"""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet

COLUMNS: dict[str, Any] = {"sequence": "customer", "time": "time", "item": "item", "utility": "amount"}
_ROWS_PER_CUSTOMER, _BASKET_SIZE = 40, 5  # on average
_FAVOURITES, _FAVOURITE_SHARE = 8, 0.3
_DAYS, _FIRST_SECOND, _OPEN_SECONDS = 365, 1_704_096_000, 12 * 3600  # from 8:00 on the first day of 2024
_GOLDEN = 0.6180339887498949  # its multiples spread evenly between 0 and 1


def _days(rows: int, items: int, seed: int) -> Iterator[pa.Table]:
    rng = np.random.default_rng(seed)
    cents, numbers = np.rint(rng.lognormal(5.7, 0.8, items)).clip(10), rng.permutation(items).astype(np.int32)
    for day, count in enumerate(np.diff(np.arange(_DAYS + 1) * rows // _DAYS)):
        starts = rng.random(count, np.float32) < 1 / _BASKET_SIZE
        basket_of, baskets = np.cumsum(starts), np.count_nonzero(starts) + 1
        customers = (rng.random(baskets) ** 1.5 * max(rows // _ROWS_PER_CUSTOMER, 1)).astype(np.int64)[basket_of]
        seconds = np.sort(rng.integers(_OPEN_SECONDS, size=baskets)) + _FIRST_SECOND + 86_400 * day
        draws, kinds = rng.random(count), rng.random(count, np.float32) / _FAVOURITE_SHARE
        favourites = (customers * _FAVOURITES + (kinds * _FAVOURITES).astype(np.int64)) ** 2 % 999_983 * _GOLDEN % 1
        ranks = (2 * (items / 2 + 1) ** np.where(kinds < 1, favourites, draws) - 2).astype(np.int32).clip(0, items - 1)
        yield pa.table(
            {
                "customer": customers,
                "time": seconds.astype("datetime64[s]")[basket_of],
                "item": numbers[ranks],
                "amount": cents[ranks] * (1 + (rng.random(count, np.float32) < 0.2)) / 100,
            }
        )


def write_receipts(file: Path, rows: int, items: int = 20_000, seed: int = 0) -> None:
    """As Parquet."""
    days = _days(rows, items, seed)
    with pyarrow.parquet.ParquetWriter(file, (first := next(days)).schema, use_dictionary=["item", "amount"]) as writer:
        writer.write_table(first)
        for day in days:
            writer.write_table(day)
