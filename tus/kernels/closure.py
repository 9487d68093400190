"""Tests whether the pattern in `Scratch.path` is closed: no pattern with one more item has its support.

For each sequence, a window per element covers the itemsets where it can lie. A place in the window holds
the nearest itemset at or before it where the pattern up to that element can end (`ahead`), and the
nearest at or after it where the pattern from that element can start (`behind`).
"""

from ..native import Array, Record, kernel
from .layout import NONE, PLACES, WINDOWS, Search, has_room, is_short, new_stamps
from .matching import find_element, place_elements, rarest_occurrences, split_elements


@kernel
def _place(places: Array, window: Record, itemset: int) -> Record:
    return places[window.offset + min(max(itemset, window.earliest), window.latest) - window.earliest]


@kernel
def _can_follow(places: Array, window: Record, itemset: int, max_gap: int) -> bool:
    ahead = _place(places, window, itemset - 1).ahead
    return ahead != NONE and 0 < itemset - ahead <= max_gap


@kernel
def _can_precede(places: Array, window: Record, itemset: int, max_gap: int) -> bool:
    behind = _place(places, window, itemset + 1).behind
    return behind != NONE and 0 < behind - itemset <= max_gap


@kernel
def _fill_windows(search: Search, base: int, count: int) -> None:
    windows, places, max_gap = search.stacks.windows, search.stacks.places, search.rules.max_gap
    for index in range(count):
        window, ahead = windows[base + index], NONE
        for itemset in range(window.earliest, window.latest + 1):
            held = find_element(search.corpus, search.scratch.path, search.scratch.elements[index], itemset)
            if held[0] != NONE and (index == 0 or _can_follow(places, windows[base + index - 1], itemset, max_gap)):
                ahead = itemset
            place = _place(places, window, itemset)
            place.ahead, place.behind = ahead, held[0]  # `behind` carries "held" to the backward pass
    for index in range(count - 1, -1, -1):
        window, behind = windows[base + index], NONE
        for itemset in range(window.latest, window.earliest - 1, -1):
            place = _place(places, window, itemset)
            if place.behind != NONE and (
                index == count - 1 or _can_precede(places, windows[base + index + 1], itemset, max_gap)
            ):
                behind = itemset
            place.behind = behind


@kernel
def _open_windows(search: Search, length: int, count: int) -> int:
    """Lay out the windows of every sequence that holds the pattern but for a gap limit; return how many."""
    first, stop = rarest_occurrences(search, length)
    sequences = top = 0
    for occurrence in range(first, stop):
        if not place_elements(search, count, occurrence, first):
            continue
        if not has_room(search.state, WINDOWS, search.stacks.windows, (sequences + 1) * count):
            break
        for index in range(count):
            window, element = search.stacks.windows[sequences * count + index], search.scratch.elements[index]
            window.sequence, window.offset = search.corpus.occurrences[occurrence].row, top
            window.earliest, window.latest = element.earliest, element.latest
            top += element.latest - element.earliest + 1
        if not has_room(search.state, PLACES, search.stacks.places, top):
            break
        _fill_windows(search, sequences * count, count)
        sequences += 1
    search.state[0].records += top
    return sequences


@kernel
def _slot_range(search: Search, base: int, count: int, index: int, inside: bool) -> tuple[int, int]:
    """The itemsets of one sequence that might hold an item put inside, or just before, an element."""
    windows, starts = search.stacks.windows, search.corpus.sequence_start
    if inside:
        return windows[base + index].earliest, windows[base + index].latest + 1
    first = starts[windows[base].sequence] if index == 0 else windows[base + index - 1].earliest + 1
    return first, starts[windows[base].sequence + 1] if index == count else windows[base + index].latest


@kernel
def _slot_fits(search: Search, base: int, count: int, index: int, inside: bool, itemset: int) -> bool:
    windows, places, max_gap = search.stacks.windows, search.stacks.places, search.rules.max_gap
    if inside:
        place = _place(places, windows[base + index], itemset)
        return place.ahead == itemset and place.behind == itemset
    return (index == 0 or _can_follow(places, windows[base + index - 1], itemset, max_gap)) and (
        index == count or _can_precede(places, windows[base + index], itemset, max_gap)
    )


@kernel
def _slot_keeps_support(search: Search, sequences: int, count: int, index: int, inside: bool, support: int) -> bool:
    """Whether some item, put in this slot, is held by exactly `support` sequences."""
    corpus, scratch, holders = search.corpus, search.scratch, search.scratch.slots
    items = most = 0
    for sequence in range(sequences):
        if most + sequences - sequence < support:
            break
        stamp = new_stamps(search.state, 1)
        if inside:
            for step in range(scratch.elements[index].first, scratch.elements[index].stop):
                scratch.stamps[scratch.path[step] >> 1] = stamp
        first, stop = _slot_range(search, sequence * count, count, index, inside)
        search.state[0].records += stop - first
        for itemset in range(first, stop):
            if not _slot_fits(search, sequence * count, count, index, inside, itemset):
                continue
            for entry in range(corpus.itemset_start[itemset], corpus.itemset_start[itemset + 1]):
                item = corpus.entries[entry].item
                if scratch.stamps[item] != stamp:
                    scratch.stamps[item], scratch.touched[items] = stamp, item
                    items += holders[item] == 0
                    holders[item] += 1
                    most = max(most, holders[item])
    found = False
    for touched in range(items):
        found |= holders[scratch.touched[touched]] == support
        holders[scratch.touched[touched]] = 0
    return found


@kernel
def is_closed(search: Search, length: int, support: int) -> bool:
    if length == search.rules.max_length:
        return True
    count = split_elements(search.scratch.path, length, search.scratch.elements)
    sequences = _open_windows(search, length, count)
    if is_short(search.state):
        return False
    for slot in range(2 * count, -1, -1):  # even slots lie between elements, odd ones inside
        if _slot_keeps_support(search, sequences, count, slot >> 1, slot & 1 == 1, support):
            return False
    return True
