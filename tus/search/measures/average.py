"""A pattern's utility over its length.

The score is that fraction times the square of the greatest length, rounded down. Two such fractions that differ lie at
least one unit apart, so scores order and tie exactly as they do.
"""

from typing import NamedTuple

import numpy as np
from numpy import int32, int64

from ...model.columns import AVERAGE, UTILITY, Averages
from ...model.errors import InputError
from ...model.findings import Wording
from ...native import HUGE, Array, Struct, kernel, struct
from ..core.children import SCORES, Tallies, clear_tallies, tally_children
from ..core.problem import Question, Scoring
from ..core.scored_children import Ranks, add_child, rank_children
from ..matching.markers import best_utility
from ..state import Search, after_pivot, entries_of
from ..structures.buffers import per_item
from ._declaration import Measure, total_utility

# The most that one more copy of an item can add, over the rows so far.
WEIGHT = struct(
    total=int64,
    in_row=int64,  # what the row last seen has added
    row=int64,  # that row, counted from 1
)


class Average(NamedTuple):
    scale: int
    tallies: Tallies = Tallies()
    ranks: Ranks = Ranks()
    weights: Array = per_item(WEIGHT)  # all zero between uses
    weighed: Array = per_item(int32)

    @kernel
    def find_children(self, search: Search, frame: Struct) -> None:
        count, length = tally_children(self.tallies, search, frame, SCORES), frame.length + 1
        for index in range(count):
            extension = self.tallies.seen[index]
            tally = self.tallies.of_extension[extension]
            score, bound = score_of(self.scale, tally.utility, length), score_of(self.scale, tally.bound, length + 1)
            add_child(search, frame, extension, tally.support, score, bound)
        clear_tallies(self.tallies, count)
        rank_children(self.ranks, search, frame)

    @kernel
    def bound_of(self, search: Search, frame: Struct) -> int:
        """Each further position adds at most what the heaviest item is worth in the rows."""
        utility = 0
        for index in range(frame.first_row, frame.row_stop):
            utility += max(best_utility(search.markers, search.rows[index].first, search.rows[index].stop), 0)
        heaviest = _heaviest_item(self, search, frame)
        return max(score_of(self.scale, utility + heaviest, frame.length + 1), score_of(self.scale, heaviest, 1))


@kernel
def _heaviest_item(average: Average, search: Search, frame: Struct) -> int:
    entries, items, heaviest = entries_of(search, frame), 0, 0
    for index in range(frame.first_row, frame.row_stop):
        row = search.rows[index]
        search.state[0].records += row.end - after_pivot(search, row)
        for at in range(after_pivot(search, row), row.end):
            weight, average.weighed[items] = average.weights[entries[at].item], entries[at].item
            items += weight.row == 0
            counted = weight.in_row & -int(weight.row == index + 1)
            weight.row, weight.in_row = index + 1, max(counted, entries[at].utility)
            weight.total += weight.in_row - counted
    for index in range(items):
        weight = average.weights[average.weighed[index]]
        heaviest = max(heaviest, weight.total)
        weight.total = weight.row = 0
    return heaviest


@kernel
def score_of(scale: int, utility: int, length: int) -> int:
    """In two parts and clipped, so that a loose bound cannot overflow."""
    utility = max(utility, 0)
    return min(utility // length, HUGE // scale) * scale + utility % length * scale // length


@kernel
def least_utility(scale: int, score: int, length: int) -> int:
    """That a pattern of this length needs for this score."""
    return min(score // scale, HUGE // length) * length + (score % scale * length + scale - 1) // scale


def check_average(format: Averages, score: int) -> None:
    if score >= HUGE:
        raise InputError(
            f"exact averages of up to {format.longest:,} items would overflow: "
            "give a max_length, or round the utilities"
        )


def _scoring(question: Question) -> Scoring:
    db, edges = question.db, question.db.itemset_start[question.db.sequence_start]
    longest = max(min(int(np.diff(edges).max(initial=question.longest_elsewhere)), question.cutoffs.max_length), 1)
    # No position of a pattern earns more than each sequence's largest event.
    largest = np.maximum.reduceat(db.entries["utility"], edges[:-1][np.diff(edges) > 0])
    format = Averages(db.decimals, longest)
    highest = int(largest.clip(0).sum()) * format.denominator
    check_average(format, max(highest, longest * format.denominator))
    return Scoring(format, (Average(format.denominator),), highest=highest)


MEASURE = Measure(
    scoring=_scoring,
    column=AVERAGE,
    summed=UTILITY,
    words=Wording(
        "account for the most {amount} for each of their items",
        "account for at least {worth} for each of their items",
        "accounts for {utility_worth}, or {average} for each of its items",
    ),
    sound=("average_insertion",),
    whole=total_utility,
)
