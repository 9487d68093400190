"""Lets the order of a log's rows break the ties of their times."""

import numpy as np
import pandas as pd

from ...model.database import renumber
from ...native import Array
from ..options import LogFormat
from ..values.cells import PART_AND_ROW, LogColumn
from .baskets import Places
from .times import Times


def in_file_order(times: Times, sequences: LogColumn, places: Places, log: LogFormat) -> Times:
    """Each row, or each step of a path, has a time of its own."""
    steps, count = places.steps, int(places.steps.max(initial=0)) + 1
    if not log.time:
        return Times(steps, pd.RangeIndex(count))
    is_falling = log.is_newest_first
    if is_newest_first(times.ranks, sequences.codes, sequences.rows) if is_falling is None else is_falling:
        # From the last row up, while the steps of one path keep their order.
        firsts, stops = (np.searchsorted(places.rows, places.rows, side) for side in ("left", "right"))
        steps = (count - 1 - steps[stops - 1]) + (steps - steps[firsts])
    slots, ranks = renumber(times.ranks.astype(np.int64) * count + steps)
    return Times(ranks, times.moments[slots // count])


def is_newest_first(ranks: Array, sequences: Array | None, rows: pd.Index) -> bool:
    """Whether the times only fall: all through the file, or within each of its sequences and parts."""
    rises, falls = ranks[1:] > ranks[:-1], ranks[1:] < ranks[:-1]
    if not (rises.any() and falls.any()):
        return bool(falls.any())
    groups = np.zeros(len(ranks), np.int64) if sequences is None else sequences.astype(np.int64)
    if rows.names == PART_AND_ROW:
        groups = groups * len(rows.levels[0]) + rows.codes[0]
    if (rises & (groups[1:] == groups[:-1])).any():  # which spares most logs the sorting
        return False
    order = np.argsort(groups, kind="stable")
    changes = np.diff(ranks[order].astype(np.int64))[np.diff(groups[order]) == 0]
    return bool((changes < 0).any() and not (changes > 0).any())
