"""Finds each sequence's best match of given patterns: what it earns, and the events in it."""

from typing import NamedTuple

import numpy as np

from ...model.database import QDatabase
from ...model.limits import UNLIMITED
from ...model.steps import NO_ITEM, PatternArray, item_of, opens_itemset
from ...native import Array, Struct, entry_point, kernel, struct
from ..state import MatchLimits, Search, has_room, is_out_of_room
from ..structures.buffers import fixed, growing
from ..structures.indexed_database import indexed
from ..workspace import Workspace
from .markers import NONE
from .matcher import Matcher, best_match, count_holders, place_elements, start_matching

_RECORDS_AT_ONCE = 20_000_000  # between two returns to Python, where Ctrl-C is seen
_SUPPORTS, _SHARES, _ENTRIES = range(3)  # what is wanted of a pattern
_GIVEN = struct(
    first=np.int64,  # the pattern's first step
    length=np.int64,
    share_stop=np.int64,  # the share after its last
    support=np.int64,  # if only that is wanted: at first, the most to count to
)
_SHARE = struct(
    sequence=np.int64,
    utility=np.int64,  # of its best match
)


class Matches(NamedTuple):
    """The best match in each sequence that holds one pattern."""

    sequences: Array
    shares: Array  # what each match earns
    entries: Array  # a row of entry positions for each

    def largest_first(self) -> "Matches":
        order = np.argsort(-self.shares, kind="stable")
        return Matches(*(column[order] for column in self))


class Shares(NamedTuple):
    """What each of many patterns earns in each sequence that holds it: a sparse table, pattern by pattern."""

    starts: Array  # by pattern, and one more: its first cell
    sequences: Array  # by cell
    utilities: Array  # by cell

    @property
    def supports(self) -> Array:
        return np.diff(self.starts)

    @property
    def totals(self) -> Array:
        return np.diff(np.append(0, np.cumsum(self.utilities))[self.starts])


class _Matching(NamedTuple):
    longest: int  # no sequence holds a longer pattern
    steps: Array = growing(np.int32)
    given: Array = growing(_GIVEN)
    shares: Array = growing(_SHARE)
    entries: Array = growing(np.int32)  # of the matches, if a lone pattern's are wanted
    done: Array = fixed(np.int64)  # how many patterns have their shares
    matcher: Matcher = Matcher()

    @entry_point
    def match(self, search: Search, count: int, wanted: int) -> None:
        until = search.state[0].records + _RECORDS_AT_ONCE
        while self.done[0] < count and search.state[0].records < until:
            given, is_possible = self.given[self.done[0]], True
            given.share_stop = self.given[self.done[0] - 1].share_stop if self.done[0] > 0 else 0
            for step in range(min(given.length, self.longest)):
                search.path[step] = self.steps[given.first + step]
                is_possible &= item_of(search.path[step]) != NO_ITEM
            support = 0
            if is_possible and given.length <= self.longest:
                if wanted == _SUPPORTS:
                    support = count_holders(self.matcher, search, given.length, given.support)
                else:
                    _add_shares(self, search, given, given.length if wanted == _ENTRIES else 0)
            if is_out_of_room(search):
                return
            given.support = support
            self.done[0] += 1


@kernel
def _add_shares(matching: _Matching, search: Search, given: Struct, entries_each: int) -> None:
    first, stop = start_matching(matching.matcher, search, given.length)
    for occurrence in range(first, stop):
        if not place_elements(matching.matcher, search, occurrence):
            continue
        best = best_match(matching.matcher, search)
        count = given.share_stop + 1
        fits = has_room(search, matching.shares, count) and has_room(search, matching.entries, count * entries_each)
        if not fits or is_out_of_room(search):
            return
        if best != NONE:
            share = matching.shares[given.share_stop]
            share.sequence, share.utility = search.data.occurrences[occurrence].row, search.markers[best].utility
            if entries_each:
                _read_back(matching, search, best, given.share_stop * entries_each, given.length)
            given.share_stop = count


@kernel
def _read_back(matching: _Matching, search: Search, marker: int, base: int, length: int) -> None:
    markers = search.markers
    at = markers[marker].next - 1
    for step in range(length - 1, -1, -1):
        while search.data.entries[at].item != item_of(search.path[step]):
            at -= 1
        matching.entries[base + step] = at
        if opens_itemset(search.path[step]) and step > 0:
            marker = markers[marker].link
            at = markers[marker].next - 1


class MatchFinder:
    """For one database under its limits on matches."""

    def __init__(self, db: QDatabase, limits: MatchLimits) -> None:
        data, sizes = indexed(db)
        self._space = Workspace(_Matching(sizes.longest), Search(data, limits), sizes)

    def shares(self, patterns: PatternArray) -> Shares:
        """Scores many patterns, sequence by sequence."""
        return self._shares(patterns, _SHARES)

    def matches(self, steps: Array) -> Matches:
        _, sequences, utilities = self._shares(PatternArray.of([steps]), _ENTRIES)
        entries = self._space.tool.entries[: len(sequences) * len(steps)]
        return Matches(sequences, utilities, entries.reshape(len(sequences), len(steps)).copy())

    def entries_of(self, item: int) -> Array:
        data = self._space.search.data
        return data.occurrences["entry"][data.occurrence_start[item] : data.occurrence_start[item + 1]]

    def supports(self, patterns: PatternArray, most: Array | int = UNLIMITED) -> Array:
        """Each is counted up to one more than its `most`."""
        return self._match(patterns, _SUPPORTS, most)["support"].copy()

    def _shares(self, patterns: PatternArray, wanted: int) -> Shares:
        starts = np.append(0, self._match(patterns, wanted)["share_stop"])
        cells = self._space.tool.shares[: starts[-1]]
        return Shares(starts, cells["sequence"].astype(np.int32), cells["utility"].copy())

    def _match(self, patterns: PatternArray, wanted: int, most: Array | int = 0) -> Array:
        space, count = self._space, len(patterns)
        space.reserve(space.tool.steps, len(patterns.steps))
        space.reserve(space.tool.given, count)
        space.tool.steps[: len(patterns.steps)] = patterns.steps
        space.tool.given["first"][:count], space.tool.given["length"][:count] = patterns.firsts, patterns.lengths
        space.tool.given["support"][:count], space.tool.done[0] = most, 0
        while space.tool.done[0] < count:
            space.call(_Matching.match, count, wanted)
        return space.tool.given[:count]
