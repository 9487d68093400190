"""Baselines made by chance from a database."""

from dataclasses import replace
from numbers import Integral
from typing import Literal, TypeVar

import numpy as np

from .database import QDatabase, assemble
from .errors import InputError

Shuffle = Literal["order", "items"]
Data = TypeVar("Data", bound=QDatabase)


def shuffled(db: Data, what: Shuffle, seed: int) -> Data:
    if not isinstance(what, str) or what not in ("order", "items"):
        raise InputError(f"a baseline is 'order', 'items' or another Database, not {what!r:.60}")
    if not isinstance(seed, Integral) or seed < 0:
        raise InputError(f"seed must be a whole number that is not negative, not {seed!r}")
    entries, draw = db.entries.copy(), np.random.default_rng(int(seed))
    if what == "order":
        new_places = np.lexsort((draw.random(len(db.itemset_start) - 1), db.first_itemsets()))
        entries["itemset"] = new_places[entries["itemset"]]
    else:
        entries["itemset"] = entries["itemset"][draw.random(len(entries)).argsort()]
    dealt = assemble(entries, db.sequence_start, db.decimals, db.items)
    return replace(db, entries=dealt.entries, itemset_start=dealt.itemset_start)
