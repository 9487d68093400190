"""Baselines made by chance from a database.

The test needs the data and its shuffle to be exchangeable where there is nothing to find. Dealing events at random
would put an item twice into some itemsets, which the data never has. So events are swapped in random pairs, and a swap
that would double an item is refused. That chain is reversible, which is all that exchangeability asks.
"""

from dataclasses import replace
from numbers import Integral
from typing import Literal, TypeVar, get_args

import numpy as np
from numpy import int32, int64, uint64

from ..native import Array, Struct, bind, kernel, prefetch, struct
from .database import QDatabase, assemble, members_of
from .errors import InputError
from .items import order_items

Shuffle = Literal["order", "baskets", "items"]
Data = TypeVar("Data", bound=QDatabase)

_TRIES_PER_EVENT = 10
_LOOK_AHEAD = 16  # swaps are drawn this early, so that their events are in the cache when they are tried
_GOLDEN_RATIO, _MIXER = uint64(0x9E3779B97F4A7C15), uint64(0xBF58476D1CE4E5B9)
# A place in an itemset, and the event that is there now.
_PLACE = struct(
    first=int32,  # the itemset's first place
    stop=int32,  # the place after its last
    event=int32,  # an entry of the data
)


def shuffled(db: Data, what: Shuffle, seed: int) -> Data:
    if not isinstance(what, str) or what not in get_args(Shuffle):
        raise InputError(f"a baseline is 'order', 'baskets', 'items', 'rest' or another Database, not {what!r:.60}")
    if not isinstance(seed, Integral) or seed < 0:
        raise InputError(f"seed must be a whole number that is not negative, not {seed!r}")
    entries, draw = db.entries.copy(), np.random.default_rng(int(seed))
    # By name, so that the draw does not depend on the order of a log's rows.
    sequences = np.arange(len(db)) if db.sequence_ids is None else np.argsort(order_items(db.sequence_ids.tolist())[1])
    if what == "order":
        keys = np.empty(len(db.itemset_start) - 1)
        keys[members_of(db.sequence_start, sequences)] = draw.random(len(keys))
        entries["itemset"] = np.lexsort((keys, db.first_itemsets()))[entries["itemset"]]
    else:
        _swap_events(db, entries, sequences, what == "baskets", int(draw.integers(2**62)))
    dealt = assemble(entries, db.sequence_start, db.decimals, db.items)
    origin = db.origin._replace(name=f"{db.origin.name or 'the data'}, shuffled")
    return replace(db, entries=dealt.entries, itemset_start=dealt.itemset_start, origin=origin)


def _swap_events(db: QDatabase, entries: Array, sequences: Array, within_sequences: bool, seed: int) -> None:
    edges = db.itemset_start[db.sequence_start]
    events, sizes = members_of(edges, sequences), np.diff(db.itemset_start)[members_of(db.sequence_start, sequences)]
    places = np.empty(len(events), _PLACE)
    places["event"], places["stop"] = events, np.repeat(np.cumsum(sizes), sizes)
    places["first"] = places["stop"] - np.repeat(sizes, sizes)
    stops = np.cumsum(np.diff(edges)[sequences]) if within_sequences else np.array([len(events)])
    bind(_swap_in_ranges, places, entries["item"][events], stops.astype(np.int64))(seed)
    entries["itemset"][places["event"]] = db.entries["itemset"][events]


@kernel
def _draw(seed: int, number: int, first: int, count: int) -> int:
    """The `number`-th random place among so many, by a hash of the two."""
    mixed = (uint64(seed) + uint64(number)) * _GOLDEN_RATIO
    mixed = (mixed ^ mixed >> uint64(30)) * _MIXER
    mixed = (mixed ^ mixed >> uint64(27)) * _GOLDEN_RATIO
    return first + int(int64((mixed >> uint64(32)) * uint64(count) >> uint64(32)))


@kernel
def _holds(items: Array, place: Struct, item: int) -> bool:
    copies = 0
    for index in range(place.first, place.stop):
        copies += items[index] == item
    return copies > 0


@kernel
def _swap_in_ranges(places: Array, items: Array, stops: Array, seed: int) -> None:
    """Each range of places starts where the one before stops, and keeps its own events."""
    first = 0
    for index in range(len(stops)):
        count = stops[index] - first
        for swap in range(first * _TRIES_PER_EVENT, stops[index] * _TRIES_PER_EVENT):
            for number in range(2 * (swap + _LOOK_AHEAD), 2 * (swap + _LOOK_AHEAD + 1)):
                coming = _draw(seed, number, first, count)
                prefetch(places, coming)
                prefetch(items, coming)
            one, other = _draw(seed, 2 * swap, first, count), _draw(seed, 2 * swap + 1, first, count)
            item, other_item = items[one], items[other]
            if item == other_item or not (_holds(items, places[one], other_item) or _holds(items, places[other], item)):
                items[one], items[other] = other_item, item
                places[one].event, places[other].event = places[other].event, places[one].event
        first = stops[index]
