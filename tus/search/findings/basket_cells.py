"""A database's itemsets, which are its baskets, grouped into cells of like ones."""

from typing import NamedTuple

import numpy as np
from numpy import float64, int32, int64

from ...native import Array, bind, kernel, struct
from ..structures.indexed_database import IndexedDatabase
from .significance import spread_in_cell

CLASSES = 32  # of sizes
# One basket that holds an item, or a whole element.
HOLDER = struct(
    utility=int64,  # of that item or element in it
    next=int32,  # the entry after it
    end=int32,  # the entry after the basket's last
    cell=int32,
    basket=int32,
)
# One item in one cell.
SHARE = struct(
    item=int32,
    baskets=int32,  # that hold it
    share=float64,  # those over all of the cell's
)
CELL = struct(
    size=int32,  # its baskets
    first=int32,  # its first share
    stop=int32,  # the share after its last
)


class Cells(NamedTuple):
    """Threads share it."""

    data: IndexedDatabase
    cells: Array
    shares: Array  # by cell, and then by item
    holders: Array  # by item, then by cell, then by basket; an item's start where its occurrences do
    sequence_of: Array  # by basket


def size_classes(sizes: Array) -> Array:
    return np.frexp(sizes)[1].astype(int64)  # one more than the floor of log2


def cells_of(data: IndexedDatabase, is_pooled: bool) -> Cells:
    """A cell has one sequence's baskets of one size class. Lone baskets, or else all, are pooled by size class."""
    lengths, sizes = np.diff(data.sequence_start), np.diff(data.itemset_start)
    sequence_of = np.repeat(np.arange(len(lengths), dtype=int32), lengths)
    keys = size_classes(sizes)
    if not is_pooled:
        keys += np.repeat(np.where(lengths > 1, np.arange(len(lengths)), len(lengths)) * CLASSES, lengths)
    order = np.argsort(keys, kind="stable")
    starts = np.append(np.flatnonzero(np.diff(keys[order], prepend=-1)), len(keys))
    size = len(data.entries)
    cells = Cells(data, np.zeros(len(starts) - 1, CELL), np.empty(size, SHARE), np.empty(size, HOLDER), sequence_of)
    bind(_fill, cells, order, starts, data.occurrence_start.copy(), np.full(len(data.occurrence_start), -1, int32))()
    return cells


@kernel
def _fill(cells: Cells, order: Array, starts: Array, next_holder: Array, last_cell: Array) -> None:
    data, shares = cells.data, 0
    for number in range(len(cells.cells)):
        cell = cells.cells[number]
        cell.size, cell.first, cell.stop = starts[number + 1] - starts[number], shares, shares
        for place in range(starts[number], starts[number + 1]):
            basket = order[place]
            end = data.itemset_start[basket + 1]
            for at in range(data.itemset_start[basket], end):
                item = data.entries[at].item
                holder = cells.holders[next_holder[item]]
                holder.utility, holder.next, holder.end = data.entries[at].utility, at + 1, end
                holder.cell, holder.basket = number, basket
                next_holder[item] += 1
                shares += last_cell[item] != number
                last_cell[item] = number
    for item in range(len(data.occurrence_start) - 2):
        index, stop = int(data.occurrence_start[item]), data.occurrence_start[item + 1]
        while index < stop:
            cell, first = cells.cells[cells.holders[index].cell], index
            index = end_of_cell(cells.holders, index, stop)
            share = cells.shares[cell.stop]
            share.item, share.baskets, share.share = item, index - first, (index - first) / cell.size
            cell.stop += 1


@kernel
def end_of_cell(holders: Array, index: int, stop: int) -> int:
    """The first of the holders up to `stop` that is not in this one's cell."""
    cell = holders[index].cell
    while index < stop and holders[index].cell == cell:
        index += 1
    return index


@kernel
def moments_in(cells: Cells, number: int, item: int, others: int) -> tuple[float, float]:
    """The mean and the variance of the count of one cell's baskets that hold an item, among so many others."""
    cell = cells.cells[number]
    low, count = int(cell.first), cell.stop - cell.first
    while count > 1:
        half = count >> 1
        low += half & -int(cells.shares[low + half].item <= item)
        count -= half
    share = cells.shares[low]
    if share.item != item:
        return 0.0, 0.0
    return others * share.share, spread_in_cell(cell.size, others) * share.baskets * float(cell.size - share.baskets)
