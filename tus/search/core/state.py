"""What the walk shares with every feature: the database, the rules, the list and the projections on the path.

The cut is the least utility that can still enter the answer: the paper's threshold ξ, or one unit more
where a tie with it loses. It never falls.
"""

from typing import NamedTuple

from numpy import empty, int32, int64

from ...model.database import ENTRY
from ...model.limits import UNLIMITED
from ...native import Array, Features, Record, address_of, kernel, record
from .buffers import fixed, growing, per_position
from .corpus import OCCURRENCE, Corpus
from .listing import Listing
from .markers import MARKER

HUGE = 2**62  # above any utility

# A row is a projected sequence: markers `first` to `stop`, and the entries from the pivot to `end`. `bound` is the
# most that it adds to a descendant in the answer. Under `within`, a sequence has several rows in a run.
ROW = record(bound=int64, sequence=int32, first=int32, stop=int32, end=int32)
# Once a child is `scored`, it has its utility, and `bound` limits its descendants. Until then that is its SWU.
# `first` to `stop` are the occurrences of its ending item.
CHILD = record(
    utility=int64, bound=int64, step=int32, support=int32, first=int32, stop=int32, scored=int32, offered=int32
)
# A node on the path from the root, and its part of each stack. It reads its parent's entries, or the
# database's when `in_corpus`, until a strategy deletes some and so has to copy the rest.
FRAME = record(
    depth=int64,
    length=int64,
    min_support=int64,  # of a descendant in the answer
    in_corpus=int64,
    lost_markers=int64,
    first_row=int64,
    row_stop=int64,
    marker_stop=int64,
    first_entry=int64,
    entry_stop=int64,
    occurrence_stop=int64,
    next_child=int64,
    child_stop=int64,
)
STATE = record(
    depth=int64, nodes=int64, candidates=int64, records=int64, full_buffer=int64, needed=int64, largest_gain=int64
)


class Rules(NamedTuple):
    """The constraints that are read in the innermost loops."""

    min_support: int = 1
    min_length: int = 1
    max_length: int = UNLIMITED
    # By itemset, or empty where there is no such limit.
    earliest: Array = empty(0, int32)  # where the element before one here can lie
    latest: Array = empty(0, int32)  # where a match that starts here can end

    @property
    def has_gap_limit(self) -> bool:
        return len(self.earliest) > 0

    @property
    def has_windows(self) -> bool:
        return len(self.latest) > 0

    @property
    def limits_matches(self) -> bool:
        return self.has_gap_limit or self.has_windows


class Search(NamedTuple):
    corpus: Corpus
    rules: Rules
    listing: Listing
    features: Features
    state: Array = fixed(STATE)
    path: Array = per_position(int32)  # the steps of the pattern at hand
    frames: Array = per_position(FRAME)  # by depth, from 1
    rows: Array = growing(ROW)
    markers: Array = growing(MARKER)
    entries: Array = growing(ENTRY)
    children: Array = growing(CHILD)
    occurrences: Array = growing(OCCURRENCE)


@kernel
def cut_of(search: Search) -> int:
    return search.listing.state[0].cut


@kernel
def ask_for_room(search: Search, buffer: Array, needed: int) -> None:
    """The caller then unwinds; Python grows the buffer and repeats the step."""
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
def entries_of(search: Search, frame: Record) -> Array:
    return search.corpus.entries if frame.in_corpus else search.entries


@kernel
def after_pivot(search: Search, row: Record) -> int:
    """The row's first entry. The pivot is where the first match of the prefix ends."""
    return int(search.markers[row.first].next)


@kernel
def marker_end(search: Search, row: Record, marker: int) -> int:
    """The entries from this marker to the row's next one end here."""
    return search.markers[marker + 1].next if marker + 1 < row.stop else row.end
