"""Finds given patterns in a database: each sequence's best match, or else every occasion, with the events in it."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from copy import copy
from typing import NamedTuple

import numpy as np

from ...model.database import QDatabase
from ...model.extensions import NO_ITEM, PatternArray, item_of, opens_itemset
from ...model.limits import UNLIMITED
from ...native import Array, Struct, entry_point, kernel, struct
from ..state import MatchLimits, Search, has_room, is_out_of_room
from ..structures.buffers import fixed, growing
from ..structures.indexed_database import indexed
from ..tuning import MATCHING_SLICE, PATTERNS_PER_THREAD
from ..workspace import Workspace
from .markers import best_marker
from .matcher import Matcher, count_holders, mark_matches, next_occasion, place_elements, start_matching

_SUPPORTS, _SUMS, _SHARES, _ENTRIES = range(4)  # what is wanted of a pattern
_GIVEN = struct(
    first=np.int64,  # the pattern's first extension
    length=np.int64,
    share_stop=np.int64,  # the share after its last
    support=np.int64,  # if only that is wanted: at first, the most to count to
    matches=np.int64,  # how many count
    utility=np.int64,  # and what they earn
)
_SHARE = struct(
    sequence=np.int64,
    utility=np.int64,  # of the match
)


class Matches(NamedTuple):
    """The matches of one pattern that count: the best in each sequence that holds it, or every occasion."""

    sequences: Array
    shares: Array  # what each match earns
    entries: Array  # a row of entry positions for each

    def by_sequence(self) -> tuple[Array, Array]:
        """The sequences that have any, and what each gives."""
        if (is_last := self.sequences[1:] != self.sequences[:-1]).all():
            return self.sequences, self.shares
        firsts = np.flatnonzero(np.append(True, is_last))
        return self.sequences[firsts], np.add.reduceat(self.shares, firsts)


class Sums(NamedTuple):
    """By pattern."""

    supports: Array
    matches: Array  # how many count
    utilities: Array  # what those earn


class Shares(NamedTuple):
    """What each of many patterns earns in each sequence that holds it: a sparse table, pattern by pattern."""

    starts: Array  # by pattern, and one more: its first cell
    sequences: Array  # by cell
    utilities: Array  # by cell


class _Matching(NamedTuple):
    longest: int  # no sequence holds a longer pattern
    extensions: Array = growing(np.int32)
    given: Array = growing(_GIVEN)
    shares: Array = growing(_SHARE)
    entries: Array = growing(np.int32)  # of the matches, if a lone pattern's are wanted
    done: Array = fixed(np.int64)  # how many patterns have their shares
    matcher: Matcher = Matcher()

    @entry_point
    def match(self, search: Search, count: int, wanted: int) -> None:
        until = search.state[0].records + MATCHING_SLICE
        while self.done[0] < count and search.state[0].records < until:
            given, is_possible = self.given[self.done[0]], True
            given.share_stop = self.given[self.done[0] - 1].share_stop if self.done[0] > 0 else 0
            for extension in range(min(given.length, self.longest)):
                search.path[extension] = self.extensions[given.first + extension]
                is_possible &= item_of(search.path[extension]) != NO_ITEM
            support = given.matches = given.utility = 0
            if is_possible and given.length <= self.longest:
                if wanted == _SUPPORTS:
                    support = count_holders(self.matcher, search, given.length, given.support)
                else:
                    support = _add_matches(self, search, given, wanted)
            if is_out_of_room(search):
                return
            given.support = support
            self.done[0] += 1


@kernel
def _add_matches(matching: _Matching, search: Search, given: Struct, wanted: int) -> int:
    """Returns the pattern's support."""
    (first, stop), support = start_matching(matching.matcher, search, given.length), 0
    for occurrence in range(first, stop):
        if not place_elements(matching.matcher, search, occurrence):
            continue
        marker, marker_stop = mark_matches(matching.matcher, search, 0)
        support += marker < marker_stop
        if not search.keeps_latest and marker < marker_stop:
            marker = best_marker(search.markers, marker, marker_stop)
        while marker < marker_stop and not is_out_of_room(search):
            given.matches += 1
            given.utility += search.markers[marker].utility
            if wanted != _SUMS:
                sequence = search.data.occurrences[occurrence].row
                _add_share(matching, search, given, sequence, marker, given.length if wanted == _ENTRIES else 0)
            marker = next_occasion(search.markers, marker, marker_stop) if search.keeps_latest else marker_stop
        if is_out_of_room(search):
            break
    return support


@kernel
def _add_share(matching: _Matching, search: Search, given: Struct, sequence: int, marker: int, entries: int) -> None:
    count, first = given.share_stop + 1, matching.given[matching.done[0] - 1].share_stop if matching.done[0] > 0 else 0
    if entries == 0 and given.share_stop > first and matching.shares[count - 2].sequence == sequence:
        matching.shares[count - 2].utility += search.markers[marker].utility  # a further occasion
    elif has_room(search, matching.shares, count) and has_room(search, matching.entries, count * entries):
        share = matching.shares[given.share_stop]
        share.sequence, share.utility = sequence, search.markers[marker].utility
        if entries:
            _read_back(matching, search, marker, given.share_stop * entries, given.length)
        given.share_stop = count


@kernel
def _read_back(matching: _Matching, search: Search, marker: int, base: int, length: int) -> None:
    markers = search.markers
    at = markers[marker].next - 1
    for extension in range(length - 1, -1, -1):
        while search.data.entries[at].item != item_of(search.path[extension]):
            at -= 1
        matching.entries[base + extension] = at
        if opens_itemset(search.path[extension]) and extension > 0:
            marker = markers[marker].link
            at = markers[marker].next - 1


class MatchFinder:
    """For one database under its limits on matches."""

    def __init__(self, db: QDatabase, limits: MatchLimits) -> None:
        data, self._sizes = indexed(db)
        self._search = Search(data, limits)
        self.check: Callable[[], None] = lambda: None  # is called now and then, and may raise
        self._space = Workspace(_Matching(self._sizes.longest), self._search, self._sizes)

    def of_occasions(self) -> MatchFinder:
        """One that finds every occasion, in place of each sequence's best match."""
        return self._other(self._search._replace(keeps_latest=True))

    def _other(self, search: Search) -> MatchFinder:
        """With the same index, and buffers of its own."""
        other = copy(self)
        other._search, other._space = search, Workspace(_Matching(self._sizes.longest), search, self._sizes)
        return other

    def sums(self, patterns: PatternArray, threads: int = 1) -> Sums:
        given = self._on_threads(patterns, _SUMS, 0, threads)
        return Sums(*(given[name].copy() for name in ("support", "matches", "utility")))

    def shares(self, patterns: PatternArray) -> Shares:
        """Scores many patterns, sequence by sequence."""
        return self._shares(patterns, _SHARES)

    def matches(self, extensions: Array) -> Matches:
        _, sequences, utilities = self._shares(PatternArray.of([extensions]), _ENTRIES)
        entries = self._space.tool.entries[: len(sequences) * len(extensions)]
        return Matches(sequences, utilities, entries.reshape(len(sequences), len(extensions)).copy())

    def entries_of(self, item: int) -> Array:
        data = self._space.search.data
        return data.occurrences["entry"][data.occurrence_start[item] : data.occurrence_start[item + 1]]

    def supports(self, patterns: PatternArray, most: Array | int = UNLIMITED, threads: int = 1) -> Array:
        """Each is counted up to one more than its `most`."""
        return self._on_threads(patterns, _SUPPORTS, most, threads)["support"].copy()

    def _on_threads(self, patterns: PatternArray, wanted: int, most: Array | int, threads: int) -> Array:
        threads, given = min(threads, len(patterns) // PATTERNS_PER_THREAD + 1), np.empty(len(patterns), _GIVEN)
        if threads == 1:
            return self._match(patterns, wanted, most)

        def match(thread: int) -> None:
            part = slice(thread, None, threads)
            limits = np.broadcast_to(most, len(patterns))[part]
            given[part] = self._other(self._search)._match(patterns.take(part), wanted, limits)

        with ThreadPoolExecutor(threads) as pool:
            list(pool.map(match, range(threads)))
        return given

    def _shares(self, patterns: PatternArray, wanted: int) -> Shares:
        starts = np.append(0, self._match(patterns, wanted)["share_stop"])
        cells = self._space.tool.shares[: starts[-1]]
        return Shares(starts, cells["sequence"].astype(np.int32), cells["utility"].copy())

    def _match(self, patterns: PatternArray, wanted: int, most: Array | int = 0) -> Array:
        space, count, patterns = self._space, len(patterns), patterns.packed()
        space.reserve(space.tool.extensions, len(patterns.extensions))
        space.reserve(space.tool.given, count)
        space.tool.extensions[: len(patterns.extensions)] = patterns.extensions
        space.tool.given["first"][:count], space.tool.given["length"][:count] = patterns.firsts, patterns.lengths
        space.tool.given["support"][:count], space.tool.done[0] = most, 0
        while space.tool.done[0] < count:
            self.check()
            space.call(_Matching.match, count, wanted)
        return space.tool.given[:count]
