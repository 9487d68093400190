"""Starts a new sequence after each long pause."""

import numpy as np
import pandas as pd

from ...model.amounts import narrowed
from ...model.database import renumber
from ...model.durations import follows_a_pause
from ..options import LogFormat
from ..values.cells import LogColumn
from ..values.text import as_text
from .times import Times


def sessions_of(sequences: LogColumn, times: Times, log: LogFormat) -> LogColumn:
    """Named as in `ann #2` or, where the log is one sequence, counted from 1."""
    if not len(sequences.codes):
        return sequences
    slots, slot_of = renumber(sequences.codes.astype(np.int64) * len(times.moments) + times.ranks)
    owners, ranks = np.divmod(slots, len(times.moments))
    starts = follows_a_pause(times.moments, ranks, "session", log.session) | (np.diff(owners, prepend=-1) != 0)
    owners = owners[starts]
    numbers = pd.Index(np.arange(len(owners)) - np.searchsorted(owners, owners) + 1)
    names = pd.Index(sequences.text.array[owners] + " #" + as_text(numbers).array) if log.sequence else numbers
    return sequences._replace(codes=narrowed(np.cumsum(starts, dtype=np.int32) - 1)[slot_of], values=names)
