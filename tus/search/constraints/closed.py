"""`closed`: no pattern with one more item has the same support. It is tested when a pattern reaches the threshold."""

from typing import NamedTuple

from numpy import int32, int64

from ...model.steps import item_of, spell_insertion
from ...native import Array, Struct, kernel, struct
from ..core.offer import is_rejected
from ..core.problem import Twins
from ..matching.limits import first_after, last_before, may_follow
from ..matching.markers import NONE
from ..matching.matcher import Matcher, find_element, place_between, place_elements, start_matching
from ..state import MatchLimits, Search, has_room, is_out_of_room
from ..structures.buffers import Stamps, growing, new_stamps, per_item, per_position
from ..toplist.entry import is_listed
from ._declaration import SWITCH, PatternConstraint

# Where one element can lie in one sequence.
WINDOW = struct(
    offset=int64,  # of its places
    sequence=int32,
    earliest=int32,  # the element's first possible itemset
    latest=int32,  # and its last
    first=int32,  # the first itemset that the whole match may use
    stop=int32,  # and the one after its last
)
# One itemset of a window.
PLACE = struct(
    ahead=int32,  # the nearest itemset at or before it where the pattern up to this element can end
    behind=int32,  # the nearest at or after it where the pattern from this element on can start
)


class Closed(NamedTuple):
    windows: Array = growing(WINDOW)
    places: Array = growing(PLACE)
    holders: Array = per_item(int32)  # all zero between uses
    seen: Array = per_item(int32)
    parent: Array = per_position(int32)
    stamps: Stamps = Stamps()
    matcher: Matcher = Matcher()

    @kernel
    def rejects(self, search: Search, length: int, support: int) -> bool:
        if length == search.rules.max_length or is_listed(search.top, search.path, length):
            return False
        sequences, count = _open_windows(self, search, length), self.matcher.state[0].elements
        if is_out_of_room(search):
            return True
        for slot in range(2 * count, -1, -1):  # even slots lie between elements, odd ones inside
            if _slot_keeps_support(self, search, sequences, count, slot >> 1, slot & 1 == 1, support):
                return True
        return False


@kernel
def _place(places: Array, window: Struct, itemset: int) -> Struct:
    return places[window.offset + min(max(itemset, window.earliest), window.latest) - window.earliest]


@kernel
def _can_follow(places: Array, window: Struct, itemset: int, limits: MatchLimits) -> bool:
    ahead = _place(places, window, last_before(limits, itemset)).ahead
    return ahead != NONE and may_follow(limits, ahead, itemset)


@kernel
def _can_precede(places: Array, window: Struct, itemset: int, limits: MatchLimits) -> bool:
    behind = _place(places, window, first_after(limits, itemset)).behind
    return behind != NONE and may_follow(limits, itemset, behind)


@kernel
def _fill_windows(closed: Closed, search: Search, base: int, count: int) -> None:
    windows, places, limits = closed.windows, closed.places, search.limits
    for index in range(count):
        window, ahead = windows[base + index], NONE
        for itemset in range(window.earliest, window.latest + 1):
            held = find_element(search.data, search.path, closed.matcher.elements[index], itemset)
            if held[0] != NONE and (index == 0 or _can_follow(places, windows[base + index - 1], itemset, limits)):
                ahead = itemset
            place = _place(places, window, itemset)
            place.ahead, place.behind = ahead, held[0]  # `behind` carries "held" to the backward pass
    for index in range(count - 1, -1, -1):
        window, behind = windows[base + index], NONE
        for itemset in range(window.latest, window.earliest - 1, -1):
            place = _place(places, window, itemset)
            if place.behind != NONE and (
                index == count - 1 or _can_precede(places, windows[base + index + 1], itemset, limits)
            ):
                behind = itemset
            place.behind = behind


@kernel
def _open_windows(closed: Closed, search: Search, length: int) -> int:
    """Lay out the windows of every stretch that holds the pattern but for a gap limit; return how many.

    A stretch is a sequence or, under `within`, each longest part of one that fits the limit.
    """
    matcher, starts, window_end = closed.matcher, search.data.sequence_start, search.limits.window_end
    first, stop = start_matching(matcher, search, length)
    count, edges = matcher.state[0].elements, search.data.itemset_start
    stretches = top = 0
    for occurrence in range(first, stop):
        if not place_elements(matcher, search, occurrence):
            continue
        sequence, end = search.data.occurrences[occurrence].row, 0
        for start in range(starts[sequence], starts[sequence + 1] if len(window_end) else starts[sequence] + 1):
            end_before, end = end, window_end[start] + 1 if len(window_end) else starts[sequence + 1]
            if len(window_end) and (end == end_before or not place_between(matcher, search, edges[start], edges[end])):
                continue
            if not has_room(search, closed.windows, (stretches + 1) * count):
                return 0
            for index in range(count):
                window, element = closed.windows[stretches * count + index], matcher.elements[index]
                window.sequence, window.offset, window.first, window.stop = sequence, top, start, end
                window.earliest, window.latest = element.earliest, element.latest
                top += element.latest - element.earliest + 1
            if not has_room(search, closed.places, top):
                return 0
            _fill_windows(closed, search, stretches * count, count)
            stretches += 1
    search.state[0].records += top
    return stretches


@kernel
def _slot_range(closed: Closed, base: int, count: int, index: int, inside: bool) -> tuple[int, int]:
    """The itemsets of one sequence that might hold an item put inside, or just before, an element."""
    windows = closed.windows
    if inside:
        return windows[base + index].earliest, windows[base + index].latest + 1
    first = windows[base].first if index == 0 else windows[base + index - 1].earliest + 1
    return first, windows[base].stop if index == count else windows[base + index].latest


@kernel
def _slot_fits(closed: Closed, search: Search, base: int, count: int, index: int, inside: bool, itemset: int) -> bool:
    windows, places, limits = closed.windows, closed.places, search.limits
    if inside:
        place = _place(places, windows[base + index], itemset)
        return place.ahead == itemset and place.behind == itemset
    return (index == 0 or _can_follow(places, windows[base + index - 1], itemset, limits)) and (
        index == count or _can_precede(places, windows[base + index], itemset, limits)
    )


@kernel
def _slot_keeps_support(
    closed: Closed, search: Search, sequences: int, count: int, index: int, inside: bool, support: int
) -> bool:
    """Whether some item, put in this slot, is held by exactly `support` sequences."""
    data, holders, stamps = search.data, closed.holders, closed.stamps.of_item
    items = most = stamp = 0
    for sequence in range(sequences):
        if most + sequences - sequence < support:
            break
        if sequence == 0 or closed.windows[sequence * count].sequence != closed.windows[sequence * count - 1].sequence:
            stamp = new_stamps(closed.stamps, 1)
        if inside:
            for step in range(closed.matcher.elements[index].first, closed.matcher.elements[index].stop):
                stamps[item_of(search.path[step])] = stamp
        first, stop = _slot_range(closed, sequence * count, count, index, inside)
        search.state[0].records += stop - first
        for itemset in range(first, stop):
            if not _slot_fits(closed, search, sequence * count, count, index, inside, itemset):
                continue
            for entry in range(data.itemset_start[itemset], data.itemset_start[itemset + 1]):
                item = data.entries[entry].item
                if stamps[item] != stamp:
                    stamps[item], closed.seen[items] = stamp, item
                    items += holders[item] == 0
                    holders[item] += 1
                    most = max(most, holders[item])
    found = False
    for place in range(items):
        if not found and holders[closed.seen[place]] == support:
            found = _is_allowed(closed, search, count, closed.seen[place], index, inside)
        holders[closed.seen[place]] = 0
    return found


@kernel
def _is_allowed(closed: Closed, search: Search, count: int, item: int, index: int, inside: bool) -> bool:
    """Whether the pattern meets the other constraints with the item in this slot."""
    elements, length = closed.matcher.elements, closed.matcher.elements[count - 1].stop
    for step in range(length):
        closed.parent[step] = search.path[step]
    first = elements[index].first if index < count else length
    spell_insertion(search.path, closed.parent, length, item, first, elements[index].stop if inside else first)
    is_allowed = not is_rejected(search, length + 1)
    for step in range(length):
        search.path[step] = closed.parent[step]
    return is_allowed


CONSTRAINT = PatternConstraint(
    value=SWITCH,
    meaning="Omit a pattern if one more item leaves its support the same.",
    words=lambda *_: "No pattern with one more item occurs in as many sequences.",
    allows_twins=Twins.ANYWHERE,
    narrow=lambda question, _: question.plus(Closed()),
)
