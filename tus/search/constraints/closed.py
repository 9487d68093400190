"""`closed`: no pattern with one more item has the same support. It is tested when a pattern reaches the cut.

For each sequence, a window per element covers the itemsets where it can lie. A place in the window holds
the nearest itemset at or before it where the pattern up to that element can end (`ahead`), and the
nearest at or after it where the pattern from that element can start (`behind`).
"""

from typing import Any, NamedTuple

from numpy import int32, int64

from ...model.steps import item_of
from ...native import Array, Record, kernel, record
from ..core.buffers import growing, per_item
from ..core.listing import is_listed
from ..core.markers import NONE
from ..core.matching import Matcher, find_element, place_elements, start_matching
from ..core.problem import Question
from ..core.stamps import Stamps, new_stamps
from ..core.state import Search, has_room, is_out_of_room

WINDOW = record(offset=int64, sequence=int32, earliest=int32, latest=int32)
PLACE = record(ahead=int32, behind=int32)


class Closed(NamedTuple):
    windows: Array = growing(WINDOW)
    places: Array = growing(PLACE)
    holders: Array = per_item(int32)  # all zero between uses
    seen: Array = per_item(int32)
    stamps: Stamps = Stamps()
    matcher: Matcher = Matcher()

    def allows_twins(self) -> bool:
        return True

    @kernel
    def rejects(self, search: Search, length: int, support: int) -> bool:
        if length == search.rules.max_length or is_listed(search.listing, search.path, length):
            return False
        sequences, count = _open_windows(self, search, length), self.matcher.state[0].elements
        if is_out_of_room(search):
            return True
        for slot in range(2 * count, -1, -1):  # even slots lie between elements, odd ones inside
            if _slot_keeps_support(self, search, sequences, count, slot >> 1, slot & 1 == 1, support):
                return True
        return False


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
def _fill_windows(closed: Closed, search: Search, base: int, count: int) -> None:
    windows, places, max_gap = closed.windows, closed.places, search.rules.max_gap
    for index in range(count):
        window, ahead = windows[base + index], NONE
        for itemset in range(window.earliest, window.latest + 1):
            held = find_element(search.corpus, search.path, closed.matcher.elements[index], itemset)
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
def _open_windows(closed: Closed, search: Search, length: int) -> int:
    """Lay out the windows of every sequence that holds the pattern but for a gap limit; return how many."""
    first, stop = start_matching(closed.matcher, search, length)
    count = closed.matcher.state[0].elements
    sequences = top = 0
    for occurrence in range(first, stop):
        if not place_elements(closed.matcher, search, occurrence):
            continue
        if not has_room(search, closed.windows, (sequences + 1) * count):
            break
        for index in range(count):
            window, element = closed.windows[sequences * count + index], closed.matcher.elements[index]
            window.sequence, window.offset = search.corpus.occurrences[occurrence].row, top
            window.earliest, window.latest = element.earliest, element.latest
            top += element.latest - element.earliest + 1
        if not has_room(search, closed.places, top):
            break
        _fill_windows(closed, search, sequences * count, count)
        sequences += 1
    search.state[0].records += top
    return sequences


@kernel
def _slot_range(closed: Closed, search: Search, base: int, count: int, index: int, inside: bool) -> tuple[int, int]:
    """The itemsets of one sequence that might hold an item put inside, or just before, an element."""
    windows, starts = closed.windows, search.corpus.sequence_start
    if inside:
        return windows[base + index].earliest, windows[base + index].latest + 1
    first = starts[windows[base].sequence] if index == 0 else windows[base + index - 1].earliest + 1
    return first, starts[windows[base].sequence + 1] if index == count else windows[base + index].latest


@kernel
def _slot_fits(closed: Closed, search: Search, base: int, count: int, index: int, inside: bool, itemset: int) -> bool:
    windows, places, max_gap = closed.windows, closed.places, search.rules.max_gap
    if inside:
        place = _place(places, windows[base + index], itemset)
        return place.ahead == itemset and place.behind == itemset
    return (index == 0 or _can_follow(places, windows[base + index - 1], itemset, max_gap)) and (
        index == count or _can_precede(places, windows[base + index], itemset, max_gap)
    )


@kernel
def _slot_keeps_support(
    closed: Closed, search: Search, sequences: int, count: int, index: int, inside: bool, support: int
) -> bool:
    """Whether some item, put in this slot, is held by exactly `support` sequences."""
    corpus, holders, stamps = search.corpus, closed.holders, closed.stamps.of_item
    items = most = 0
    for sequence in range(sequences):
        if most + sequences - sequence < support:
            break
        stamp = new_stamps(closed.stamps, 1)
        if inside:
            for step in range(closed.matcher.elements[index].first, closed.matcher.elements[index].stop):
                stamps[item_of(search.path[step])] = stamp
        first, stop = _slot_range(closed, search, sequence * count, count, index, inside)
        search.state[0].records += stop - first
        for itemset in range(first, stop):
            if not _slot_fits(closed, search, sequence * count, count, index, inside, itemset):
                continue
            for entry in range(corpus.itemset_start[itemset], corpus.itemset_start[itemset + 1]):
                item = corpus.entries[entry].item
                if stamps[item] != stamp:
                    stamps[item], closed.seen[items] = stamp, item
                    items += holders[item] == 0
                    holders[item] += 1
                    most = max(most, holders[item])
    found = False
    for place in range(items):
        found |= holders[closed.seen[place]] == support
        holders[closed.seen[place]] = 0
    return found


def constrain(question: Question, wanted: bool, _: Any) -> Question:
    return question.plus(Closed()) if wanted else question
