"""For each rich sequence s, a table of A(s, t) from each of its itemsets and each itemset of any t on.

A column is an itemset of the database, and each sequence has one more, of zeros, after its last; so do the rows.
"""

from typing import NamedTuple

import numpy as np

from ....model.extensions import runs_from
from ....native import Array, bind, kernel
from ...core.problem import Problem
from ...matching.markers import NONE
from ...structures.heap import largest
from ...structures.indexed_database import IndexedDatabase
from ...tuning import MOST_PARTNER_CELLS, MOST_PARTNER_COST

_CELL_BITS = 16


class Tables(NamedTuple):
    cells: Array  # rounded up, in units of 2 ** shift
    first_row: Array  # by sequence, or NONE
    shift: Array  # by sequence
    width: int  # of a row

    def between(self, data: IndexedDatabase, rich: Array) -> Array:
        """A(s, t) for whole sequences, with a row for each s."""
        places = (self.first_row[rich] * self.width)[:, None] + column_of(data.sequence_start[rich], rich)
        return self.cells[places].astype(np.int64) << self.shift[rich][:, None]


@kernel
def column_of(itemset: int | Array, sequence: int | Array) -> int:
    return itemset + sequence  # type: ignore[return-value]


def _width(data: IndexedDatabase) -> int:
    return int(column_of(data.sequence_start[-1], len(data.sequence_utility))) + 1


class Plan(NamedTuple):
    rich: Array  # the richest sequences, as far as their tables fit
    cells: int
    cost: int


def plan_tables(problem: Problem) -> Plan:
    data, width = problem.data, _width(problem.data)
    richest = largest(data.sequence_utility, MOST_PARTNER_CELLS // width // 2 + 1)
    cells = np.cumsum((np.diff(data.sequence_start)[richest].astype(np.int64) + 1) * width)
    richest = richest[: np.searchsorted(cells, MOST_PARTNER_CELLS, "right")]
    first, stop = (data.itemset_start[data.sequence_start[each]] for each in (richest, richest + 1))
    ends = np.cumsum(stop - first)
    entries = runs_from(first, stop - first)
    pairs = np.append(0, np.cumsum(np.diff(data.occurrence_start)[data.entries["item"][entries]], dtype=np.int64))
    costs = cells[: len(richest)] + pairs[ends]
    count = np.searchsorted(costs, MOST_PARTNER_COST, "right")
    return Plan(richest[:count], int(cells[:count].max(initial=0)), int(costs[:count].max(initial=0)))


def make_tables(problem: Problem) -> Tables:
    data, (rich, cells, _) = problem.data, plan_tables(problem)
    sequences, width = len(data.sequence_utility), _width(data)
    tables = Tables(np.zeros(cells, np.uint16), np.full(sequences, NONE), np.zeros(sequences, np.int64), width)
    fill, row = bind(_fill, tables, data, np.zeros(3 * width, np.int64)), 0
    for sequence in rich.tolist():
        if problem.built.stop.is_set():
            break
        tables.first_row[sequence] = row
        tables.shift[sequence] = max((2 * int(data.sequence_utility[sequence])).bit_length() - _CELL_BITS, 0)
        fill(sequence)
        row += int(data.sequence_start[sequence + 1] - data.sequence_start[sequence]) + 1
    return tables


@kernel
def add_gains(gains: Array, base: int, data: IndexedDatabase, itemset: int, partner: int) -> None:
    """Add, at `base` plus each column, the itemset's utility for the items that the two have in common.

    With a partner, only its columns count, and what it earns there too.
    """
    for index in range(data.itemset_start[itemset], data.itemset_start[itemset + 1]):
        item, utility = data.entries[index].item, data.entries[index].utility
        for place in range(data.occurrence_start[item], data.occurrence_start[item + 1]):
            occurrence = data.occurrences[place]
            if partner == NONE or occurrence.row == partner:
                entry = data.entries[occurrence.entry]
                gain = utility if partner == NONE else utility + entry.utility
                gains[base + column_of(entry.itemset, occurrence.row)] += max(gain, 0)


@kernel
def align_row(values: Array, row: int, below: int, gains: int, first: int, stop: int) -> None:
    """One row of the alignment with one sequence, whose columns are `first` to `stop`. It clears the gains."""
    values[row + stop] = best = 0
    for column in range(stop - 1, first - 1, -1):
        best = max(best, max(values[below + column], values[gains + column] + values[below + column + 1]))
        values[row + column], values[gains + column] = best, 0


@kernel
def _fill(tables: Tables, data: IndexedDatabase, values: Array, sequence: int) -> None:
    """`values` has two rows that take turns, and a third for the gains."""
    starts, width, shift = data.sequence_start, tables.width, tables.shift[sequence]
    row, below = 0, width
    for column in range(width):
        values[below + column] = 0
    for itemset in range(starts[sequence + 1] - 1, starts[sequence] - 1, -1):
        add_gains(values, 2 * width, data, itemset, NONE)
        for other in range(len(starts) - 1):
            first, stop = column_of(starts[other], other), column_of(starts[other + 1], other)
            align_row(values, row, below, 2 * width, first, stop)
        base = (tables.first_row[sequence] + itemset - starts[sequence]) * width
        for column in range(width):
            tables.cells[base + column] = (values[row + column] + (1 << shift) - 1) >> shift
        row, below = below, row
