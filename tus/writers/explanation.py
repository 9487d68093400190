"""What `tus explain` writes: the events of each sequence's best match, and that sequence's share."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple

from ..model.amounts import to_number, to_text
from ..model.database import QDatabase
from ..model.shards import each_shard
from ..native import Array


class Event(NamedTuple):
    time: Hashable
    item: Hashable
    utility: str


class Match(NamedTuple):
    sequence: Hashable
    share: str
    events: list[Event]


class Explanation(NamedTuple):
    utility: str
    occasions: int
    total: str
    matches: list[Match]
    # Values of the data in each column, which show its type if nothing matches. Only a format with types asks.
    examples: Callable[[], dict[str, Sequence[Hashable]]]


def explanation_of(columns: Mapping[str, Any], shares: Array, occasions: int, total: int, db: QDatabase) -> Explanation:
    """`columns` has the sequence, time, item and utility of each event, match by match. Utilities are in units.

    `shares` are what the best matches earn, and `total` what all the occasions do.
    """
    decimals = db.decimals
    utilities = [to_text(units, decimals) for units in columns["utility"].tolist()]
    events = list(map(Event, _plain(columns["time"]), columns["item"], utilities, strict=True))
    length = len(events) // len(shares) if len(shares) else 1
    sequences = _plain(columns["sequence"][::length])
    matches = [
        Match(sequence, to_text(share, decimals), events[index * length : (index + 1) * length])
        for index, (sequence, share) in enumerate(zip(sequences, shares.tolist(), strict=True))
    ]
    examples = partial(_examples_in, db)
    return Explanation(to_text(shares.sum(), decimals), occasions, to_text(total, decimals), matches, examples)


def _examples_in(db: QDatabase) -> dict[str, Sequence[Hashable]]:
    some = next(each_shard(db))
    return {
        "sequence": _plain(some.names_of(some.copy_start[:-1])),
        "time": [1] if db.times is None else _plain(db.times[:1]),
        "item": db.items,
        "utility": [to_number(0, db.decimals)],
    }


def _plain(column: Any) -> list[Hashable]:
    """Dates as text, with a time of day only if some have one."""
    return (column.astype(str) if column.dtype.kind == "M" else column).tolist()
