"""What the walk shares with every feature: the database, the cutoffs, the list and the projections on the path.

A pattern's score is what it is ranked by: its utility, unless a measure says otherwise.
The threshold is the least score that can still enter the answer: the paper's ξ, or one unit more
where a tie with it loses. It never falls.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy import empty, int32, int64

from ..model.database import ENTRY
from ..model.limits import UNLIMITED
from ..native import Array, Features, Struct, address_of, kernel, struct
from .structures.buffers import fixed, growing, per_position
from .structures.indexed_database import OCCURRENCE, IndexedDatabase
from .toplist.entry import PATTERN, ListBuffers

# Where a match of the prefix can end.
MARKER = struct(
    utility=int64,  # of the best match that ends here
    peu=int64,  # that, plus the remaining utility; set by the blacklist
    itemset=int32,  # where the match ends
    last=int32,  # the last itemset that it can go on to under `within`, or UNLIMITED; see `Search.keeps_latest`
    link=int32,  # the same match's marker for the previous element, or NONE
    next=int32,  # the entry after the match
)
# A projected sequence.
ROW = struct(
    bound=int64,  # the most that it adds to a descendant in the answer
    sequence=int32,
    first=int32,  # its first marker, which is the pivot
    stop=int32,  # the marker after its last
    end=int32,  # the entry after its last
)
CHILD = struct(
    score=int64,  # once it is scored
    bound=int64,  # on its descendants' scores, once it is scored; until then its SWU
    extension=int32,  # what it adds to its parent
    support=int32,
    first=int32,  # the first occurrence of its ending item in the parent's projection
    stop=int32,  # the occurrence after the last
    scored=int32,  # whether its score is known; BUILT if it was projected for that
    offered=int32,  # whether the list has seen it
)
# A node on the path from the root, and its part of each stack.
FRAME = struct(
    depth=int64,  # its place among the frames
    length=int64,  # of its pattern
    min_support=int64,  # of a descendant in the answer
    in_database=int64,  # whether it reads the database's entries; deleting some means copying the rest
    is_taken_over=int64,  # whether a feature holds its projection in a form of its own
    is_skipped=int64,  # whether a feature has spared the search of its descendants
    lost_markers=int64,  # whether pruning has dropped any
    first_row=int64,  # its first projected sequence
    row_stop=int64,  # the one after its last
    marker_stop=int64,  # the marker after its last
    first_entry=int64,  # the first entry of its own copy
    entry_stop=int64,  # the entry after that copy
    occurrence_stop=int64,  # the occurrence after those of its children
    next_child=int64,  # the first child that has not been entered
    child_stop=int64,  # the child after its last
)
STATE = struct(
    depth=int64,  # of the walk; 0 when it has nothing to do
    nodes=int64,  # the patterns whose children were looked for
    candidates=int64,  # the patterns whose matches were built
    records=int64,  # the entries and markers scanned
    full_buffer=int64,  # the address of a buffer that was too small, or 0
    needed=int64,  # the length that it needs
    least_entered=int64,  # in a trial round, no child with a lower bound is entered
    longest=int64,  # in a trial round, no longer pattern is looked for
    offered_up_to=int64,  # trial rounds have offered every pattern of up to so many items
    front_size=int64,  # see `matching.markers`
    largest_gain=int64,  # the largest utility of an entry, or 0 until it is needed, or UNBOUNDED
)


BUILT = 2
UNBOUNDED = -1  # nothing is known of what one more item adds to a score
_ABSENT: Any = 0  # matching alone needs no list and no features


_NO_LIMIT = empty(0, int32)


class MatchLimits(NamedTuple):
    """Each is an array by itemset, and is empty where there is no such limit. `matching.limits` reads them."""

    first_before: Array = _NO_LIMIT  # the first itemset where the element before one here can lie
    last_before: Array = _NO_LIMIT  # the last such itemset
    window_end: Array = _NO_LIMIT  # the last itemset of a match that starts here

    @property
    def has_gap_limit(self) -> bool:
        return len(self.first_before) > 0 or len(self.last_before) > 0

    @property
    def has_windows(self) -> bool:
        return len(self.window_end) > 0

    @property
    def has_any(self) -> bool:
        return self.has_gap_limit or self.has_windows

    def joined(self, other: MatchLimits) -> MatchLimits:
        """The matches that both allow."""
        pairs = zip(self, other, (np.maximum, np.minimum, np.minimum), strict=True)
        return MatchLimits(*(stricter(a, b) if len(a) and len(b) else max(a, b, key=len) for a, b, stricter in pairs))


class Cutoffs(NamedTuple):
    """The constraints on a pattern's support and length, which are read in the innermost loops."""

    min_support: int = 1
    min_length: int = 1
    max_length: int = UNLIMITED


class Search(NamedTuple):
    data: IndexedDatabase
    limits: MatchLimits
    cutoffs: Cutoffs = Cutoffs()
    top: ListBuffers = _ABSENT
    features: Features = _ABSENT
    # Whether a marker stands for the match that comes latest, and not the best. Its `last` is then where that starts.
    keeps_latest: int = False
    # Whether a pattern is offered only after its node is looked at, which may show at no cost that it has a twin.
    offers_late: int = False
    state: Array = fixed(STATE)
    path: Array = per_position(int32)  # the extensions of the pattern at hand
    offered: Array = fixed(PATTERN)  # its figures, while it is offered to the list
    frames: Array = per_position(FRAME)  # by depth, from 1
    rows: Array = growing(ROW)
    markers: Array = growing(MARKER)
    front: Array = growing(int32)  # of markers
    entries: Array = growing(ENTRY)  # those that the blacklist has kept
    children: Array = growing(CHILD)
    occurrences: Array = growing(OCCURRENCE)  # of the children's ending items


@kernel
def threshold_of(search: Search) -> int:
    return search.top.state[0].threshold


@kernel
def ask_for_room(search: Search, buffer: Array, needed: int) -> None:
    """The caller then unwinds; Python grows the buffer and repeats the call."""
    search.state[0].full_buffer, search.state[0].needed = address_of(buffer), needed


@kernel
def has_room(search: Search, buffer: Array, needed: int) -> bool:
    if needed > len(buffer):
        ask_for_room(search, buffer, needed)
    return needed <= len(buffer)


@kernel
def is_out_of_room(search: Search) -> bool:
    return search.state[0].full_buffer != 0


@kernel
def entries_of(search: Search, frame: Struct) -> Array:
    return search.data.entries if frame.in_database else search.entries


@kernel
def after_pivot(search: Search, row: Struct) -> int:
    """The row's first entry. The pivot is where the first match of the prefix ends."""
    return int(search.markers[row.first].next)


@kernel
def marker_end(search: Search, row: Struct, marker: int) -> int:
    """The entries from this marker to the row's next one end here."""
    return search.markers[marker + 1].next if marker + 1 < row.stop else row.end


@kernel
def report_to(search: Search, other: Search) -> None:
    """Hand on the work done in another database, and its need of room."""
    state, others = search.state[0], other.state[0]
    state.records += others.records
    if others.full_buffer:
        state.full_buffer, state.needed = others.full_buffer, others.needed
    others.records = others.full_buffer = 0
