"""Makes one database of a log's shards, with one list of items and one scale of utilities."""

import warnings
from collections.abc import Hashable, Sequence
from typing import Any, cast

import numpy as np
import pandas as pd

from ...model.amounts import check_total
from ...model.database import renumber
from ...model.row_counts import RowCounts
from ...model.shards import ON_DISK, Shard, ShardedData
from ...native import Array
from ..log.assembly import ordered_items
from ..log.events import names_in
from ..options import LogFormat
from ..values.cells import stacked
from .building import Built, Spellings


def joined(built: list[Built], log: LogFormat) -> ShardedData:
    for message in dict.fromkeys(built[0].agreed.warnings):  # every shard has the same
        warnings.warn(message, stacklevel=2)
    counts = RowCounts(*map(sum, zip(*(each.outline.row_counts for each in built), strict=True)))
    filled = [each for each in built if each.totals.sequences]
    outlines = [each.outline for each in filled or built]
    decimals, origins = max(each.decimals for each in outlines), [each.origin for each in outlines]
    items, item_ids, codes = _items_of(filled, log)
    shards = []
    for each, own_codes in zip(filled, codes, strict=True):
        scale, totals = 10 ** (decimals - each.outline.decimals), each.totals
        shards.append(
            Shard(each.file, totals._replace(gains=totals.gains * scale, losses=totals.losses * scale), own_codes)
        )
    check_total(np.array([float(each.totals.gains - each.totals.losses) for each in shards]), decimals)
    origin = origins[0]._replace(
        counted_events=sum(each.counted_events for each in origins),
        first=min((each.first for each in origins if each.first), default=None),
        last=max((each.last for each in origins if each.last), default=None),
    )
    times = [each.times for each in outlines]
    return ShardedData(
        ON_DISK,
        ON_DISK,
        ON_DISK,
        decimals,
        items,
        item_ids,
        sequence_ids=ON_DISK,
        times=None if times[0] is None else times[0].append(times[1:]),
        row_counts=counts,
        ids_are_rows=outlines[0].ids_are_rows,
        origin=origin,
        shards=tuple(shards),
    )


def _items_of(built: list[Built], log: LogFormat) -> tuple[Sequence[Hashable], Any, list[Array]]:
    """The items, their numbers in SPMF files, and for each shard the code of each of its own."""
    if not built:
        return [], None, []
    if isinstance(built[0].items, Spellings):
        items, codes = _spelled_items(cast(list[Spellings], [each.items for each in built]), log)
        return items, None, codes
    own, whole = cast(list[Array], [each.items for each in built]), built[0].outline
    used, places = renumber(np.concatenate(own)) if log.sample else (np.arange(len(whole.items)), np.concatenate(own))
    item_ids = whole.item_ids and [whole.item_ids[code] for code in used.tolist()]
    return (
        [whole.items[code] for code in used.tolist()],
        item_ids,
        np.split(places, np.cumsum(list(map(len, own)))[:-1]),
    )


def _spelled_items(spellings: list[Spellings], log: LogFormat) -> tuple[list[Hashable], list[Array]]:
    """As those of a log that has only each shard's first row of each item."""
    rows = [each.columns[0].rows for each in spellings]
    order = np.argsort(np.concatenate(rows), kind="stable")
    columns = {}
    for at, name in enumerate(log.item):
        column = stacked([each.columns[at] for each in spellings], pd.RangeIndex(len(order)))
        columns[name] = column.holding(column.codes[order], column.rows)
    names, starts = names_in(columns, log.item, log), np.cumsum([0, *map(len, rows)])
    places = np.empty_like(order)
    places[order] = np.arange(len(order))
    kept = places[np.concatenate([start + each.rows for start, each in zip(starts, spellings, strict=False)])]
    names = names.holding(names.codes[kept], names.rows[kept])
    items, codes = ordered_items(names, log)
    return items, np.split(codes[names.codes], np.cumsum([len(each.rows) for each in spellings])[:-1])
