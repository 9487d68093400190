"""A prefix's projection as stretches: runs of entries that all extend the same best match.

There are two lists, one of the entries that can join its last element and one of those that can follow it. Those of
each shorter prefix stay on a stack, since patterns that are grown one after another mostly share their parent.
"""

from typing import NamedTuple

from numpy import int32, int64

from .....model.extensions import item_of, make_extension, opens_itemset
from .....model.limits import UNLIMITED
from .....native import Array, Struct, kernel, prefetch, struct
from ....state import Search, has_room
from ....structures.buffers import fixed, growing, per_position
from ....tuning import PREFETCHED_STRETCHES
from .direction import Direction

STRETCH = struct(
    utility=int64,  # of the best match that its entries extend
    half=int64,  # at least what the first half of the pattern earns in any match that they extend
    begin=int32,
    end=int32,
    sequence=int32,
    itemset=int32,  # where that match ends
)
# One prefix on the stack. Its stretches start where those of its parent stop.
PREFIX = struct(
    extension=int64,  # its last
    joining=int64,  # the first stretch of entries that can join its last element
    following=int64,  # the first of those that can follow it
    stop=int64,
)
# Sums over the sequences, for one child. `high_*` are the most that the sequence last seen has added, plus its offset.
TALLY = struct(
    high_half=int64,
    high_bound=int64,
    half=int64,  # a bound on what the first half earns, as far as the child has it
    bound=int64,  # its utility, plus the most that some more items can earn
    support=int64,
)


class Stack(NamedTuple):
    depth: Array = fixed(int64)  # how many prefixes it holds, from the empty one on
    half: Array = fixed(int64)  # the length of a first half, for which they were made
    prefixes: Array = per_position(PREFIX)
    stretches: Array = growing(STRETCH)
    queue: Array = growing(int32)


@kernel
def _set(stretch: Struct, utility: int, half: int, begin: int, end: int, sequence: int) -> None:
    stretch.utility, stretch.half = utility, half
    stretch.begin, stretch.end, stretch.sequence = begin, end, sequence


@kernel
def project(stack: Stack, direction: Direction, search: Search, extensions: Array, length: int, half: int) -> bool:
    """Make this pattern the stack's prefix of that length. False if out of room."""
    if stack.depth[0] == 0 or stack.half[0] != half:
        sequences, root = len(direction.sequence_start) - 1, stack.prefixes[0]
        if not has_room(search, stack.stretches, sequences):
            return False
        for index in range(sequences):
            begin, end = direction.sequence_start[index], direction.sequence_start[index + 1]
            _set(stack.stretches[index], 0, 0, begin, end, index)
        root.stop, stack.depth[0], stack.half[0] = sequences, 1, half
    for depth in range(1, length + 1):
        if depth >= stack.depth[0] or stack.prefixes[depth].extension != extensions[depth - 1]:
            stack.depth[0], stack.prefixes[depth].extension = depth, extensions[depth - 1]
            if not _extend(stack, direction, search, depth):
                return False
            stack.depth[0] += 1
    return True


@kernel
def _extend(stack: Stack, direction: Direction, search: Search, depth: int) -> bool:
    """Merge the parent's stretches with the occurrences of the new item."""
    parent, prefix, is_in_half = stack.prefixes[depth - 1], stack.prefixes[depth], depth <= stack.half[0]
    stretches, occurrences, item = stack.stretches, direction.occurrences, item_of(prefix.extension)
    at, stop = int(direction.occurrence_start[item]), direction.occurrence_start[item + 1]
    if not (has_room(search, stretches, parent.stop + 3 * (stop - at)) and has_room(search, stack.queue, stop - at)):
        return False
    first, last = (
        (parent.following, parent.stop) if opens_itemset(prefix.extension) else (parent.joining, parent.following)
    )
    search.state[0].records += (stop - at + last - first) >> 1
    top = prefix.joining = parent.stop
    while first < last and at < stop:
        stretch, occurrence = stretches[first], occurrences[at]
        is_past = occurrence.entry >= stretch.end
        utility = stretch.utility + occurrence.utility
        half = utility if is_in_half else stretch.half
        _set(stretches[top], utility, half, occurrence.entry + 1, 0, occurrence.sequence)
        stretches[top].itemset = occurrence.itemset
        top += (occurrence.entry >= stretch.begin) & (not is_past)  # no branch here could be predicted
        first += is_past
        at += not is_past
    prefix.following = top
    prefix.stop = _add_following(stack, direction, prefix.joining, top)
    return True


@kernel
def _add_following(stack: Stack, direction: Direction, first: int, stop: int) -> int:
    """Cut the ranges that these matches reach where the best of them changes. Returns the new top."""
    stretches, queue, top, head, tail, done, half = stack.stretches, stack.queue, stop, 0, 0, 0, 0
    for index in range(first, stop + 1):
        begin = direction.reach[stretches[index].itemset].begin if index < stop else UNLIMITED
        while head < tail and done < begin:
            best = stretches[queue[head]]
            end = direction.reach[best.itemset].end
            if done < end:
                _set(stretches[top], best.utility, min(half, best.utility), done, min(end, begin), best.sequence)
                top, done = top + 1, min(end, begin)
            head += done >= end
        if index < stop:
            match, done = stretches[index], begin
            half = max(half, match.half) if head < tail else match.half
            match.end = direction.itemset_start[match.itemset + 1]
            while tail > head and stretches[queue[tail - 1]].utility <= match.utility:
                tail -= 1
            queue[tail] = index
            tail += 1
    return top


@kernel
def tally(tallies: Array, stack: Stack, direction: Direction, length: int, opens: int, room: int) -> int:
    """Sum a prefix's children of one kind, with bounds for so many more items. Returns the entries read."""
    prefix, in_half = stack.prefixes[length], -int(length < stack.half[0])  # as a mask
    first, stop = (prefix.following, prefix.stop) if opens else (prefix.joining, prefix.following)
    cells, base, records = direction.cells, room * len(direction.occurrences), 0
    for index in range(first, stop):
        stretch, coming = stack.stretches[index], stack.stretches[min(index + PREFETCHED_STRETCHES, stop - 1)]
        for line in range(4):
            prefetch(cells, base + min(coming.begin + 5 * line, coming.end))
        offset = direction.offsets[stretch.sequence]
        half, utility = offset + stretch.half, offset + stretch.utility
        for at in range(base + stretch.begin, base + stretch.end):
            cell, sums = cells[at], tallies[make_extension(cells[at].item, opens)]
            counted_half, counted_bound = max(sums.high_half, offset), max(sums.high_bound, offset)
            high_half = max(counted_half, half + (cell.utility & in_half))
            high_bound = max(counted_bound, utility + cell.bound)
            sums.support += sums.high_half < offset
            sums.half += high_half - counted_half
            sums.bound += high_bound - counted_bound
            sums.high_half, sums.high_bound = high_half, high_bound
        records += stretch.end - stretch.begin + 4
    return records


@kernel
def utility_and_support(stack: Stack, length: int) -> tuple[int, int]:
    utility, support, best, sequence = 0, 0, 0, -1
    for index in range(stack.prefixes[length].joining, stack.prefixes[length].following):
        match = stack.stretches[index]
        counted = best if match.sequence == sequence else 0
        best, support = max(counted, match.utility), support + (match.sequence != sequence)
        utility, sequence = utility + best - counted, match.sequence
    return utility, support
