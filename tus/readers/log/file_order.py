"""Lets the order of a log's rows break the ties of their times."""

import numpy as np
import pandas as pd

from ...model.agreement import Agreement
from ...model.database import renumber
from ...native import Array
from ..options import LogFormat
from ..values.cells import PART_AND_ROW, LogColumn, places_in_log
from .baskets import Places
from .times import Times


def in_file_order(times: Times, sequences: LogColumn, places: Places, log: LogFormat) -> Times:
    """Each row, or each step of a path, has a time of its own."""
    steps, count = places.steps, int(places.steps.max(initial=0)) + 1
    if not log.time:
        return Times(steps, pd.RangeIndex(count))
    is_falling = log.is_newest_first
    if is_newest_first(times, sequences.codes, sequences.rows, log.agreed) if is_falling is None else is_falling:
        # From the last row up, while the steps of one path keep their order.
        firsts, stops = (np.searchsorted(places.rows, places.rows, side) for side in ("left", "right"))
        steps = (count - 1 - steps[stops - 1]) + (steps - steps[firsts])
    slots, ranks = renumber(times.ranks.astype(np.int64) * count + steps)
    return Times(ranks, times.moments[slots // count])


def is_newest_first(times: Times, sequences: Array | None, rows: pd.Index, agreed: Agreement) -> bool:
    """Whether the times only fall: within each sequence and part or, where they never change there, all through."""
    ranks = times.ranks
    rises = ranks[1:] > ranks[:-1]
    groups = np.zeros(len(ranks), np.int64) if sequences is None else sequences.astype(np.int64)
    if rows.names == PART_AND_ROW:
        groups = groups * len(rows.levels[0]) + rows.codes[0]
    if agreed.anywhere("next row rises", (rises & (groups[1:] == groups[:-1])).any()):  # spares most logs the sorting
        return False
    order = np.argsort(groups, kind="stable")
    changes = np.diff(ranks[order].astype(np.int64))[np.diff(groups[order]) == 0]
    if agreed.anywhere("a sequence rises", (changes > 0).any()):
        return False
    if agreed.anywhere("a sequence falls", (changes < 0).any()):
        return True
    if agreed.anywhere("rises", rises.any()):
        return False
    # Another shard's rows may lie between these, so each run of equal times gives its first and last row.
    ends = np.flatnonzero((np.diff(ranks, prepend=-1) != 0) | (np.diff(ranks, append=-1) != 0))
    runs = sorted(agreed.union("runs", zip(places_in_log(rows[ends]), times.moments[ranks[ends]], strict=True)))
    moments = pd.Index([moment for _, moment in runs])
    return moments.is_monotonic_decreasing and moments.nunique() > 1
