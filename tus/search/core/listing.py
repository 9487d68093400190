"""The paper's TUSList: the best patterns so far. Each counts once, with its true utility."""

from typing import NamedTuple

from numpy import int32, int64, uint64

from ...native import Array, kernel, record
from .heap import push, replace_least

_GOLDEN_RATIO = uint64(0x9E3779B97F4A7C15)

# Serial numbers rise along the list, and tell a pattern again after a move to new buffers.
# `utility` is what a pattern is ranked by: its true one, less `discount`.
LISTED = record(utility=int64, discount=int64, hash=int64, first=int64, serial=int64, length=int32, support=int32)
# `rank` is how many utilities decide the cut (0 fixes it); `margin` is 1 where a tie with the last loses.
# With `breaks_ties`, only the first `rank` patterns are wanted. The bar holds while the cut is at `bar_utility`.
LIST_STATE = record(
    cut=int64,
    rank=int64,
    margin=int64,
    breaks_ties=int64,
    bar_utility=int64,
    count=int64,
    used=int64,
    ranked=int64,
    serial=int64,
    moves=int64,
)


class Listing(NamedTuple):
    state: Array
    patterns: Array
    steps: Array
    table: Array  # open addressing; a pattern's index plus one
    best: Array  # a heap of the highest utilities
    bar: Array  # its steps


@kernel
def _hash(steps: Array, first: int, length: int) -> int:
    """A sum of independent terms, so that long patterns hash many steps at a time."""
    total = uint64(0)
    for index in range(length):
        mixed = (uint64(index) << uint64(32) | uint64(steps[first + index])) * _GOLDEN_RATIO
        total += (mixed ^ mixed >> uint64(29)) * (mixed | uint64(1))
    return int(int64((total ^ total >> uint64(32)) >> uint64(1)))


@kernel
def _find(listing: Listing, digest: int, steps: Array, first: int, length: int) -> int:
    """The pattern's place in the hash table, or the empty place where it belongs."""
    place = digest & (len(listing.table) - 1)
    while listing.table[place] != 0:
        listed = listing.patterns[listing.table[place] - 1]
        if listed.hash == digest and listed.length == length:
            same = 0
            for index in range(length):
                same += listing.steps[listed.first + index] == steps[first + index]
            if same == length:
                break
        place = (place + 1) & (len(listing.table) - 1)
    return place


@kernel
def is_listed(listing: Listing, steps: Array, length: int) -> bool:
    return listing.table[_find(listing, _hash(steps, 0, length), steps, 0, length)] != 0


@kernel
def has_bar(listing: Listing) -> bool:
    return listing.state[0].bar_utility == listing.state[0].cut


@kernel
def comes_after_bar(listing: Listing, steps: Array, first: int, known: int, length: int) -> bool:
    """Whether, among equal utilities, every pattern of this length that starts with the `known` steps does."""
    if length != len(listing.bar):
        return length > len(listing.bar)
    for index in range(known):
        if steps[first + index] != listing.bar[index]:
            return steps[first + index] > listing.bar[index]
    return False


@kernel
def can_enter(listing: Listing, steps: Array, first: int, length: int, utility: int) -> bool:
    if utility != listing.state[0].cut or not has_bar(listing):
        return utility >= listing.state[0].cut
    return not comes_after_bar(listing, steps, first, length, length)


@kernel
def _raise_cut(listing: Listing, utility: int) -> None:
    state = listing.state[0]
    if state.rank == 0:
        return
    if state.ranked < state.rank:
        state.ranked = push(listing.best, state.ranked, utility, 0)
    else:
        replace_least(listing.best, state.ranked, utility, 0)
    if state.ranked == state.rank:
        state.cut = max(state.cut, listing.best[0].key + state.margin)


@kernel
def _store(listing: Listing, place: int, steps: Array, first: int) -> None:
    """Take in the pattern whose record lies just past the last one."""
    state = listing.state[0]
    listed = listing.patterns[state.count]
    for offset in range(listed.length):
        listing.steps[state.used + offset] = steps[first + offset]
    listed.first = state.used
    state.serial = max(state.serial, listed.serial + 1)
    state.used += listed.length
    state.count += 1
    listing.table[place] = state.count


@kernel
def insert(listing: Listing, steps: Array, first: int, length: int, utility: int, support: int, discount: int) -> bool:
    """List a pattern that reaches the cut. False if there is no room."""
    state = listing.state[0]
    if state.count == len(listing.patterns) or state.used + length > len(listing.steps):
        return False
    digest = _hash(steps, first, length)
    place = _find(listing, digest, steps, first, length)
    if listing.table[place] == 0:
        listed = listing.patterns[state.count]
        listed.utility, listed.support, listed.length = utility, support, length
        listed.hash, listed.serial, listed.discount = digest, state.serial, discount
        _store(listing, place, steps, first)
        _raise_cut(listing, utility)
    return True


@kernel
def merge_lists(listing: Listing, patterns: Array, steps: Array, moving: int) -> None:
    """Add those patterns that can enter; the caller has made room.

    `moving` patterns come from this list's old buffers, and have had their effect on the cut.
    """
    state = listing.state[0]
    for index in range(len(patterns)):
        other = patterns[index]
        if not can_enter(listing, steps, other.first, other.length, other.utility):
            continue
        if moving:
            listing.patterns[state.count] = other
            _store(listing, _find(listing, other.hash, steps, other.first, other.length), steps, other.first)
        else:
            insert(listing, steps, other.first, other.length, other.utility, other.support, other.discount)
