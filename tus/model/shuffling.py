"""Baselines made by chance from a database."""

from dataclasses import replace
from numbers import Integral
from typing import Literal, TypeVar, get_args

import numpy as np

from ..native import Array
from .database import QDatabase, assemble
from .errors import InputError
from .items import order_items

Shuffle = Literal["order", "items"]
Data = TypeVar("Data", bound=QDatabase)


def shuffled(db: Data, what: Shuffle, seed: int) -> Data:
    if not isinstance(what, str) or what not in get_args(Shuffle):
        raise InputError(f"a baseline is 'order', 'items' or another Database, not {what!r:.60}")
    if not isinstance(seed, Integral) or seed < 0:
        raise InputError(f"seed must be a whole number that is not negative, not {seed!r}")
    entries, draw = db.entries.copy(), np.random.default_rng(int(seed))
    itemsets = _itemsets_by_name(db)
    if what == "order":
        keys = np.empty(len(itemsets))
        keys[itemsets] = draw.random(len(itemsets))
        entries["itemset"] = np.lexsort((keys, db.first_itemsets()))[entries["itemset"]]
    else:
        events = np.argsort(np.argsort(itemsets)[entries["itemset"]], kind="stable")
        entries["itemset"][events] = entries["itemset"][events[draw.random(len(events)).argsort()]]
    dealt = assemble(entries, db.sequence_start, db.decimals, db.items)
    return replace(db, entries=dealt.entries, itemset_start=dealt.itemset_start)


def _itemsets_by_name(db: QDatabase) -> Array:
    """So that the draw does not depend on the order of a log's rows."""
    if db.sequence_ids is None:
        return np.arange(len(db.itemset_start) - 1)
    _, ranks = order_items(db.sequence_ids.tolist())
    return np.argsort(np.repeat(ranks, np.diff(db.sequence_start)), kind="stable")
