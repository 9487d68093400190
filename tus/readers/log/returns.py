"""Takes each return off the latest purchases of its item, in its sequence, at or before its time."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from ...native import Array


class Netted(NamedTuple):
    quantities: Array
    kept: Array
    netted: int  # returns that came off a purchase
    unmatched: int  # returns of more than had been bought


def net_returns(owners: Array, times: Array, quantities: Array) -> Netted:
    """`owners` tells the pairs of sequence and item apart.

    Purchases pile up and returns take from the top. So what is left of a purchase is how far the running total stays
    above its level before that purchase.
    """
    is_return = quantities < 0
    rows = np.flatnonzero(pd.Series(owners).isin(owners[is_return]))
    rows = rows[np.lexsort((is_return[rows], times[rows], owners[rows]))]
    amounts, groups = quantities[rows].astype(np.int64), owners[rows]
    totals = pd.Series(amounts).groupby(groups).cumsum()
    lowest_later = totals[::-1].groupby(groups[::-1]).cummin().to_numpy()[::-1]
    left = np.clip(lowest_later - (totals.to_numpy() - amounts), 0, np.maximum(amounts, 0))
    # The total reaches a new low below zero just where a return finds the pile empty.
    owed = -totals.groupby(groups).cummin().clip(upper=0)
    excess = (owed - owed.groupby(groups).shift(fill_value=0)).to_numpy()
    remaining = quantities.copy()
    remaining[rows] = left
    kept = (remaining > 0) | (quantities == 0)
    return Netted(remaining, kept, int(np.count_nonzero(excess < -amounts)), int(np.count_nonzero(excess)))
