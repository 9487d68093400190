"""Puts a baseline into the data's terms: its items and, where the two are paired, its sequences."""

import warnings
from dataclasses import replace
from datetime import date

import numpy as np

from ...model.database import QDatabase, assemble
from ...model.durations import wait_words
from ...model.errors import InputError, counted
from ...model.extensions import NO_ITEM
from ...model.items import places_among
from ...model.ranking import date_facts
from ...native import Array

_DAY = 86_400  # seconds
_MOST_SPAN_RATIO = 1.15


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
    """For each sequence of the data, the baseline's of the same name, or -1. Under weights, copy meets copy."""
    copies = np.diff(db.copy_start)
    names = np.repeat(places_among(other.distinct_names, db.distinct_names), copies)
    twins = other.copy_start[names] + np.arange(len(db)) - np.repeat(db.copy_start[:-1], copies)
    return np.where((names >= 0) & (twins < other.copy_start[names + 1]), twins, -1)


def shares_a_name(db: QDatabase, other: QDatabase) -> bool:
    return not len(db) or bool((_twins_of(db, other) >= 0).any())


def in_order_of(db: QDatabase, other: QDatabase) -> QDatabase:
    """Each sequence in the place of the data's of the same name, and those that the data lacks after them."""
    twins = _twins_of(db, other)
    if len(db) and (twins < 0).all():
        warnings.warn("paired: no sequence of the baseline has the name of one in the data", stacklevel=4)
    return other.taking(np.append(twins, np.setdiff1d(np.arange(len(other)), twins)))


def in_codes_of(db: QDatabase, other: QDatabase) -> QDatabase:
    """Less the items that `db` lacks."""
    codes = db.codes_of(other.items)
    if np.array_equal(codes, np.arange(len(db.items))):
        return other
    entries = other.entries.compress((codes != NO_ITEM)[other.entries["item"]])
    entries["item"] = codes[entries["item"]]
    return replace(assemble(entries, other.sequence_start, other.decimals, db.items), times=other.times)


def check_spans(db: QDatabase, other: QDatabase) -> None:
    """Paired totals are not scaled, so a longer period would seem to have grown in everything."""
    dated = [each for each in (db, other) if "first" in date_facts(each)]
    if len(dated) < 2:
        return
    spans = [(each.times.max() - each.times.min()).total_seconds() for each in dated]
    if max(spans) >= _DAY or not min(spans) or any(each.origin.period for each in dated):  # then whole days count
        dates = [[date.fromisoformat(day) for day in date_facts(each).values()] for each in dated]
        spans = [((last - first).days + 1) * _DAY for first, last in dates]
    if max(spans) > _MOST_SPAN_RATIO * min(spans):
        own, theirs = (wait_words(span, "dates") for span in spans)
        raise InputError(
            f"paired compares totals as they are, but the data spans {own} and the baseline {theirs}, so that the "
            "longer would lead in everything: give two periods whose lengths differ by at most 15%"
        )
