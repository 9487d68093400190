"""The arrays that the search works on.

A pattern is a run of steps. A step is `2 * item + 1` when the item opens an itemset
(S-concatenation) and `2 * item` when it joins the last one (I-concatenation).

The cut is the least utility that can still enter the answer. It never falls.
"""

from typing import NamedTuple

from numpy import int32, int64

from ..native import Array, Record, kernel, prefetch, record

NONE = -1
UNLIMITED = 2**31 - 1
HUGE = 2**62  # above any utility
LOOK_AHEAD = 8  # rows; far enough for a prefetch to arrive in time

# An item in a sequence. Itemsets are numbered through the whole database.
ENTRY = record(item=int32, itemset=int32, utility=int64)
OCCURRENCE = record(row=int32, entry=int32)
# Where a match of the prefix ends, and the best utility of such a match. `next` is the entry after it,
# `link` that match's marker for the previous element, and `reach` adds the remaining utility.
MARKER = record(utility=int64, reach=int64, itemset=int32, link=int32, next=int32)
# A projected sequence: markers `first` to `stop`, and the entries from the first marker to `end`.
ROW = record(bound=int64, sequence=int32, first=int32, stop=int32, end=int32)
# `bound` limits the child's descendants; `first` to `stop` are the occurrences of its item.
CHILD = record(utility=int64, bound=int64, step=int32, support=int32, first=int32, stop=int32)
# A node on the path from the root, and its part of each stack. It reads its parent's entries, or the
# database's when `in_corpus`, until the blacklist makes it copy them.
FRAME = record(
    length=int64,
    in_corpus=int64,
    apart=int64,  # see `pairing`
    first_row=int64,
    row_stop=int64,
    marker_stop=int64,
    first_entry=int64,
    entry_stop=int64,
    occurrence_stop=int64,
    next_child=int64,
    child_stop=int64,
)
# Sums over rows, for a step and for an item. `row_*` and `high` hold what the row last seen has added.
TALLY = record(utility=int64, bound=int64, spu=int64, row_utility=int64, row_bound=int64, row=int32, support=int32)
WEIGHT = record(bound=int64, high=int64, support=int32, count=int32)
# An itemset of a pattern: its steps, and the range of itemsets where one sequence can hold it.
ELEMENT = record(first=int32, stop=int32, earliest=int32, latest=int32)
WINDOW = record(offset=int64, sequence=int32, earliest=int32, latest=int32)
PLACE = record(ahead=int32, behind=int32)
CURSOR = record(marker=int32, element=int32)
PAIR = record(key=int64, value=int64)
# `tried` counts the steps whose deletion recovery has dealt with.
LISTED = record(utility=int64, hash=int64, first=int64, length=int32, support=int32, tried=int32)
# `rank` is how many utilities decide the cut (0 fixes it); `margin` is 1 where a tie with the last loses.
LIST_STATE = record(cut=int64, rank=int64, margin=int64, count=int64, used=int64, ranked=int64, queued=int64)
# `widest_skip` is the most rows that a node skipped by dominance had. `short` names a buffer to grow.
# `sieve` walks the occurrences of a pattern's second rarest item.
STATE = record(
    command=int64,
    argument=int64,
    depth=int64,
    nodes=int64,
    records=int64,
    widest_skip=int64,
    stamp=int64,
    sieve=int64,
    sieve_stop=int64,
    short=int64,
    needed=int64,
)


class Corpus(NamedTuple):
    """The database, with each item's occurrences. Threads share it."""

    entries: Array
    itemset_start: Array  # itemset -> entry
    sequence_start: Array  # sequence -> itemset
    occurrences: Array
    occurrence_start: Array  # item -> occurrence


class Rules(NamedTuple):
    """The strategies that are on, and the constraints."""

    blacklist: int
    sort: int
    offer_early: int
    trim: int
    dominance: int
    pairing: int  # the shortest rows worth aligning, or NONE
    has_losses: int  # some utility is negative
    min_support: int
    min_length: int
    max_length: int
    max_gap: int
    closed: int
    required: Array


class Listing(NamedTuple):
    """The paper's TUSList."""

    state: Array
    patterns: Array
    steps: Array
    table: Array  # open addressing; a pattern's index plus one
    best: Array  # heap of the highest utilities
    queue: Array  # heap of the patterns that await recovery


class Stacks(NamedTuple):
    """Buffers that grow on demand."""

    entries: Array
    markers: Array
    rows: Array
    occurrences: Array
    children: Array
    cursors: Array
    windows: Array
    places: Array


ENTRIES, MARKERS, ROWS, OCCURRENCES, CHILDREN, CURSORS, WINDOWS, PLACES, LISTING = range(9)
STACK_TYPES = (ENTRY, MARKER, ROW, OCCURRENCE, CHILD, CURSOR, WINDOW, PLACE)


class Scratch(NamedTuple):
    """Buffers whose size the longest sequence or the number of items settles."""

    frames: Array
    path: Array
    elements: Array
    remaining: Array
    costs: Array
    heap: Array
    tallies: Array  # all zero between uses, as are `weights` and `slots`
    weights: Array
    slots: Array
    allowed: Array
    stamps: Array
    touched: Array


class Search(NamedTuple):
    corpus: Corpus
    rules: Rules
    listing: Listing
    stacks: Stacks
    scratch: Scratch
    state: Array


@kernel
def has_room(state: Array, name: int, buffer: Array, needed: int) -> bool:
    """If not, the caller unwinds; Python grows the buffer and repeats the step."""
    if needed > len(buffer):
        state[0].short = name
        state[0].needed = needed
    return needed <= len(buffer)


@kernel
def is_short(state: Array) -> bool:
    return state[0].short != NONE


@kernel
def new_stamps(state: Array, count: int) -> int:
    """The first of `count` numbers above every one in `Scratch.stamps`, which so needs no clearing."""
    state[0].stamp += count
    return state[0].stamp - count + 1


@kernel
def sequence_entries(corpus: Corpus, sequence: int) -> tuple[int, int]:
    """Where a sequence's entries begin and end."""
    itemsets, entries = corpus.sequence_start, corpus.itemset_start
    return int(entries[itemsets[sequence]]), int(entries[itemsets[sequence + 1]])


@kernel
def entries_of(search: Search, frame: Record) -> Array:
    return search.corpus.entries if frame.in_corpus else search.stacks.entries


@kernel
def prefetch_entries(entries: Array, begin: int, end: int) -> None:
    """Rows lie far apart, so the processor cannot foresee them. It does follow a long one by itself."""
    for line in range(6):
        prefetch(entries, min(begin + 4 * line, end - 1))
