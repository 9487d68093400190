"""The whole test of one element: each of its items against the others together."""

import math
from typing import NamedTuple

from numpy import int64

from ...model.extensions import NO_ITEM, item_of
from ...native import Array, Struct, kernel
from ..constraints.min_confidence import Confidence, most_holders
from ..state import Search
from ..structures.buffers import fixed
from .basket_cells import Cells, moments_in
from .significance import evidence_of_cells

MARGIN = 1.05  # on what is expected, since sizes still vary within a class


class BasketTest(NamedTuple):
    cells: Cells
    denominator: int  # of the scores
    least_evidence: Array  # by length
    is_productive: int  # the item that adds least decides, and not the one that adds most
    least_confidence: Confidence
    holds: Array  # by sequence: the number of the last test that found it to hold the element
    tests: Array = fixed(int64)  # how many there have been


def test_of(cells: Cells, denominator: int, evidence: Array, is_productive: bool, least: Confidence) -> BasketTest:
    return BasketTest(cells, denominator, evidence, is_productive, least, fixed(int64, len(cells.data.sequence_start)))


@kernel
def excess_of(test: BasketTest, total: int, occasions: int, expected: float) -> float:
    return float(total) * test.denominator * (1 - expected / occasions)


@kernel
def _rarest(cells: Cells, path: Array, length: int, left_out: int) -> tuple[int, int]:
    """The holders of the element's rarest item, but for one."""
    starts, first, stop = cells.data.occurrence_start, 0, len(cells.holders) + 1
    for index in range(length):
        item = item_of(path[index])
        if item != left_out and starts[item + 1] - starts[item] < stop - first:
            first, stop = starts[item], starts[item + 1]
    return first, stop


@kernel
def _find_in(cells: Cells, basket: int, search: Search, length: int, left_out: int) -> tuple[bool, int]:
    """Whether the basket holds the element's items but for one, and their utility."""
    data, at, end, utility = cells.data, int(cells.data.itemset_start[basket]), cells.data.itemset_start[basket + 1], 0
    for index in range(length):
        item = item_of(search.path[index])
        if item != left_out:
            while at < end and data.entries[at].item < item:
                at += 1
            if at == end or data.entries[at].item != item:
                return False, 0
            utility += data.entries[at].utility
    return True, utility


@kernel
def count_element(test: BasketTest, search: Search, length: int, verdict: Struct) -> None:
    """The occasions, the total and the support of the element in `Search.path`."""
    cells = test.cells
    (first, stop), test.tests[0] = _rarest(cells, search.path, length, NO_ITEM), test.tests[0] + 1
    verdict.occasions = verdict.total = verdict.support = 0
    for index in range(first, stop):
        is_held, utility = _find_in(cells, cells.holders[index].basket, search, length, NO_ITEM)
        if is_held:
            sequence = cells.sequence_of[cells.holders[index].basket]
            verdict.occasions += 1
            verdict.total += utility
            verdict.support += test.holds[sequence] != test.tests[0]
            test.holds[sequence] = test.tests[0]
    search.state[0].records += 8 * (stop - first)


@kernel
def _moments(cells: Cells, search: Search, length: int, item: int) -> tuple[float, float, int]:
    """Of one item against the others, and how many baskets hold those."""
    (first, stop), expected, variance, others, in_cell = _rarest(cells, search.path, length, item), 0.0, 0.0, 0, 0
    for index in range(first, stop):
        holder = cells.holders[index]
        in_cell += length == 2 or _find_in(cells, holder.basket, search, length, item)[0]
        if in_cell > 0 and (index + 1 == stop or cells.holders[index + 1].cell != holder.cell):
            mean, spread = moments_in(cells, holder.cell, item, in_cell)
            expected, variance, others, in_cell = expected + mean, variance + spread, others + in_cell, 0
    search.state[0].records += 8 * (stop - first)
    return expected, variance, others


@kernel
def weigh_element(test: BasketTest, search: Search, length: int, verdict: Struct, least_score: int) -> bool:
    """The rest of its verdict. Given a least score, it gives up, with False, once the element cannot be listed."""
    cells, occasions, is_confident = test.cells, verdict.occasions, False
    expected, evidence = (0.0, math.inf) if test.is_productive else (math.inf, 0.0)
    verdict.score = verdict.baseline = 0
    verdict.lift, verdict.evidence = math.nan, 0.0
    for index in range(length if occasions > 0 else 0):
        mean, variance, others = _moments(cells, search, length, item_of(search.path[index]))
        own = evidence_of_cells(occasions - MARGIN * mean, variance)
        if test.is_productive:
            expected, evidence = max(expected, mean), min(evidence, own)
        else:
            expected, evidence = min(expected, mean), max(evidence, own)
        verdict.score = round(excess_of(test, verdict.total, occasions, expected))
        verdict.baseline = verdict.total * test.denominator - verdict.score
        verdict.lift, verdict.evidence = occasions / expected, evidence
        is_confident |= others <= most_holders(test.least_confidence, occasions)
        if least_score > 0 and test.is_productive and not _passes(test, verdict, length, least_score):
            return False
    return is_confident and _passes(test, verdict, length, least_score)


@kernel
def _passes(test: BasketTest, verdict: Struct, length: int, least_score: int) -> bool:
    return verdict.total > 0 and verdict.score >= least_score and verdict.evidence >= test.least_evidence[length]
