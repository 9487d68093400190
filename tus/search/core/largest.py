"""Picks the largest of some values."""

import numpy as np

from ...native import Array


def largest(values: Array, count: int) -> Array:
    """The places of the largest values, largest first, and in one order on every machine."""
    least = np.partition(values, -count)[-count] if count < len(values) else values.min(initial=0)
    places = np.flatnonzero(values >= least)
    return places[np.argsort(-values[places], kind="stable")[:count]]
