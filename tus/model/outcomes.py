"""What ends each sequence of a database, and the events that came before it."""

import hashlib
from collections import Counter
from collections.abc import Hashable
from typing import Any, NamedTuple

import numpy as np

from ..native import Array
from .database import QDatabase
from .errors import InputError, counted
from .extensions import runs_from
from .items import places_among

_ANSWERS = {
    **dict.fromkeys(("yes", "y", "true", "t", "1", "1.0"), True),
    **dict.fromkeys(("no", "n", "false", "f", "0", "0.0"), False),
}


class Outcomes(NamedTuple):
    before: QDatabase  # each sequence up to its outcome, which may leave it empty
    has_outcome: Array  # by sequence
    stored: Any  # in a form that JSON can hold: the item, or a dict that describes the answers


def outcomes_of_item(db: QDatabase, item: Hashable) -> Outcomes:
    """Each sequence is cut before the itemset in which the item first comes."""
    if (code := db.code_of(item)) is None:
        raise InputError(f"outcome: {db.no_such_item(item)}")
    held, starts = db.entries["itemset"][db.entries["item"] == code], db.sequence_start
    stops = np.minimum(np.append(held, starts[-1])[np.searchsorted(held, starts[:-1])], starts[1:])
    lengths = stops - starts[:-1]
    before = db.with_itemsets(runs_from(starts[:-1], lengths), np.append(0, np.cumsum(lengths)))
    return Outcomes(before, stops < starts[1:], db.items[code])


def before_outcome(db: QDatabase, settings: dict[str, Any]) -> QDatabase:
    """The events that count under a list's settings. Only an item as the outcome cuts any, and `db` may lack it."""
    outcome = settings.get("outcome", {})
    return db if isinstance(outcome, dict) else outcomes_of_item(db.with_items([outcome]), outcome).before


def outcomes_by_name(db: QDatabase, pairs: list[tuple[Hashable, Any]], label: str | None) -> Outcomes:
    """Names that the database lacks are passed over, so one table serves every part of it."""
    names, known = db.distinct_names, [name for name, _ in pairs]
    if len(set(known)) < len(known):
        twice = Counter(known).most_common(1)[0][0]
        raise InputError(f"outcome: the sequence {twice!r:.60} is named more than once")
    if ((places := places_among(known, names)) < 0).any():
        raise InputError(
            f"outcome: there is no yes or no for {counted(int((places < 0).sum()), 'sequence')}, such as "
            f"{names[places.argmin()]!r:.60}. Give one for each, or select those that have one"
        )
    has_outcome = np.array([_answer(*pairs[place]) for place in places.tolist()], bool).repeat(np.diff(db.copy_start))
    stored = {
        "name": label,
        "cases": int(has_outcome.sum()),
        "sha256": hashlib.sha256(has_outcome.tobytes()).hexdigest(),
    }
    return Outcomes(db, has_outcome, stored)


def answer_in(value: Any) -> bool | None:
    return _ANSWERS.get(str(value).strip().lower())


def _answer(name: Hashable, value: Any) -> bool:
    if (answer := answer_in(value)) is None:
        raise InputError(
            f"outcome: {value!r:.40} for the sequence {name!r:.60} is not yes or no, true or false, 1 or 0"
        )
    return answer
