"""The test of `alpha`: how likely it is that chance gives any pattern an excess so clear.

Each test bounds one pattern's chance by q, and gives -ln q as its evidence. The p-value allows for the (2N)^l patterns
of l items, and gives each length the share 1 / (l (l + 1)) of alpha. docs/findings.md has the formulas.
"""

import math
import sys
from typing import Any

import numpy as np

from ...native import Array, kernel

ROUNDING = 1 - 1e-9  # a filter that sums floats in another order keeps whatever comes this near


def log_tries(items: int, lengths: Array) -> Array:
    lengths = np.maximum(lengths, 1).astype(float)
    return np.log(lengths * (lengths + 1)) + lengths * math.log(2 * max(items, 1))


def least_evidence(items: int, alpha: float, longest: int) -> Array:
    """By length, with a few to spare: what a pattern needs to be beyond chance."""
    lengths = np.arange(longest + 4)
    return np.full(len(lengths), -math.inf) if alpha == 1 else log_tries(items, lengths) - math.log(alpha)


def p_values(evidence: Array, log_tries: Any) -> Array:
    return np.exp((log_tries - evidence).clip(math.log(sys.float_info.min), 0))  # never 0, which would claim certainty


@kernel
def spread_in_cell(units: int, holders: int) -> float:
    """One thing's factor in a cell's variance: that is this for one thing, times a (n - a) for the other."""
    size = float(units)
    return holders * (size - holders) / (size * size * (size - 1)) if units > 1 else 0.0


@kernel
def evidence_of_cells(deviation: float, variance: float) -> float:
    """Bennett's inequality, for a count that lies so far above what is expected."""
    if deviation <= 0 or variance <= 0:
        return 0.0
    return (variance + deviation) * math.log(1 + deviation / variance) - deviation


@kernel
def most_evidence(share: float) -> float:
    """For each unit of deviation, in a cell where one thing has this share: V is at least D share (1 - share)."""
    return evidence_of_cells(1.0, share * (1 - share))
