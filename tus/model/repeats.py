"""Makes one itemset of a run of equal ones."""

from dataclasses import replace

import numpy as np

from .database import QDatabase, assemble


def with_repeats_merged(db: QDatabase) -> QDatabase:
    """A run stands at its first time, and each item has the sum of its utilities."""
    sizes, items, itemsets = np.diff(db.itemset_start), db.entries["item"], db.entries["itemset"]
    is_first = (np.diff(sizes, prepend=-1) != 0) | (db.first_itemsets() == np.arange(len(sizes)))
    is_first[itemsets[items != items[np.arange(len(items), dtype=np.int32) - sizes[itemsets]]]] = True
    firsts_before, entries = np.append(0, np.cumsum(is_first)), db.entries.copy()
    entries["itemset"] = firsts_before[1:][itemsets] - 1
    merged = assemble(entries, firsts_before[db.sequence_start], db.decimals, db.items)
    return replace(
        db,
        entries=merged.entries,
        itemset_start=merged.itemset_start,
        sequence_start=merged.sequence_start,
        times=None if db.times is None else db.times[is_first],
        origin=db.origin._replace(merges_repeats=True),
        row_counts=db.row_counts._replace(merged=len(db.entries) - len(merged.entries)),
    )
