"""Finds a given pattern, the one in `Search.path`, in the database."""

from typing import NamedTuple

from numpy import int32, int64

from ...model.extensions import item_of, opens_itemset
from ...model.limits import UNLIMITED
from ...native import Array, Struct, kernel, struct
from ..state import Search, has_room, is_out_of_room
from ..structures.buffers import fixed, per_position
from ..structures.indexed_database import IndexedDatabase, prefetch_entries, sequence_entries
from ..tuning import LONGEST_SIEVE, PREFETCHED_ROWS
from .limits import has_limits
from .markers import NONE, best_before, best_marker, mark_first, mark_following

# One itemset of the pattern.
ELEMENT = struct(
    first=int32,  # its first extension
    stop=int32,  # the extension after its last
    earliest=int32,  # the first itemset of the present sequence where a match can have it
    latest=int32,  # and the last
    cursor=int32,  # in the occurrences of its first item; NONE where reading a short sequence through is quicker
)
MATCHING = struct(
    elements=int64,  # how many the pattern has
    first=int64,  # the first occurrence of its rarest item
    sieve=int64,  # a cursor in the occurrences of its second rarest item, which rule out most sequences
    sieve_stop=int64,  # where those end
)


class Matcher(NamedTuple):
    state: Array = fixed(MATCHING)
    elements: Array = per_position(ELEMENT)


@kernel
def _split_elements(path: Array, length: int, elements: Array) -> int:
    """Note the extensions of each itemset of the pattern, and return how many there are."""
    count = 0
    for index in range(length):
        if opens_itemset(path[index]):
            elements[count].first = index
            count += 1
        elements[count - 1].stop = index + 1
    return count


@kernel
def start_matching(matcher: Matcher, search: Search, length: int) -> tuple[int, int]:
    """Only the sequences of these occurrences can hold the pattern. Pass each in turn to `place_elements`."""
    starts, state = search.data.occurrence_start, matcher.state[0]
    first = second = 0
    stop = second_stop = UNLIMITED
    for index in range(length):
        item = item_of(search.path[index])
        begin, end = starts[item], starts[item + 1]
        if end - begin < stop - first:
            first, stop, second, second_stop = begin, end, first, stop
        elif end - begin < second_stop - second and begin != first:
            second, second_stop = begin, end
    # The next rarest item sifts them further, which is far cheaper than reading a sequence.
    sifts = second_stop - second < min(LONGEST_SIEVE * (stop - first), UNLIMITED)
    state.sieve, state.sieve_stop = (second, second_stop) if sifts else (first, stop)
    state.elements, state.first = _split_elements(search.path, length, matcher.elements), first
    for index in range(state.elements):
        item = item_of(search.path[matcher.elements[index].first])
        is_indexed = search.data.has_long_sequences != 0 and starts[item + 1] - starts[item] <= LONGEST_SIEVE * (
            stop - first
        )
        matcher.elements[index].cursor = starts[item] if is_indexed else NONE
    return first, stop


@kernel
def _passes_sieve(occurrences: Array, state: Struct, sequence: int) -> bool:
    at = state.sieve
    while at < state.sieve_stop and occurrences[at].row < sequence:
        at += 1
    state.sieve = at
    return at < state.sieve_stop and occurrences[at].row == sequence


@kernel
def find_element(data: IndexedDatabase, path: Array, element: Struct, itemset: int) -> tuple[int, int]:
    """The entry after the element's last item in this itemset (NONE if it is not held), and its utility."""
    extension, utility = int(element.first), 0
    for index in range(data.itemset_start[itemset], data.itemset_start[itemset + 1]):
        if data.entries[index].item == item_of(path[extension]):
            utility += data.entries[index].utility
            extension += 1
            if extension == element.stop:
                return index + 1, utility
    return NONE, 0


@kernel
def _seek(data: IndexedDatabase, path: Array, element: Struct, entry: int, end: int, direction: int) -> int:
    """The first itemset that holds the element on the way from `entry` to `end`, or NONE."""
    item = item_of(path[element.first])
    while entry != end:
        if data.entries[entry].item == item:
            itemset = data.entries[entry].itemset
            if element.stop - element.first == 1 or find_element(data, path, element, itemset)[0] != NONE:
                return itemset
        entry += direction
    return NONE


@kernel
def place_elements(matcher: Matcher, search: Search, occurrence: int) -> bool:
    """Set each element's range in the occurrence's sequence, ignoring any limit on gaps or time.

    False if the sequence does not hold the pattern, or is that of the occurrence before.
    """
    data = search.data
    sequence = data.occurrences[occurrence].row
    search.state[0].records += 1
    if occurrence > matcher.state[0].first and data.occurrences[occurrence - 1].row == sequence:
        return False
    if not _passes_sieve(data.occurrences, matcher.state[0], sequence):
        return False
    coming = data.occurrences[min(occurrence + PREFETCHED_ROWS, len(data.occurrences) - 1)].entry
    prefetch_entries(data.entries, coming - 12, coming + 12)
    begin, end = sequence_entries(data, sequence)
    path, elements, count = search.path, matcher.elements, matcher.state[0].elements
    if end - begin < elements[count - 1].stop:
        return False
    search.state[0].records += end - begin
    entry = begin
    for index in range(count):
        elements[index].earliest = _seek(data, path, elements[index], entry, end, 1)
        if elements[index].earliest == NONE:
            return False
        entry = data.itemset_start[elements[index].earliest + 1]
    entry = end
    for index in range(count - 1, -1, -1):
        elements[index].latest = _seek(data, path, elements[index], entry - 1, begin - 1, -1)
        entry = data.itemset_start[elements[index].latest]
    return True


@kernel
def _occurrence_from(data: IndexedDatabase, item: int, near: int, entry: int) -> int:
    """The item's first occurrence at or after this entry."""
    place = int(near)
    while place > data.occurrence_start[item] and data.occurrences[place - 1].entry >= entry:
        place -= 1
    while place < data.occurrence_start[item + 1] and data.occurrences[place].entry < entry:
        place += 1
    return place


@kernel
def mark_matches(matcher: Matcher, search: Search, top: int) -> tuple[int, int]:
    """Push the markers of each placed element from `top` on, and return the range of the last one's."""
    data, path, first, stop, start = search.data, search.path, top, top, 0
    for index in range(matcher.state[0].elements):
        element = matcher.elements[index]
        lowest, highest = max(element.earliest, start), int(element.latest)
        if lowest > highest or not has_room(search, search.markers, top + highest - lowest + 1):
            return top, top
        cursor, best = first, NONE
        item, alone = item_of(path[element.first]), element.stop - element.first == 1
        begin, end = int(data.itemset_start[lowest]), int(data.itemset_start[highest + 1])
        is_indexed = element.cursor != NONE
        if is_indexed:
            element.cursor = begin = _occurrence_from(data, item, element.cursor, begin)
            end = _occurrence_from(data, item, begin, end)
        for place in range(begin, end):
            at = int(data.occurrences[place].entry) if is_indexed else place
            entry = data.entries[at]
            if entry.item != item:
                continue
            itemset = entry.itemset
            after, utility = (at + 1, entry.utility) if alone else find_element(data, path, element, itemset)
            if after == NONE:
                continue
            if index > 0:
                cursor, best = best_before(search, first, stop, cursor, best, itemset)
                top = mark_following(search, best, top, utility, itemset, after)
            else:
                mark_first(search, top, utility, itemset, after)
                top += 1
        search.state[0].records += highest - lowest + 1
        first, stop = stop, top
        if first == stop:
            break
        start = search.markers[first].itemset + 1
    return first, stop


@kernel
def best_match(matcher: Matcher, search: Search) -> int:
    """The marker of the placed sequence's best match, or NONE. Uses the marker stack."""
    first, stop = mark_matches(matcher, search, 0)
    return best_marker(search.markers, first, stop) if first < stop and not is_out_of_room(search) else NONE


@kernel
def evaluate(matcher: Matcher, search: Search, length: int, max_support: int) -> tuple[int, int]:
    """The pattern's utility and support; a support of 0 if it passes `max_support`. Uses the marker stack."""
    first, stop = start_matching(matcher, search, length)
    utility = support = 0
    for occurrence in range(first, stop):
        if place_elements(matcher, search, occurrence):
            best = best_match(matcher, search)
            if best != NONE:
                utility, support = utility + search.markers[best].utility, support + 1
            if support > max_support or is_out_of_room(search):
                return 0, 0
    return utility, support


@kernel
def count_holders(matcher: Matcher, search: Search, length: int, most: int) -> int:
    """The pattern's support, or one more than `most`. Quicker than `evaluate` where no limit applies."""
    first, stop = start_matching(matcher, search, length)
    is_limited, support = has_limits(search.limits), 0
    for occurrence in range(first, stop):
        if place_elements(matcher, search, occurrence):
            support += not is_limited or best_match(matcher, search) != NONE
            if support > most or is_out_of_room(search):
                break
    return support


@kernel
def next_occasion(markers: Array, marker: int, stop: int) -> int:
    """Under `Search.keeps_latest`: the first of the markers up to `stop` whose match starts after this one's."""
    end = markers[marker].itemset
    while marker < stop and markers[marker].last <= end:
        marker += 1
    return marker


@kernel
def count_occasions(matcher: Matcher, search: Search) -> tuple[int, int]:
    """Those of the placed sequence, and their total, under `Search.keeps_latest`. Uses the marker stack."""
    (marker, stop), occasions, total = mark_matches(matcher, search, 0), 0, 0
    while marker < stop and not is_out_of_room(search):
        occasions, total = occasions + 1, total + search.markers[marker].utility
        marker = next_occasion(search.markers, marker, stop)
    return occasions, total
