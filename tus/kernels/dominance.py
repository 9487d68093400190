"""Dominance: skip a node when one item fits the same slot of every marker's best match.

Each descendant then has a twin with that item, the same support and a higher utility.
`recovery` gets back the skipped patterns that belong to the answer.
"""

from ..native import Record, kernel
from .layout import CURSORS, HUGE, NONE, UNLIMITED, Search, has_room, new_stamps
from .matching import place_elements, rarest_occurrences, split_elements


@kernel
def _slot_entries(search: Search, marker: Record, sequence: int, inside: bool) -> tuple[int, int]:
    """The database's entries inside the marker's itemset, or between it and the element before."""
    corpus = search.corpus
    if inside:
        return corpus.itemset_start[marker.itemset], corpus.itemset_start[marker.itemset + 1]
    if marker.link == NONE:
        first = max(corpus.sequence_start[sequence], marker.itemset - search.rules.max_gap)
    else:
        first = search.stacks.markers[marker.link].itemset + 1
    return corpus.itemset_start[first], corpus.itemset_start[marker.itemset]


@kernel
def _slot_is_shared(
    search: Search, frame: Record, back: int, first: int, stop: int, inside: bool, started: int
) -> tuple[bool, int]:
    """Whether every best match has one same item inside, or just before, the element of these steps.

    The element is `back` from the last. A marker's cursor remembers how far back its match has been
    read; the first `started` cursors are in use, and their new number is returned too.
    """
    entries, markers, stamps = search.corpus.entries, search.stacks.markers, search.scratch.stamps
    path = search.scratch.path
    # Descendants add the items above the last one, so those are no witnesses.
    ceiling = path[stop - 1] >> 1 if inside and back == 0 else UNLIMITED
    least = -HUGE if search.rules.closed else 0  # a twin of any worth shows that a pattern is not closed
    opening = stamp = new_stamps(search.state, frame.marker_stop + 1)
    for row_index in range(frame.first_row, frame.row_stop):
        row = search.stacks.rows[row_index]
        for marker_index in range(row.first, row.stop):
            cursor = search.stacks.cursors[stamp - opening]
            if stamp - opening == started:
                cursor.marker, cursor.element = marker_index, 0
                started += 1
            while cursor.element < back:
                cursor.marker, cursor.element = markers[cursor.marker].link, cursor.element + 1
            begin, end = _slot_entries(search, markers[cursor.marker], row.sequence, inside)
            search.state[0].records += end - begin + 1
            shared, own = False, first if inside else stop
            for index in range(begin, end):
                item = entries[index].item
                if own < stop and item == path[own] >> 1:
                    own += 1
                elif (
                    (stamp == opening or stamps[item] == stamp - 1)
                    and item < ceiling
                    and entries[index].utility > least
                ):
                    stamps[item], shared = stamp, True
            if not shared:
                return False, started
            stamp += 1
    return True, started


@kernel
def _twins_are_allowed(search: Search, frame: Record) -> bool:
    """Whether even the longest descendant has room for one more item."""
    if search.rules.max_length == UNLIMITED:
        return True
    for row_index in range(frame.first_row, frame.row_stop):
        row = search.stacks.rows[row_index]
        if frame.length + row.end - search.stacks.markers[row.first].next >= search.rules.max_length:
            return False
    return True


@kernel
def _is_held_once(search: Search, length: int) -> bool:
    """Whether a single sequence holds the prefix, even without the gap limit."""
    count = split_elements(search.scratch.path, length, search.scratch.elements)
    first, stop = rarest_occurrences(search, length)
    holders = 0
    for occurrence in range(first, stop):
        holders += place_elements(search, count, occurrence, first)
        if holders > 1:
            break
    return holders == 1


@kernel
def is_dominated(search: Search, frame: Record) -> bool:
    rules, state, rows = search.rules, search.state[0], frame.row_stop - frame.first_row
    if not _twins_are_allowed(search, frame):
        return False
    if not has_room(search.state, CURSORS, search.stacks.cursors, frame.marker_stop):
        return False
    stop, back, started = frame.length, 0, 0
    for first in range(frame.length - 1, -1, -1):  # the newest slot is the likeliest
        if not search.scratch.path[first] & 1:
            continue
        for inside in range(2):
            shared, started = _slot_is_shared(search, frame, back, first, stop, inside == 1, started)
            if not shared:
                continue
            # Under a gap limit, an itemset put between two others can bridge a gap in more sequences.
            bridges = not inside and first > 0 and rules.max_gap != UNLIMITED
            if not bridges or (rows == 1 and _is_held_once(search, frame.length)):
                state.widest_skip = max(state.widest_skip, rows)
                return True
            if not rules.closed and not rules.has_losses:  # the twin is still better, whatever its support
                state.widest_skip = UNLIMITED
                return True
        stop, back = first, back + 1
    return False
