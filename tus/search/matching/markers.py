"""Markers: where a match of the prefix can end, and the best utility that ends there.

Under `within` a match that starts later can go on further, though it may earn less. An itemset then has a marker for
each match that no other beats in both, by rising utility. The markers that an item may still follow form the front: by
rising `last`, and so by falling utility.

Where occasions are counted, no maximum is taken. A new element follows the nearest marker that the limits allow, which
is also the one whose match starts last, and an itemset has one marker at most.
"""

from ...native import Array, Struct, kernel
from ..state import Search, has_room
from .limits import first_before, has_windows, is_too_far, last_before, window_end

NONE = -1


@kernel
def set_marker(marker: Struct, utility: int, itemset: int, last: int, link: int, next_entry: int) -> None:
    marker.utility, marker.itemset, marker.last, marker.link, marker.next = utility, itemset, last, link, next_entry


@kernel
def mark_first(search: Search, top: int, utility: int, itemset: int, next_entry: int) -> None:
    """The marker of a first element."""
    last = itemset if search.keeps_latest else window_end(search.limits, itemset)
    set_marker(search.markers[top], utility, itemset, last, NONE, next_entry)


@kernel
def nearest_before(search: Search, first: int, stop: int, cursor: int, itemset: int) -> tuple[int, int]:
    """Move the cursor past the markers that are early enough. The last of them, if an item here may follow it."""
    markers, limits = search.markers, search.limits
    last = last_before(limits, itemset)
    while cursor < stop and markers[cursor].itemset <= last:
        cursor += 1
    if cursor == first or is_too_far(limits, markers[cursor - 1].itemset, itemset):
        return cursor, NONE
    return cursor, cursor - 1 if window_end(limits, markers[cursor - 1].last) >= itemset else NONE


@kernel
def _best_from(markers: Array, first: int, stop: int, earliest: int) -> int:
    """The best of these markers that lies in this itemset or later."""
    best = NONE
    while stop > first and markers[stop - 1].itemset >= earliest:
        stop -= 1
        if best == NONE or markers[stop].utility >= markers[best].utility:
            best = stop
    return best


@kernel
def best_before(search: Search, first: int, stop: int, cursor: int, best: int, itemset: int) -> tuple[int, int]:
    """Move the cursor past the markers that are early enough, keeping the best that an item here may follow."""
    markers, limits = search.markers, search.limits
    if search.keeps_latest:
        return nearest_before(search, first, stop, cursor, itemset)
    if has_windows(limits):
        return _move_front(search, first, stop, cursor, itemset)
    last = last_before(limits, itemset)
    while cursor < stop and markers[cursor].itemset <= last:
        if best == NONE or markers[cursor].utility > markers[best].utility:
            best = cursor
        cursor += 1
    if best != NONE and is_too_far(limits, markers[best].itemset, itemset):
        best = _best_from(markers, first, cursor, first_before(limits, itemset))
    return cursor, best


@kernel
def _move_front(search: Search, first: int, stop: int, cursor: int, itemset: int) -> tuple[int, int]:
    markers, front, limits = search.markers, search.front, search.limits
    size, ended, is_stale = search.state[0].front_size if cursor > first else 0, 0, False
    while ended < size and markers[front[ended]].last < itemset:
        ended += 1
    size -= ended
    if ended > 0 or len(limits.first_before) > 0:
        for place in range(size):
            front[place] = front[place + ended]
            is_stale |= is_too_far(limits, markers[front[place]].itemset, itemset)
    if is_stale:  # those that it had beaten may still be near enough
        size = 0
        while cursor > first and not is_too_far(limits, markers[cursor - 1].itemset, itemset):
            cursor -= 1
    last = last_before(limits, itemset)
    while cursor < stop and markers[cursor].itemset <= last:
        if markers[cursor].last >= itemset and not is_too_far(limits, markers[cursor].itemset, itemset):
            size = _join_front(search, size, cursor)
        cursor += 1
    search.state[0].front_size = size
    return cursor, int(front[0]) if size > 0 else NONE


@kernel
def _join_front(search: Search, size: int, joining: int) -> int:
    """Returns the front's new size."""
    markers, front, marker, stop = search.markers, search.front, search.markers[joining], size
    while stop > 0 and markers[front[stop - 1]].last >= marker.last:
        stop -= 1
        if markers[front[stop]].utility >= marker.utility:
            return size
    place = stop  # it beats those from here to `stop`
    stop += stop < size and markers[front[stop]].last == marker.last
    while place > 0 and markers[front[place - 1]].utility <= marker.utility:
        place -= 1
    if not has_room(search, front, size + 1):
        return size
    if place == stop:
        for moved in range(size, place, -1):
            front[moved] = front[moved - 1]
    else:
        for moved in range(stop, size):
            front[moved - stop + place + 1] = front[moved]
    front[place] = joining
    return size - (stop - place) + 1


@kernel
def mark_following(search: Search, best: int, top: int, utility: int, itemset: int, next_entry: int) -> int:
    """Push the markers of an element that earns so much here, after `best_before`. Returns the new top."""
    markers, is_windowed = search.markers, has_windows(search.limits) and search.keeps_latest == 0
    count = search.state[0].front_size if is_windowed else int(best != NONE)
    if not has_room(search, markers, top + count):
        return top
    for place in range(count):
        link = int(search.front[count - 1 - place]) if is_windowed else best
        set_marker(markers[top + place], markers[link].utility + utility, itemset, markers[link].last, link, next_entry)
    return top + count


@kernel
def best_utility(markers: Array, first: int, stop: int) -> int:
    utility = markers[first].utility
    for index in range(first + 1, stop):
        utility = max(utility, markers[index].utility)
    return utility


@kernel
def best_marker(markers: Array, first: int, stop: int) -> int:
    """Of equals, the one that ends first."""
    best = first
    for index in range(first + 1, stop):
        best = index if markers[index].utility > markers[best].utility else best
    return best
