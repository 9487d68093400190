"""Dense scoring, for `against`: the excess of every pattern of up to three items, many to an instruction.

An excess lies far below any bound on it, and where few patterns are beyond chance the threshold never rises.
So nothing is pruned but by support. Each side task takes some middle items.
"""

import threading
from typing import NamedTuple

import numpy as np

from ....native import Array
from ...core.problem import Problem
from ...core.run import Planner, Run
from ...core.strategy import Strategy
from ...core.worker import Worker
from ...matching.markers import NONE
from ...tuning import DENSE_HEAD_START, MOST_DENSE_CELLS, SMALL_DENSE_COST
from .scoring import DenseScores, build, frequent_items

LONGEST = 3


class ScoreMiddleItems(NamedTuple):
    """A side task: score the patterns whose middle item has one of these ranks."""

    ranks: range

    def carry_out(self, worker: Worker) -> int:
        """Returns how many it has finished."""
        worker.admit(build)
        for done, rank in enumerate(self.ranks):
            worker.call(DenseScores.offer, rank)
            worker.count_nodes(1)
            while not worker.call(DenseScores.sum_on):
                worker.call(DenseScores.offer, NONE)
                if worker.problem.built.stop.is_set():
                    return done
        return len(self.ranks)


class DenseScoring(Planner):
    def __init__(self, run: Run) -> None:
        self._lock = threading.Lock()
        self._is_whole = min(run.problem.cutoffs.max_length, run.problem.sizes.longest) <= LONGEST
        self._costs: Array | None = None  # up to each rank
        self._is_due, self._given, self._done = False, 0, 0

    def after_slice(self, run: Run) -> None:
        if self._costs is None and run.walked >= DENSE_HEAD_START * 256 * len(run.problem.data.entries):
            self._costs = _costs(run.problem)
        if self._costs is not None:
            cost = self._costs[-1]
            self._is_due = run.walked >= DENSE_HEAD_START * max(cost, min(10 * cost, SMALL_DENSE_COST))
        if self._is_whole and self._is_due:
            run.seems_endless = False

    def next_side_task(self, run: Run, records: int) -> ScoreMiddleItems | None:
        with self._lock:
            if not self._is_due or self._costs is None or self._given == len(self._costs) - 1:
                return None
            first = self._given
            self._given = min(int(self._costs.searchsorted(self._costs[first] + records)), len(self._costs) - 1)
            return ScoreMiddleItems(range(first, self._given))

    def take_outcome(self, run: Run, outcome: int) -> None:
        with self._lock:
            self._done += outcome
        if self._is_whole and self.exact_up_to(run):
            run.declare_proved()

    def exact_up_to(self, run: Run) -> int:
        return LONGEST if self._costs is not None and self._done == len(self._costs) - 1 > 0 else 0


def _costs(problem: Problem) -> Array:
    """About how many records the items before each rank take, and all of them."""
    items, supports = frequent_items(problem)
    if int(np.diff(problem.data.sequence_start).max(initial=0)) * len(items) > MOST_DENSE_CELLS:
        return np.zeros(1)
    lengths = np.diff(problem.data.itemset_start[problem.data.sequence_start]).astype(float)
    length = (lengths**2).sum() / max(lengths.sum(), 1)  # of the sequence that a typical entry lies in
    columns = np.minimum(supports * length / problem.cutoffs.min_support, len(items))
    costs = supports * (length + len(items) / 4) + problem.sizes.items
    costs += supports * np.minimum(length, columns) * columns / 16 + columns**2
    return np.append(0, np.cumsum(costs))


STRATEGY = Strategy(
    lambda problem: problem.planned_by(DenseScoring),
    why_idle=lambda problem: "the walk is as quick for pairs" if problem.cutoffs.max_length < LONGEST else None,
)
