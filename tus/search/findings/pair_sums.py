"""The sums behind the test of a pair of items, which add up over shards. Those of pooled cells need the whole log."""

from typing import NamedTuple

import numpy as np
from numpy import float64, int64

from ...model.database import QDatabase
from ...native import Array, Struct, bind, kernel, struct
from ..structures.indexed_database import indexed
from .basket_cells import CLASSES, Cells, cells_of, end_of_cell, size_classes
from .basket_test import MARGIN
from .significance import evidence_of_cells, spread_in_cell

PAIR = struct(occasions=int64, total=int64, support=int64, expected=float64, variance=float64)


class ItemSums(NamedTuple):
    baskets: Array  # by item
    reach: Array  # by item: no pair that has it has a higher total
    pooled: Array  # by size class and item: its baskets in that class's pooled cell
    pooled_sizes: Array  # by size class
    largest_cell: int  # of the others


def item_sums(is_pooled: bool, db: QDatabase) -> ItemSums:
    sizes, lengths, (items, itemsets) = (
        np.diff(db.itemset_start),
        np.diff(db.sequence_start),
        (db.entries[each] for each in ("item", "itemset")),
    )
    classes, in_pool = size_classes(sizes), np.repeat((lengths == 1) | is_pooled, lengths)
    largest, reach = np.zeros(len(sizes), int64), np.zeros(len(db.items), int64)
    np.maximum.at(largest, itemsets, db.entries["utility"])
    np.add.at(reach, items, (db.entries["utility"] + largest[itemsets]).clip(0) * (sizes > 1)[itemsets])
    pooled = np.bincount(
        (classes[itemsets] * len(db.items) + items)[in_pool[itemsets]], minlength=CLASSES * len(db.items)
    )
    cells = np.unique((db.first_itemsets().astype(int64) * CLASSES + classes)[~in_pool], return_counts=True)[1]
    return ItemSums(
        np.bincount(items, minlength=len(db.items)),
        reach,
        pooled.reshape(CLASSES, -1),
        np.bincount(classes[in_pool], minlength=CLASSES),
        int(cells.max(initial=0)),
    )


class Block(NamedTuple):
    """Some items, each paired with those of the first few ranks."""

    ranks: Array  # by item
    items: Array
    starts: Array  # by those items, and one more: the place of its pair with the item of rank 0


def pair_sums(is_pooled: bool, block: Block, db: QDatabase) -> Array:
    sums = np.zeros(block.starts[-1], PAIR)
    bind(_add_pairs, cells_of(indexed(db)[0], False), block, sums, np.full(len(db.items), -1, int64), int(is_pooled))()
    return sums


@kernel
def _add_pairs(cells: Cells, block: Block, sums: Array, last_holder: Array, is_pooled: int) -> None:
    data, holder_number = cells.data, 0
    for row in range(len(block.items)):
        item, start, width = block.items[row], block.starts[row], block.starts[row + 1] - block.starts[row]
        first, stop = int(data.occurrence_start[item]), data.occurrence_start[item + 1]
        for index in range(first, stop):
            own = data.entries[data.occurrences[index].entry]
            holder_number += index == first or data.occurrences[index].row != data.occurrences[index - 1].row
            for at in range(data.itemset_start[own.itemset], data.itemset_start[own.itemset + 1]):
                other = data.entries[at]
                if block.ranks[other.item] < width:
                    pair = sums[start + block.ranks[other.item]]
                    pair.occasions += 1
                    pair.total += own.utility + other.utility
                    pair.support += last_holder[other.item] != holder_number
                    last_holder[other.item] = holder_number
        while first < stop and not is_pooled:
            cell, sequence = cells.cells[cells.holders[first].cell], cells.sequence_of[cells.holders[first].basket]
            count = end_of_cell(cells.holders, first, stop) - first
            first += count
            if data.sequence_start[sequence + 1] - data.sequence_start[sequence] > 1:
                for at in range(cell.first, cell.stop):
                    share = cells.shares[at]
                    if block.ranks[share.item] < width:
                        _add_cell(sums[start + block.ranks[share.item]], cell.size, count, share.baskets)


@kernel
def _add_cell(pair: Struct, size: int, first: int, second: int) -> None:
    """`first` and `second` count the cell's baskets that hold each item."""
    pair.expected += first * (second / size)
    pair.variance += spread_in_cell(size, first) * second * float(size - second)


def evidence_of(sums: Array, firsts: Array, seconds: Array, items: ItemSums) -> Array:
    """Of the pairs of these items. It adds the pooled cells to their sums."""
    evidence = np.empty(len(sums))
    bind(_weigh_pairs, sums, firsts, seconds, items.pooled.ravel(), items.pooled_sizes, evidence)()
    return evidence


@kernel
def _weigh_pairs(sums: Array, firsts: Array, seconds: Array, pooled: Array, sizes: Array, evidence: Array) -> None:
    items = len(pooled) // len(sizes)
    for index in range(len(sums)):
        pair = sums[index]
        for size_class in range(len(sizes)):
            if sizes[size_class] > 0:
                base = size_class * items
                _add_cell(pair, sizes[size_class], pooled[base + firsts[index]], pooled[base + seconds[index]])
        evidence[index] = evidence_of_cells(pair.occasions - MARGIN * pair.expected, pair.variance)
