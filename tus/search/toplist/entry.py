"""The kernels by which a pattern enters the list. Each counts once, with its true score."""

from typing import NamedTuple

from numpy import int32, int64, uint64

from ...native import Array, Struct, kernel, struct
from ..structures.heap import push, replace_least

_GOLDEN_RATIO = uint64(0x9E3779B97F4A7C15)

PATTERN = struct(
    score=int64,  # what it is ranked by
    hash=int64,  # of its extensions
    first=int64,  # its first extension
    serial=int64,  # rises along the list, and tells the pattern again after a move to new buffers
    length=int32,
    support=int32,
)
LIST_STATE = struct(
    threshold=int64,
    rank=int64,  # see `Goal`, as for the next two
    margin=int64,
    breaks_ties=int64,
    kth_score=int64,  # the k-th pattern counts only while the threshold is this
    count=int64,  # the patterns held, with some that have fallen below the threshold
    used=int64,  # their extensions
    ranked=int64,  # the size of the heap of the highest scores
    serial=int64,  # of the next pattern
    moves=int64,  # how often the list has moved to new buffers
)


class ListBuffers(NamedTuple):
    state: Array
    patterns: Array
    extensions: Array
    table: Array  # open addressing; a pattern's index plus one
    best: Array  # a heap of the highest scores
    kth_pattern: Array  # the extensions of the k-th pattern


@kernel
def _hash(extensions: Array, first: int, length: int) -> int:
    """A sum of independent terms, so that long patterns hash many extensions at a time."""
    total = uint64(0)
    for index in range(length):
        mixed = (uint64(index) << uint64(32) | uint64(extensions[first + index])) * _GOLDEN_RATIO
        total += (mixed ^ mixed >> uint64(29)) * (mixed | uint64(1))
    return int(int64((total ^ total >> uint64(32)) >> uint64(1)))


@kernel
def _find(top: ListBuffers, digest: int, extensions: Array, first: int, length: int) -> int:
    """The pattern's place in the hash table, or the empty place where it belongs."""
    place = digest & (len(top.table) - 1)
    while top.table[place] != 0:
        listed = top.patterns[top.table[place] - 1]
        if listed.hash == digest and listed.length == length:
            same = 0
            for index in range(length):
                same += top.extensions[listed.first + index] == extensions[first + index]
            if same == length:
                break
        place = (place + 1) & (len(top.table) - 1)
    return place


@kernel
def is_listed(top: ListBuffers, extensions: Array, length: int) -> bool:
    return top.table[_find(top, _hash(extensions, 0, length), extensions, 0, length)] != 0


@kernel
def has_kth_pattern(top: ListBuffers) -> bool:
    return top.state[0].kth_score == top.state[0].threshold


@kernel
def comes_after_kth_pattern(top: ListBuffers, extensions: Array, first: int, known: int, length: int) -> bool:
    """Whether, among equal scores, every pattern of this length that starts with the `known` extensions does."""
    if length != len(top.kth_pattern):
        return length > len(top.kth_pattern)
    for index in range(known):
        if extensions[first + index] != top.kth_pattern[index]:
            return extensions[first + index] > top.kth_pattern[index]
    return False


@kernel
def can_enter(top: ListBuffers, extensions: Array, first: int, length: int, score: int) -> bool:
    if score != top.state[0].threshold or not has_kth_pattern(top):
        return score >= top.state[0].threshold
    return not comes_after_kth_pattern(top, extensions, first, length, length)


@kernel
def _raise_threshold(top: ListBuffers, score: int) -> None:
    state = top.state[0]
    if state.rank == 0:
        return
    if state.ranked < state.rank:
        state.ranked = push(top.best, state.ranked, score, 0)
    else:
        replace_least(top.best, state.ranked, score, 0)
    if state.ranked == state.rank:
        state.threshold = max(state.threshold, top.best[0].key + state.margin)


@kernel
def _store(top: ListBuffers, place: int, extensions: Array, first: int) -> None:
    """Take in the pattern whose record lies just past the last one."""
    state = top.state[0]
    listed = top.patterns[state.count]
    for offset in range(listed.length):
        top.extensions[state.used + offset] = extensions[first + offset]
    listed.first = state.used
    state.serial = max(state.serial, listed.serial + 1)
    state.used += listed.length
    state.count += 1
    top.table[place] = state.count


@kernel
def insert(top: ListBuffers, pattern: Struct, extensions: Array) -> bool:
    """List a pattern that reaches the threshold. False if there is no room."""
    state = top.state[0]
    if state.count == len(top.patterns) or state.used + pattern.length > len(top.extensions):
        return False
    digest = _hash(extensions, pattern.first, pattern.length)
    place = _find(top, digest, extensions, pattern.first, pattern.length)
    if top.table[place] == 0:
        top.patterns[state.count] = pattern
        top.patterns[state.count].hash, top.patterns[state.count].serial = digest, state.serial
        _store(top, place, extensions, pattern.first)
        _raise_threshold(top, pattern.score)
    return True


@kernel
def merge_lists(top: ListBuffers, patterns: Array, extensions: Array, moving: int) -> None:
    """Add those patterns that can enter; the caller has made room.

    `moving` patterns come from this list's old buffers, and have had their effect on the threshold.
    """
    state = top.state[0]
    for index in range(len(patterns)):
        other = patterns[index]
        if not can_enter(top, extensions, other.first, other.length, other.score):
            continue
        if moving:
            top.patterns[state.count] = other
            _store(top, _find(top, other.hash, extensions, other.first, other.length), extensions, other.first)
        else:
            insert(top, other, extensions)
