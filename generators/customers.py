"""The compiled steps of the IBM Quest procedure (Agrawal and Srikant, 1995).

They draw random numbers and allocate, so they are ordinary Numba functions, cached with this one file.
"""

from typing import Any, NamedTuple

import numpy as np
from numba import njit

Array = np.ndarray[Any, Any]
CORRELATION = 0.25


class Table(NamedTuple):
    """Weighted patterns: itemsets made of items, or sequences made of itemsets."""

    members: Array
    start: Array
    cumulative_weight: Array
    confidence: Array


@njit(cache=True)
def _draw(rng: np.random.Generator, cumulative_weight: Array) -> int:
    return int(np.searchsorted(cumulative_weight, rng.random() * cumulative_weight[-1]))


@njit(cache=True)
def _holds(values: Array, count: int, value: int) -> bool:
    index = 0
    while index < count and values[index] != value:
        index += 1
    return index < count


@njit(cache=True)
def _choose_in_order(rng: np.random.Generator, values: Array, count: int, wanted: int) -> None:
    """Move `wanted` of the first `count` values, chosen at random, to the front."""
    taken = 0
    for index in range(count):
        if rng.random() * (count - index) < wanted - taken:
            values[taken] = values[index]
            taken += 1


@njit(cache=True)
def fill_table(rng: np.random.Generator, table: Table, cumulative_weight: Array) -> None:
    """Each pattern takes a share of its members from the one before, and draws the rest by weight."""
    for index in range(len(table.start) - 1):
        members = table.members[table.start[index] : table.start[index + 1]]
        before = table.members[table.start[max(index - 1, 0)] : table.start[index]].copy()
        size = min(int(len(members) * CORRELATION * rng.exponential() + 0.5), len(members), len(before))
        _choose_in_order(rng, before, len(before), size)
        for place in range(size):
            members[place] = before[place]
        while size < len(members):
            members[size] = _draw(rng, cumulative_weight)
            size += not _holds(members, size, members[size])


@njit(cache=True)
def _copy_out(rng: np.random.Generator, table: Table, index: int, confidence: float, out: Array) -> int:
    """Copy a pattern, dropping members for as long as a draw exceeds the confidence. Returns its size."""
    size = kept = table.start[index + 1] - table.start[index]
    for place in range(size):
        out[place] = table.members[table.start[index] + place]
    while kept > 0 and rng.random() > confidence:
        kept -= 1
    if kept < size:
        _choose_in_order(rng, out, size, kept)
    return kept


@njit(cache=True)
def _draw_sequence(rng: np.random.Generator, sequences: Table, itemsets: Table, drawn: Array, sizes: Array) -> int:
    """Put a weighted, perhaps corrupted, sequence in the rows of `drawn`. Returns its number of elements."""
    index = _draw(rng, sequences.cumulative_weight)
    corrupt = rng.random() > sequences.confidence[index]
    elements = 0
    for place in range(_copy_out(rng, sequences, index, sequences.confidence[index] if corrupt else 1.0, sizes)):
        itemset = sizes[place]
        confidence = itemsets.confidence[itemset] if corrupt else 1.0
        sizes[elements] = _copy_out(rng, itemsets, itemset, confidence, drawn[elements])
        elements += sizes[elements] > 0
    return elements


@njit(cache=True)
def fill_customers(
    rng: np.random.Generator,
    sequences: Table,
    itemsets: Table,
    slots: Array,
    slot_size: Array,
    items: Array,
    widths: Array,
) -> int:
    """Write the items of every slot of every customer, and each slot's width. Returns how many items."""
    longest, widest = np.diff(sequences.start).max(), np.diff(itemsets.start).max()
    drawn, sizes = np.empty((longest, widest), np.int64), np.empty(longest, np.int64)
    held = np.empty((slots.max(), (slots * slot_size).max() + widest), np.int64)
    fill, chosen = np.empty(len(held), np.int64), np.empty(len(held), np.int64)
    elements = written = first_slot = 0
    for customer in range(len(slots)):
        count, capacity, total = slots[customer], slots[customer] * slot_size[customer], 0
        fill[:] = 0
        for _ in range(100 * capacity):  # few items, or small slots, can make the capacity unreachable
            if total >= capacity:
                break
            if elements == 0:  # otherwise it is the sequence that ended the last customer
                elements = _draw_sequence(rng, sequences, itemsets, drawn, sizes)
            if (elements > count or total + sizes[:elements].sum() > capacity) and rng.random() < 0.5:
                break
            for slot in range(count):
                chosen[slot] = slot
            _choose_in_order(rng, chosen, count, min(elements, count))
            for element in range(min(elements, count)):
                slot = chosen[element]
                if fill[slot] + sizes[element] > slot_size[customer] and rng.random() < 0.5:
                    continue
                for item in drawn[element, : sizes[element]]:
                    if not _holds(held[slot], fill[slot], item):
                        held[slot, fill[slot]] = item
                        fill[slot] += 1
                        total += 1
            elements = 0
        for slot in range(count):
            widths[first_slot + slot] = fill[slot]
            for item in held[slot, : fill[slot]]:
                items[written] = item
                written += 1
        first_slot += count
    return written
