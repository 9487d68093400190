"""Strategy 3, the SRU blacklist: delete the items that no descendant in the answer can hold.

An item's SRU is the sum, over the projected sequences that hold it, of their PEU up to its last occurrence.
"""

from typing import NamedTuple

from numpy import int32, int64, uint8

from ...native import HUGE, Array, Struct, kernel, struct
from ..core import hooks
from ..core.bounds import Remaining, find_remaining, peu
from ..core.pruning import delete_items, prune
from ..core.strategy import Strategy
from ..state import Search, after_pivot, entries_of, marker_end, threshold_of
from ..structures.buffers import per_item
from ..structures.indexed_database import prefetch_entries
from ..tuning import PREFETCHED_ROWS

# Sums over the projected sequences, for one item.
WEIGHT = struct(
    sru=int64,
    high=int64,  # the most that the sequence last seen has added, plus that sequence's offset
    support=int32,
    count=int32,  # its entries
)


class Blacklist(NamedTuple):
    weights: Array = per_item(WEIGHT)  # all zero between uses
    seen: Array = per_item(int32)
    allowed: Array = per_item(uint8)
    remaining: Remaining = Remaining()

    @kernel
    def shrink_projection(self, search: Search, frame: Struct) -> None:
        """Deleting an item lowers the others' SRU, so repeat until it settles."""
        while frame.first_row < frame.row_stop:
            items, size, total = weigh_items(self, search, frame)
            staying = judge_items(self, search, frame, items)
            if staying == 0:
                frame.row_stop = frame.first_row
                return
            settled = staying == size or hooks.is_settled(search, size - staying, size) != 0
            if not settled and not delete_items(self.allowed, search, frame, size, staying, False):
                return
            prune(search, frame, total - threshold_of(search))
            if not hooks.drops_rows(search, frame, size, settled) and settled:
                return


@kernel
def weigh_items(blacklist: Blacklist, search: Search, frame: Struct) -> tuple[int, int, int]:
    """Find each item's SRU. Returns the number of items, the number of entries and the node's PEU."""
    entries, markers, weights = entries_of(search, frame), search.markers, blacklist.weights
    room = search.cutoffs.max_length - frame.length - 1  # beside the item weighed
    items = size = total = 0
    for row_index in range(frame.first_row, frame.row_stop):
        row = search.rows[row_index]
        coming = search.rows[min(row_index + PREFETCHED_ROWS, frame.row_stop - 1)]
        prefetch_entries(entries, after_pivot(search, coming), coming.end)
        begin, end = after_pivot(search, row), int(row.end)
        find_remaining(blacklist.remaining, search, entries, row, room)
        crowded = room < end - begin  # then the remaining utility may leave the item itself out
        reach, row_bound, cap = 0, 0, row.bound
        # Offset each sequence's values, so that `max` needs no reset between sequences.
        offset = total + row_index + 1
        for marker_index in range(row.first, row.stop):
            marker = markers[marker_index]
            own_reach = peu(marker.utility, blacklist.remaining.utility[marker.next - begin])
            marker.peu = HUGE if crowded else own_reach
            reach = min(max(reach, own_reach), cap)
            for index in range(marker.next, marker_end(search, row, marker_index)):
                item = entries[index].item
                bound = min(reach + max(entries[index].utility, 0), cap) if crowded else reach
                weight = weights[item]
                blacklist.seen[items] = item
                items += weight.count == 0
                high = weight.high
                weight.high = max(high, offset + bound)
                weight.sru += max(offset + bound - max(high, offset), 0)
                weight.support += high < offset
                weight.count += 1
                row_bound = max(row_bound, bound)
        row.bound = row_bound
        size += end - begin
        total += row_bound
    search.state[0].records += size
    return items, size, total


@kernel
def judge_items(blacklist: Blacklist, search: Search, frame: Struct, items: int) -> int:
    """Set `allowed` for the items weighed, clear their weights, and count the entries that stay."""
    threshold, staying = threshold_of(search), 0
    for index in range(items):
        item = blacklist.seen[index]
        weight = blacklist.weights[item]
        allowed = (weight.sru >= threshold) & (weight.support >= frame.min_support)
        blacklist.allowed[item] = allowed
        staying += weight.count * allowed
        weight.sru = weight.high = weight.support = weight.count = 0
    return staying


STRATEGY = Strategy(lambda problem: problem.plus(Blacklist()), label="SRU")
