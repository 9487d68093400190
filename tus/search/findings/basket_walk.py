"""In the search: the elements whose items are bought together. It takes the walk over, and projects baskets.

A child's total bounds its excess. One pass gives the last item's test for all children, which leaves few for the whole.
"""

from typing import NamedTuple

from numpy import float64, int32, int64

from ...model.extensions import I_CONCATENATION, S_CONCATENATION, item_of, make_extension, opens_itemset
from ...model.limits import UNLIMITED
from ...native import Array, Struct, entry_point, kernel, struct
from ..core.children import room_below
from ..core.offer import is_rejected, offer
from ..core.scored_children import Ranks, add_child, rank_children
from ..state import Search, has_room, is_out_of_room, threshold_of
from ..structures.buffers import fixed, growing, per_item
from .basket_cells import HOLDER, end_of_cell
from .basket_test import MARGIN, BasketTest, count_element, excess_of, weigh_element
from .finding import VERDICT
from .significance import ROUNDING, evidence_of_cells, spread_in_cell

# Sums over the baskets, for one child.
TALLY = struct(
    total=int64,
    bound=int64,  # on a descendant's total
    occasions=int32,
    next_place=int32,  # for its holders, counted from 1; 0 if it is not to be entered
)
MOMENTS = struct(expected=float64, variance=float64)  # of its last item against the others


class BasketWalk(NamedTuple):
    test: BasketTest
    least_occasions: Array  # by length: what it takes to pass
    is_allowed: Array  # by item: not excluded
    required: Array  # the items that a pattern must hold, in order
    verdict: Array = fixed(VERDICT)
    tallies: Array = per_item(TALLY)  # all zero between uses
    moments: Array = per_item(MOMENTS)
    seen: Array = per_item(int32)
    holders: Array = growing(HOLDER)  # a stack: those of the children that are to be entered
    ranks: Ranks = Ranks()

    @kernel
    def rejects_shape(self, search: Search, length: int) -> bool:
        elements = 0
        for index in range(length):
            elements += opens_itemset(search.path[index])
        return elements > 1

    @kernel
    def takes_over(self, search: Search, frame: Struct) -> bool:
        return True

    @kernel
    def find_children(self, search: Search, frame: Struct) -> None:
        """Where a task starts. The walk's own rows lack the baskets that end with the element."""
        if frame.length == 0:
            _add_children(self, search, frame, _tally_items(self, search, frame))
            return
        item = item_of(search.path[0])
        first, stop = int(self.test.cells.data.occurrence_start[item]), self.test.cells.data.occurrence_start[item + 1]
        if has_room(search, self.holders, stop - first):
            frame.occurrence_stop = _project_path(self, search, frame.length, first, stop)
            _expand(self, search, frame, self.holders, 0, frame.occurrence_stop)

    @kernel
    def visit(self, search: Search, frame: Struct) -> None:
        child, cells = search.children[search.frames[frame.depth - 1].next_child], self.test.cells
        if frame.length == 1:
            starts, item = cells.data.occurrence_start, item_of(child.extension)
            _expand(self, search, frame, cells.holders, starts[item], starts[item + 1])
        else:
            _expand(self, search, frame, self.holders, child.first, child.stop)

    @entry_point
    def judge(self, search: Search, length: int) -> None:
        count_element(self.test, search, length, self.verdict[0])
        weigh_element(self.test, search, length, self.verdict[0], 0)


@kernel
def _project_path(walk: BasketWalk, search: Search, length: int, first: int, stop: int) -> int:
    entries, top = walk.test.cells.data.entries, 0
    for index in range(first, stop):
        walk.holders[top] = walk.test.cells.holders[index]
        holder, matched = walk.holders[top], 1
        while matched < length and holder.next < holder.end:
            if entries[holder.next].item == item_of(search.path[matched]):
                holder.utility += entries[holder.next].utility
                matched += 1
            holder.next += 1
        top += matched == length
    return top


@kernel
def _tally_basket(walk: BasketWalk, begin: int, end: int, utility: int, room: int, seen: int) -> int:
    """Backwards, so that the largest utilities after each entry are at hand. Returns the new number of items seen."""
    entries, largest, second, rest = walk.test.cells.data.entries, 0, 0, 0
    for at in range(end - 1, begin - 1, -1):
        entry, walk.seen[seen] = entries[at], entries[at].item
        tally = walk.tallies[entry.item]
        seen += tally.occasions == 0
        tally.occasions += 1
        tally.total += utility + entry.utility
        if room > 0:
            more = largest if room == 1 else min(largest + second, rest) if room == 2 else rest
            tally.bound += max(utility + entry.utility + more, 0) & -int(at < end - 1)
            second, largest = max(second, min(largest, entry.utility)), max(largest, entry.utility)
            rest += max(entry.utility, 0)
    return seen


@kernel
def _tally_items(walk: BasketWalk, search: Search, frame: Struct) -> int:
    data, seen, room = walk.test.cells.data, 0, room_below(search, frame)
    for basket in range(len(data.itemset_start) - 1):
        seen = _tally_basket(walk, data.itemset_start[basket], data.itemset_start[basket + 1], 0, room, seen)
    search.state[0].records += len(data.entries)
    return seen


@kernel
def _expand(walk: BasketWalk, search: Search, frame: Struct, holders: Array, first: int, stop: int) -> None:
    seen, room, records = 0, room_below(search, frame), 0
    for index in range(first, stop):
        holder = holders[index]
        seen = _tally_basket(walk, holder.next, holder.end, holder.utility, room, seen)
        records += holder.end - holder.next + 1
    search.state[0].records += records
    if frame.length + 1 > max(search.state[0].offered_up_to, search.cutoffs.min_length - 1):
        _offer_children(walk, search, frame, holders, first, stop, seen)
    _add_children(walk, search, frame, seen)
    if frame.next_child < frame.child_stop:
        _deal_holders(walk, search, frame, holders, first, stop)


@kernel
def _may_be_listed(walk: BasketWalk, search: Search, length: int, item: int) -> bool:
    tally, least = walk.tallies[item], max(walk.least_occasions[length], search.cutoffs.min_support)
    is_enough = tally.total * walk.test.denominator >= threshold_of(search) and tally.occasions >= least
    return is_enough and walk.is_allowed[item] != 0


@kernel
def _offer_children(
    walk: BasketWalk, search: Search, frame: Struct, holders: Array, first: int, stop: int, seen: int
) -> None:
    test, length, lowest, verdict = walk.test, frame.length + 1, UNLIMITED, walk.verdict[0]
    for index in range(seen):
        item = walk.seen[index]
        if _may_be_listed(walk, search, length, item):
            lowest, walk.moments[item].expected, walk.moments[item].variance = min(lowest, item), 0.0, 0.0
    has_filter = test.is_productive != 0 or length == 2  # otherwise another item may do better than the last
    if lowest != UNLIMITED and has_filter:
        _sum_moments(walk, search, holders, first, stop, lowest)
    for index in range(0 if lowest == UNLIMITED else seen):
        item = walk.seen[index]
        if not _may_be_listed(walk, search, length, item) or is_out_of_room(search):
            continue
        tally, expected = walk.tallies[item], walk.moments[item].expected * ROUNDING
        evidence = evidence_of_cells(tally.occasions - MARGIN * expected, walk.moments[item].variance * ROUNDING)
        excess = excess_of(test, tally.total, tally.occasions, expected)
        search.path[frame.length] = make_extension(item, I_CONCATENATION)
        if has_filter and (excess + 1 < threshold_of(search) or evidence < test.least_evidence[length]):
            continue
        verdict.occasions, verdict.total = tally.occasions, tally.total
        if not is_rejected(search, length) and weigh_element(test, search, length, verdict, threshold_of(search)):
            count_element(test, search, length, verdict)
            offer(search, length, verdict.score, verdict.support)


@kernel
def _sum_moments(walk: BasketWalk, search: Search, holders: Array, first: int, stop: int, lowest: int) -> None:
    """For every item from `lowest` on. Only those of the children that may be listed have been cleared."""
    cells, records = walk.test.cells, 0
    while first < stop:
        cell, count = cells.cells[holders[first].cell], end_of_cell(holders, first, stop) - first
        spread, at, first = spread_in_cell(cell.size, count) * cell.size * cell.size, cell.stop - 1, first + count
        while at >= cell.first and cells.shares[at].item >= lowest:
            share, moments = cells.shares[at].share, walk.moments[cells.shares[at].item]
            moments.expected += count * share
            moments.variance += spread * share * (1 - share)
            at -= 1
        records += cell.stop - at
    search.state[0].records += records


@kernel
def _add_children(walk: BasketWalk, search: Search, frame: Struct, seen: int) -> None:
    """Those worth entering. Their occasions stand in for their support, which is no higher."""
    held = 0
    for index in range(frame.length):
        held += held < len(walk.required) and item_of(search.path[index]) == walk.required[held]
    highest = walk.required[held] if held < len(walk.required) else UNLIMITED  # items come in order
    opens, least = S_CONCATENATION if frame.length == 0 else I_CONCATENATION, walk.least_occasions[frame.length + 2]
    for index in range(seen):
        item, tally = walk.seen[index], walk.tallies[walk.seen[index]]
        if tally.occasions >= least and item <= highest and walk.is_allowed[item]:
            bound = tally.bound * walk.test.denominator
            add_child(search, frame, make_extension(item, opens), tally.occasions, 0, bound)
        tally.total = tally.bound = tally.occasions = 0
    rank_children(walk.ranks, search, frame)


@kernel
def _deal_holders(walk: BasketWalk, search: Search, frame: Struct, holders: Array, first: int, stop: int) -> None:
    """Give each child its own, in one pass."""
    entries, tallies = walk.test.cells.data.entries, walk.tallies
    for index in range(frame.next_child, frame.child_stop):
        child = search.children[index]
        child.first, child.stop = frame.occurrence_stop, frame.occurrence_stop + child.support
        frame.occurrence_stop, tallies[item_of(child.extension)].next_place = child.stop, child.first + 1
    spare = frame.occurrence_stop  # takes what no child wants, since a branch there cannot be predicted
    for index in range(first, stop if has_room(search, walk.holders, spare + 1) else first):
        parent = holders[index]
        for at in range(parent.next, parent.end):
            tally = tallies[entries[at].item]
            holder = walk.holders[tally.next_place - 1 if tally.next_place > 0 else spare]
            holder.utility, holder.next = parent.utility + entries[at].utility, at + 1
            holder.end, holder.cell = parent.end, parent.cell
            tally.next_place += tally.next_place > 0
        search.state[0].records += parent.end - parent.next
    for index in range(frame.next_child, frame.child_stop):
        tallies[item_of(search.children[index].extension)].next_place = 0
