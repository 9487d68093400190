"""The baseline of what order adds: each sequence's itemsets, shuffled."""

from dataclasses import replace
from numbers import Integral
from typing import Any

import numpy as np

from .baselines import ORDER
from .database import QDatabase, members_of
from .errors import InputError
from .items import order_items


def shuffled[Data: QDatabase](db: Data, what: Any, seed: int) -> Data:
    if not isinstance(what, str) or what != ORDER:
        raise InputError(
            f"shuffled takes only 'order', not {what!r:.60}. Swapping events among baskets made false findings: "
            "for what is bought together, give against='baskets' or 'items' to tus.mine, which needs no shuffle"
        )
    if not isinstance(seed, Integral) or seed < 0:
        raise InputError(f"seed must be a whole number that is not negative, not {seed!r}")
    # By name, so that the draw does not depend on the order of a log's rows.
    sequences = members_of(db.copy_start, np.argsort(order_items(db.distinct_names)[1]))
    keys = np.empty(len(db.itemset_start) - 1)
    keys[members_of(db.sequence_start, sequences)] = np.random.default_rng(int(seed)).random(len(keys))
    dealt = db.with_itemsets(np.argsort(np.lexsort((keys, db.first_itemsets()))), db.sequence_start)
    origin = db.origin._replace(name=f"{db.origin.name or 'the data'}, shuffled")
    return replace(dealt, times=db.times, origin=origin)
