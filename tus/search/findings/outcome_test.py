"""In the search: how many more of a pattern's holders have the outcome than sequences of their sizes would.

The sequences are in the order of their cells, and in each cell those with the outcome come first.
"""

import math
from typing import NamedTuple

from numpy import float64, int32, int64

from ...model.extensions import spell_deletion
from ...native import Array, Struct, entry_point, kernel, struct
from ..core.children import row_at, row_count
from ..core.counting import Counts, clear_count, count_row
from ..core.scored_children import Ranks, add_child, rank_children
from ..matching.limits import has_limits
from ..matching.markers import NONE
from ..matching.matcher import Matcher, best_match, place_elements, start_matching
from ..state import Search, is_out_of_room, report_to, threshold_of
from ..structures.buffers import fixed, per_extension
from .finding import VERDICT
from .significance import ROUNDING, evidence_of_cells, spread_in_cell

CELL = struct(
    first=int64,  # its first sequence
    cases=int64,  # how many have the outcome
    size=int64,
    rate=float64,
    spread=float64,  # see `significance.spread_in_cell`
    most_evidence=float64,  # that one holder with the outcome can add
)
# Of some sequences in one cell.
COUNT = struct(holders=int32, cases=int32)
# Over the cells, for one pattern.
SUMS = struct(
    support=int64,
    cases=int64,
    expected=float64,
    variance=float64,
    most_excess=float64,  # of any pattern that contains it
    most_evidence=float64,  # likewise
    in_cell=int64,  # the holders with the outcome in the present cell
)


class Outcome(NamedTuple):
    whole: Search  # other constraints may have cut down the data that is searched
    cells: Array
    cell_of: Array  # by sequence
    denominator: int  # of the scores
    least_evidence: Array  # by length
    is_productive: int
    holds: Array  # by sequence: the number of the last pattern that was found there
    in_cells: Array  # by cell: the counts of a pattern, and then those of one of its deletions
    patterns: Array = fixed(int64)  # how many have been looked for
    verdict: Array = fixed(VERDICT)
    alone: Array = fixed(SUMS)
    counts: Counts = Counts()
    sums: Array = per_extension(SUMS)  # of the children; all zero between uses
    summed: Array = per_extension(int32)  # the extensions that have sums
    matcher: Matcher = Matcher()
    ranks: Ranks = Ranks()

    @kernel
    def find_children(self, search: Search, frame: Struct) -> None:
        for index in range(_sum_children(self, search, frame)):
            sums, search.path[frame.length] = self.sums[self.summed[index]], self.summed[index]
            score = score_if_clear(self, search, sums, frame.length + 1)
            if score > 0 and not is_productive(self, search, frame.length + 1):
                score = 0
            add_child(search, frame, self.summed[index], sums.support, score, bound_of(self, sums, frame.length + 1))
            clear_sums(sums)
        rank_children(self.ranks, search, frame)

    @entry_point
    def judge(self, search: Search, length: int) -> None:
        sums, verdict = self.alone[0], self.verdict[0]
        count_holders(self, search, length, length, self.in_cells, 0)
        clear_sums(sums)
        for cell in range(len(self.cells)):
            add_cell(sums, self.cells[cell], self.in_cells[cell].holders, self.in_cells[cell].cases)
        verdict.support, verdict.occasions, verdict.score = sums.support, sums.cases, _excess(self, sums)
        verdict.baseline = sums.cases * self.denominator - verdict.score
        verdict.lift = sums.cases / sums.expected if sums.expected > 0 else math.nan
        verdict.evidence = evidence_of_cells(sums.cases - sums.expected, sums.variance)


@kernel
def add_cell(sums: Struct, cell: Struct, holders: int, cases: int) -> None:
    sums.support += holders
    sums.cases += cases
    sums.expected += holders * cell.rate
    sums.variance += float(holders) * (cell.size - holders) * cell.spread
    sums.most_excess += cases * (1 - cell.rate)
    sums.most_evidence += cases * cell.most_evidence


@kernel
def clear_sums(sums: Struct) -> None:
    sums.support = sums.cases = 0
    sums.expected = sums.variance = sums.most_excess = sums.most_evidence = 0.0


@kernel
def _excess(outcome: Outcome, sums: Struct) -> int:
    return round((sums.cases - sums.expected) * outcome.denominator)


@kernel
def score_if_clear(outcome: Outcome, search: Search, sums: Struct, length: int) -> int:
    """0 unless it reaches the threshold, is beyond chance, and has yet to be offered."""
    score, cutoffs = _excess(outcome, sums), search.cutoffs
    if score < threshold_of(search) or sums.support < cutoffs.min_support or is_out_of_room(search):
        return 0
    if length <= search.state[0].offered_up_to or length < cutoffs.min_length:
        return 0
    return (
        score if evidence_of_cells(sums.cases - sums.expected, sums.variance) >= outcome.least_evidence[length] else 0
    )


@kernel
def bound_of(outcome: Outcome, sums: Struct, length: int) -> int:
    if sums.most_evidence < outcome.least_evidence[length + 1] * ROUNDING or sums.most_excess == 0:
        return 0
    return int(sums.most_excess * outcome.denominator) + 2  # for rounding


@kernel
def _sum_children(outcome: Outcome, search: Search, frame: Struct) -> int:
    """Returns how many children have sums."""
    counts, row, rows, summed = outcome.counts, 0, row_count(search, frame), 0
    while row < rows:
        cell, seen = outcome.cells[outcome.cell_of[row_at(search, frame, row).sequence]], 0
        for has_outcome in range(1, -1, -1):
            stop = cell.first + (cell.cases if has_outcome else cell.size)
            while row < rows and row_at(search, frame, row).sequence < stop:
                row, seen = row + 1, count_row(counts, search, frame, row_at(search, frame, row), seen)
            for index in range(seen if has_outcome else 0):
                outcome.sums[counts.seen[index]].in_cell = counts.of_extension[counts.seen[index]].support
        for index in range(seen):
            sums, outcome.summed[summed] = outcome.sums[counts.seen[index]], counts.seen[index]
            summed += sums.support == 0
            add_cell(sums, cell, counts.of_extension[counts.seen[index]].support, sums.in_cell)
            sums.in_cell = 0
            clear_count(counts.of_extension[counts.seen[index]])
    return summed


@kernel
def count_holders(outcome: Outcome, search: Search, length: int, deleted: int, counts: Array, base: int) -> None:
    """By cell from `base` on, for the pattern in `Search.path` less one item, or whole if that is one past its end.

    A deletion also leaves in `Outcome.in_cells` the counts of those that hold the pattern last looked for too.
    """
    whole, is_deletion = outcome.whole, deleted < length
    is_limited = has_limits(whole.limits)
    spell_deletion(whole.path, search.path, 0, length, deleted)
    outcome.patterns[0] += not is_deletion
    for cell in range(len(outcome.cells)):
        counts[base + cell].holders = counts[base + cell].cases = 0
        outcome.in_cells[cell].holders = outcome.in_cells[cell].cases = 0
    first, stop = start_matching(outcome.matcher, whole, length - is_deletion)
    for occurrence in range(first, stop):
        if place_elements(outcome.matcher, whole, occurrence) and not (
            is_limited and best_match(outcome.matcher, whole) == NONE
        ):
            sequence = whole.data.occurrences[occurrence].row
            _add_holder(outcome, counts, base, sequence)
            if not is_deletion:
                outcome.holds[sequence] = outcome.patterns[0]
            elif outcome.holds[sequence] == outcome.patterns[0]:
                _add_holder(outcome, outcome.in_cells, 0, sequence)
    report_to(search, whole)


@kernel
def _add_holder(outcome: Outcome, counts: Array, base: int, sequence: int) -> None:
    cell, count = outcome.cells[outcome.cell_of[sequence]], counts[base + outcome.cell_of[sequence]]
    count.holders += 1
    count.cases += sequence < cell.first + cell.cases


@kernel
def passes_among(outcome: Outcome, length: int, own: Array, among: Array, base: int) -> bool:
    """The test again, where the units are only those counted in `among`, from `base` on."""
    deviation = variance = 0.0
    for cell in range(len(outcome.cells)):
        units, holders = among[base + cell], own[cell].holders
        if holders > 0:
            deviation += own[cell].cases - holders * (units.cases / units.holders)
            variance += float(holders) * (units.holders - holders) * spread_in_cell(units.holders, units.cases)
    return evidence_of_cells(deviation, variance) >= outcome.least_evidence[length]


@kernel
def is_productive(outcome: Outcome, search: Search, length: int) -> bool:
    """Whether the pattern in `Search.path` passes again among the holders of each of its deletions."""
    if not outcome.is_productive or length == 1:
        return True
    count_holders(outcome, search, length, length, outcome.in_cells, 0)
    for deleted in range(length):
        count_holders(outcome, search, length, deleted, outcome.in_cells, len(outcome.cells))
        if is_out_of_room(search) or not passes_among(
            outcome, length, outcome.in_cells, outcome.in_cells, len(outcome.cells)
        ):
            return False
    return True
