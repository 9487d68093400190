"""Parts of a database, and how the items of two databases meet."""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from .database import QDatabase, members_of, renumber
from .errors import InputError, counted, nearest
from .extensions import NO_ITEM
from .items import each_item, normalised_names, places_among
from .row_counts import RowCounts


def selected[Data: QDatabase](db: Data, names: Iterable[Hashable]) -> Data:
    known, given = db.distinct_names, list(each_item(names))
    if any(isinstance(name, bool | np.bool_) or not isinstance(name, Hashable) for name in given):
        raise InputError("select takes the names of sequences, as in sequence_names, and not a mask")
    places = places_among(known, given)
    if (places < 0).any():
        unknown = given[places.argmin()]
        raise InputError(f"the database has no sequence {unknown!r:.60}{nearest(unknown, known[:100_000])}")
    places = np.sort(places) if isinstance(names, set | frozenset) else places
    sequences = members_of(db.copy_start, np.array(list(dict.fromkeys(places.tolist())), np.int64))
    part = replace(db, sequence_ids=db.names_of(np.arange(len(db)))).taking(sequences)
    used, part.entries["item"] = renumber(part.entries["item"])
    origin = part.origin._replace(
        rows="; ".join(filter(None, [db.origin.rows, f"{counted(len(part), 'chosen sequence')} of {len(db):,}"])),
        counted_events=int(part.entries["utility"].sum()) * bool(db.origin.counted_events),
    )
    return replace(
        part,
        items=[db.items[code] for code in used],
        item_ids=db.item_ids and [db.item_ids[code] for code in used],
        ids_are_rows=db.ids_are_rows or db.sequence_ids is None,
        row_counts=RowCounts(),
        origin=origin,
    )


def rest_of(db: QDatabase) -> QDatabase:
    """The rows that `where` left out."""
    if db.read_rest is None:
        raise InputError("against rest needs data just as it was read with where, which left some rows out")
    try:
        rest = db.read_rest()
    except InputError as error:
        raise InputError(f"against rest: {error}") from error
    return replace(rest, origin=rest.origin._replace(name=db.origin.name, folders=db.origin.folders))


def named_apart[Data: QDatabase](db: Data, other: Any) -> Data:
    """With a name that tells it from `other`, if that is a database too."""
    if not isinstance(other, QDatabase) or (origin := db.origin.named_apart_from(other.origin)) is db.origin:
        return db
    return replace(db, origin=origin)


def refuse_other_case(items: Sequence[Hashable], db: QDatabase, other: QDatabase, other_name: str) -> None:
    """One of these items of `db` would count as absent from `other`, which most likely just spells it otherwise."""
    absent = [item for item, code in zip(items, other.codes_of(items), strict=True) if code == NO_ITEM]
    if not absent:
        return
    theirs = [item for item, code in zip(other.items, db.codes_of(other.items), strict=True) if code == NO_ITEM]
    by_normal_name = dict(zip(map(str.casefold, normalised_names(theirs)), theirs, strict=True))
    for item, normal in zip(absent, map(str.casefold, normalised_names(absent)), strict=True):
        if normal in by_normal_name:
            raise InputError(
                f"the data has {item!r} where {other_name} has {by_normal_name[normal]!r}, which differs only in case: "
                "give them one spelling, in the files or with db.rename"
            )
