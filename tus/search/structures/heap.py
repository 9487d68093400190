"""Picks the least or the largest of many values: a binary min-heap, whose size the caller keeps, and `largest`."""

import numpy as np
from numpy import int64

from ...native import Array, Struct, kernel, struct

PAIR = struct(key=int64, value=int64)


@kernel
def _precedes(pair: Struct, key: int, value: int) -> bool:
    return pair.key < key or (pair.key == key and pair.value < value)


@kernel
def push(heap: Array, size: int, key: int, value: int) -> int:
    hole = size
    while hole > 0 and not _precedes(heap[(hole - 1) >> 1], key, value):
        heap[hole] = heap[(hole - 1) >> 1]
        hole = (hole - 1) >> 1
    heap[hole].key, heap[hole].value = key, value
    return size + 1


@kernel
def replace_least(heap: Array, size: int, key: int, value: int) -> None:
    hole = 0
    while 2 * hole + 1 < size:
        child = 2 * hole + 1
        if child + 1 < size and _precedes(heap[child + 1], heap[child].key, heap[child].value):
            child += 1
        if not _precedes(heap[child], key, value):
            break
        heap[hole] = heap[child]
        hole = child
    heap[hole].key, heap[hole].value = key, value


@kernel
def pop(heap: Array, size: int) -> int:
    """Remove the least pair and return its value."""
    value = heap[0].value
    replace_least(heap, size - 1, heap[size - 1].key, heap[size - 1].value)
    return value


def largest(values: Array, count: int) -> Array:
    """The places of the largest values, largest first, and in one order on every machine."""
    least = np.partition(values, -count)[-count] if count < len(values) else values.min(initial=0)
    places = np.flatnonzero(values >= least)
    return places[np.argsort(-values[places], kind="stable")[:count]]
