"""Puts a baseline into the data's terms: its items, its unit and, where the two are paired, its sequences."""

import warnings
from dataclasses import replace

import numpy as np

from ...model.database import QDatabase, assemble
from ...model.errors import InputError, counted
from ...model.items import places_among
from ...model.limits import MAX_TOTAL_UTILITY
from ...native import Array


def are_paired(db: QDatabase, other: QDatabase, paired: bool | None) -> bool:
    """Two databases with mostly the same sequences can be meant either way, and the answers differ widely."""
    if paired is not None:
        return paired
    are_named = all(each.sequence_ids is not None and not each.ids_are_rows for each in (db, other))
    if are_named and 2 * (shared := np.count_nonzero(_twins_of(db, other) >= 0)) > len(db):
        raise InputError(
            f"{shared:,} of the data's {counted(len(db), 'sequence')} have the name of one in the baseline. "
            "If they are the same customers in another period, give --paired (paired=True). "
            "To compare two separate groups, scaled to one size, give --no-paired (paired=False)"
        )
    return False


def _twins_of(db: QDatabase, other: QDatabase) -> Array:
    """For each sequence of the data, the baseline's of the same name, or -1."""
    own, theirs = (each.names_of(np.arange(len(each))).tolist() for each in (db, other))
    return places_among(theirs, own)


def in_order_of(db: QDatabase, other: QDatabase) -> QDatabase:
    """Each sequence in the place of the data's of the same name, and those that the data lacks after them."""
    twins = _twins_of(db, other)
    if len(db) and (twins < 0).all():
        warnings.warn("paired: no sequence of the baseline has the name of one in the data", stacklevel=4)
    return other.taking(np.append(twins, np.setdiff1d(np.arange(len(other)), twins)))


def in_codes_of(db: QDatabase, other: QDatabase) -> QDatabase:
    """Less the items that no pattern of `db` can hold."""
    codes = db.codes_of(other.items)
    is_held = np.append(np.bincount(db.entries["item"], minlength=len(db.items)) > 0, False)
    entries = other.entries.compress(is_held[codes][other.entries["item"]])
    entries["item"] = codes[entries["item"]]
    return replace(assemble(entries, other.sequence_start, other.decimals, db.items), times=other.times)


def scaled(db: QDatabase, factor: int) -> QDatabase:
    if factor == 1:
        return db
    if (np.abs(db.entries["utility"]).sum(dtype=float) + 1) * factor >= MAX_TOTAL_UTILITY:
        raise InputError(
            f"against counts in parts of {factor:,} of the finest decimal place, to compare two sizes exactly, "
            "and these utilities would then overflow: round them, for instance to cents"
        )
    entries = db.entries.copy()
    entries["utility"] *= factor
    return replace(db, entries=entries)
