"""How many sequences each one of a log stands for."""

from dataclasses import replace

import numpy as np

from ...model.amounts import check_total, from_numbers
from ...model.database import QDatabase
from ...model.errors import InputError
from ...model.limits import MAX_EVENTS
from ...native import Array
from ..options import LogFormat
from ..values.cells import LogColumn
from ..values.numbers import read_numbers

_BYTES_PER_EVENT = 64  # to mine it, at least


def weights_in(column: LogColumn, log: LogFormat) -> Array:
    """One for each row."""
    units, decimals = from_numbers(read_numbers(column, log))
    weights, fractions = np.divmod(units.astype(np.int64), 10**decimals)
    if (wrong := (weights < 0) | (fractions != 0)).any():
        raise column.fault(wrong, "is no whole number of at least 0: a weight counts sequences")
    return weights[column.codes]


def weights_by_sequence(column: LogColumn, sequences: LogColumn, log: LogFormat) -> Array:
    of_row, weights = weights_in(column, log), np.zeros(len(sequences.values), np.int64)
    weights[sequences.codes] = of_row
    if (differs := weights[sequences.codes] != of_row).any():
        name = sequences.values[sequences.codes[differs.argmax()]]
        raise InputError(
            f"the rows of the sequence {name!s:.60} differ in column {column.name!r}: a sequence has one weight. "
            "For a number in each row, give --quantity"
        )
    return weights


def weighted(db: QDatabase, weights: Array) -> QDatabase:
    """Each sequence as often as its weight says, under its own name. So every figure and test counts it that often."""
    import psutil

    sizes = np.diff(db.itemset_start[db.sequence_start])
    events, most = float(sizes @ weights.astype(float)), psutil.virtual_memory().total // _BYTES_PER_EVENT
    if events > min(most, MAX_EVENTS):
        raise InputError(
            f"with its weights the log stands for {events:,.0f} events, and this machine can mine about "
            f"{min(most, MAX_EVENTS):,}: give the weights in a larger unit, such as whole thousands"
        )
    check_total(db.entries["utility"] * np.repeat(weights, sizes).astype(float), db.decimals)
    return replace(db.taking(np.repeat(np.arange(len(db), dtype=np.int32), weights)), origin=db.origin)
