"""`closed`: no pattern with one more item is held by the same sequences. It is tested at the threshold."""

from typing import NamedTuple

from numpy import int32, int64

from ...model.extensions import item_of, spell_insertion
from ...model.limits import UNLIMITED
from ...native import Array, Struct, kernel, struct
from ..core import hooks
from ..core.offer import is_rejected
from ..core.problem import Twins
from ..matching.limits import first_after, last_before, may_follow, window_end
from ..matching.markers import NONE
from ..matching.matcher import Matcher, find_element, place_elements, start_matching
from ..state import MatchLimits, Search, has_room, is_out_of_room
from ..structures.buffers import Stamps, growing, new_stamps, per_item, per_position
from ..toplist.entry import is_listed
from ..tuning import TWIN_SAMPLE_ONE_IN
from ._declaration import SWITCH, PatternConstraint

# Where one element can lie in one sequence.
WINDOW = struct(
    offset=int64,  # of its places
    sequence=int32,
    earliest=int32,  # the element's first possible itemset
    latest=int32,  # and its last
    holds=int32,  # for the last element: whether the sequence holds the pattern under the limits
)
# One itemset of a window. Of two matches, the nearer also spans less, so it is the better under every limit.
PLACE = struct(
    ahead=int32,  # the nearest itemset at or before it where the pattern up to this element can end
    last=int32,  # the last itemset that such a match can go on to
    behind=int32,  # the nearest at or after it where the pattern from this element on can start
    finish=int32,  # where such a match ends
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
        if length == search.cutoffs.max_length or is_listed(search.top, search.path, length):
            return False
        sample = 2 + support // TWIN_SAMPLE_ONE_IN  # most patterns show in a few sequences that they have no twin
        if sample < support and not _has_twin(self, search, length, sample):
            return False
        return is_out_of_room(search) or _has_twin(self, search, length, UNLIMITED)


@kernel
def _has_twin(closed: Closed, search: Search, length: int, most: int) -> bool:
    """In the first `most` sequences that hold it. Only for all of them are the other constraints asked."""
    (sequences, held), count = _open_windows(closed, search, length, most), closed.matcher.state[0].elements
    if is_out_of_room(search):
        return True
    for slot in range(2 * count, -1, -1):  # even slots lie between elements, odd ones inside
        if _slot_keeps_support(closed, search, sequences, count, slot >> 1, slot & 1 == 1, held, most == UNLIMITED):
            return True
    return False


@kernel
def _place(places: Array, window: Struct, itemset: int) -> Struct:
    return places[window.offset + min(max(itemset, window.earliest), window.latest) - window.earliest]


@kernel
def _last_at(closed: Closed, limits: MatchLimits, base: int, before: int, itemset: int) -> int:
    """How far a match can go on that reaches this itemset after so many elements, or NONE."""
    if before == 0:
        return window_end(limits, itemset)
    place = _place(closed.places, closed.windows[base + before - 1], last_before(limits, itemset))
    return place.last if place.ahead != NONE and may_follow(limits, place.ahead, itemset) else NONE


@kernel
def _finish_at(closed: Closed, limits: MatchLimits, base: int, count: int, following: int, itemset: int) -> int:
    """Where a match ends at the soonest that goes from this itemset on to this element, or NONE."""
    if following == count:
        return itemset
    place = _place(closed.places, closed.windows[base + following], first_after(limits, itemset))
    return place.finish if place.behind != NONE and may_follow(limits, itemset, place.behind) else NONE


@kernel
def _fill_windows(closed: Closed, search: Search, base: int, count: int) -> None:
    windows, places, limits = closed.windows, closed.places, search.limits
    for index in range(count):
        window, ahead, last = windows[base + index], NONE, NONE
        for itemset in range(window.earliest, window.latest + 1):
            held = find_element(search.data, search.path, closed.matcher.elements[index], itemset)[0]
            reach = NONE if held == NONE else _last_at(closed, limits, base, index, itemset)
            if reach >= itemset:
                ahead, last = itemset, reach
            place = _place(places, window, itemset)
            place.ahead, place.last, place.behind = ahead, last, held  # `behind` carries "held" to the backward pass
        window.holds = ahead != NONE
    for index in range(count - 1, -1, -1):
        window, behind, finish = windows[base + index], NONE, NONE
        for itemset in range(window.latest, window.earliest - 1, -1):
            place = _place(places, window, itemset)
            end = NONE if place.behind == NONE else _finish_at(closed, limits, base, count, index + 1, itemset)
            if end != NONE:
                behind, finish = itemset, end
            place.behind, place.finish = behind, finish


@kernel
def _open_windows(closed: Closed, search: Search, length: int, most: int) -> tuple[int, int]:
    """Lay out the windows of the sequences that hold the pattern but for the limits, until `most` hold it within them.

    Returns how many there are of each.
    """
    matcher = closed.matcher
    first, stop = start_matching(matcher, search, length)
    count, sequences, held, top = matcher.state[0].elements, 0, 0, 0
    for occurrence in range(first, stop):
        if not place_elements(matcher, search, occurrence):
            continue
        if not has_room(search, closed.windows, (sequences + 1) * count):
            return 0, 0
        for index in range(count):
            window, element = closed.windows[sequences * count + index], matcher.elements[index]
            window.sequence, window.offset = search.data.occurrences[occurrence].row, top
            window.earliest, window.latest = element.earliest, element.latest
            top += element.latest - element.earliest + 1
        if not has_room(search, closed.places, top):
            return 0, 0
        _fill_windows(closed, search, sequences * count, count)
        sequences += 1
        held += closed.windows[sequences * count - 1].holds
        if held == most:
            break
    search.state[0].records += top
    return sequences, held


@kernel
def _slot_range(closed: Closed, search: Search, base: int, count: int, index: int, inside: bool) -> tuple[int, int]:
    """The itemsets of one sequence that might hold an item put inside, or just before, an element."""
    windows, starts, sequence = closed.windows, search.data.sequence_start, closed.windows[base].sequence
    if inside:
        return windows[base + index].earliest, windows[base + index].latest + 1
    first = starts[sequence] if index == 0 else windows[base + index - 1].earliest + 1
    return first, starts[sequence + 1] if index == count else windows[base + index].latest


@kernel
def _slot_fits(closed: Closed, search: Search, base: int, count: int, index: int, inside: bool, itemset: int) -> bool:
    if inside:
        place = _place(closed.places, closed.windows[base + index], itemset)
        return place.ahead == itemset and place.behind == itemset and place.finish <= place.last
    finish = _finish_at(closed, search.limits, base, count, index, itemset)
    return finish != NONE and finish <= _last_at(closed, search.limits, base, index, itemset)


@kernel
def _slot_keeps_support(
    closed: Closed, search: Search, sequences: int, count: int, index: int, inside: bool, support: int, is_whole: bool
) -> bool:
    """Whether some item, put in this slot, is held by the `support` sequences that hold the pattern, and no other."""
    data, holders, stamps = search.data, closed.holders, closed.stamps.of_item
    items = most = 0
    for sequence in range(sequences):
        if most + sequences - sequence < support:
            break
        stamp, holds = new_stamps(closed.stamps, 1), closed.windows[(sequence + 1) * count - 1].holds
        if inside:
            for extension in range(closed.matcher.elements[index].first, closed.matcher.elements[index].stop):
                stamps[item_of(search.path[extension])] = stamp
        first, stop = _slot_range(closed, search, sequence * count, count, index, inside)
        search.state[0].records += stop - first
        for itemset in range(first, stop):
            if not _slot_fits(closed, search, sequence * count, count, index, inside, itemset):
                continue
            for entry in range(data.itemset_start[itemset], data.itemset_start[itemset + 1]):
                item = data.entries[entry].item
                if stamps[item] != stamp:
                    stamps[item], closed.seen[items] = stamp, item
                    items += holders[item] == 0
                    holders[item] = holders[item] + 1 if holds else max(holders[item], support) + 1
                    most = max(most, holders[item])
    found = False
    for place in range(items):
        if not found and holders[closed.seen[place]] == support:
            found = not is_whole or _is_allowed(closed, search, count, closed.seen[place], index, inside, support)
        holders[closed.seen[place]] = 0
    return found


@kernel
def _is_allowed(closed: Closed, search: Search, count: int, item: int, index: int, inside: bool, support: int) -> bool:
    """Whether the pattern meets the other constraints with the item in this slot."""
    elements, length = closed.matcher.elements, closed.matcher.elements[count - 1].stop
    for extension in range(length):
        closed.parent[extension] = search.path[extension]
    first = elements[index].first if index < count else length
    spell_insertion(search.path, closed.parent, length, item, first, elements[index].stop if inside else first)
    is_allowed = not (is_rejected(search, length + 1) or hooks.rejects_support(search, length + 1, support) != 0)
    for extension in range(length):
        search.path[extension] = closed.parent[extension]
    return is_allowed


CONSTRAINT = PatternConstraint(
    value=SWITCH,
    meaning="Omit a pattern if one with one more item is held by the same sequences.",
    words=lambda _, terms: f"No pattern with one more item occurs in just the same {terms.sequences}.",
    allows_twins=Twins.ANYWHERE,
    # Dominance skips a pattern only for a twin, so under `closed` it loses nothing, whatever the measure.
    narrow=lambda question, _: question.plus(Closed())._replace(
        bars_twinned=True, sound=question.sound | {"dominance"}
    ),
)
