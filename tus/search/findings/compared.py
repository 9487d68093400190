"""In the search: a pattern's excess over other data, or over the same data in another order, if it passes the tests."""

import math
from typing import NamedTuple

from numpy import int32, int64

from ...model.limits import UNLIMITED
from ...native import Array, Struct, entry_point, kernel, struct
from ..core.children import row_at, row_count
from ..core.counting import Counts, clear_count, count_row
from ..core.offer import offer
from ..core.projection import project_path
from ..core.scored_children import Ranks, add_child, rank_children
from ..matching.matcher import Matcher, count_occasions, place_elements, start_matching
from ..state import Search, is_out_of_room, report_to, threshold_of
from ..structures.buffers import fixed, per_extension
from .deletions import deletion_key, is_product_at_least
from .finding import VERDICT
from .two_samples import SUMS, Sides, add_sequence, clear_sums, evidence_of, tested

_REMEMBERED = 32_749  # deletions, since many patterns share each; a prime
DELETION = struct(
    key=int64,  # 0 where none is remembered
    own=int64,  # the two figures of its lift
    other=int64,
)


class Side(NamedTuple):
    """One of the two databases, whole: other constraints may have cut down the one that is searched."""

    search: Search
    counts: Counts = Counts()  # of one sequence at a time
    matcher: Matcher = Matcher()


class Compared(NamedTuple):
    ours: Side
    theirs: Side
    sides: Sides
    denominator: int  # of the scores
    their_losses: int  # the most that those can add to an excess
    least_evidence: Array  # by length
    least_supports: Array  # by length: the holders that it takes, on both sides if the baseline has losses
    is_productive: int
    own_whole: int  # the figures of the whole data's lift, which a single item must beat; 0 if it need not
    their_whole: int
    verdict: Array = fixed(VERDICT)
    alone: Array = fixed(SUMS, 2)  # of the pattern at hand, and of one of its deletions
    sums: Array = per_extension(SUMS)  # of the children; all zero between uses
    summed: Array = per_extension(int32)  # the extensions that have sums
    remembered: Array = fixed(DELETION, _REMEMBERED)
    ranks: Ranks = Ranks()

    @kernel
    def find_children(self, search: Search, frame: Struct) -> None:
        length = frame.length + 1
        for index in range(_sum_children(self, search, frame)):
            sums, search.path[frame.length] = self.sums[self.summed[index]], self.summed[index]
            if sums.support >= frame.min_support and not is_out_of_room(search):
                holders = sums.support + (sums.their_support if self.their_losses > 0 else 0)
                factor = self.denominator if self.sides.tests_occasions else self.sides.own_factor
                bound = sums.bound * factor + self.their_losses if holders >= self.least_supports[length + 1] else 0
                score = _score_if_listed(self, search, sums, length) if length > search.state[0].offered_up_to else 0
                add_child(search, frame, self.summed[index], sums.support, score, bound)
            clear_sums(sums)
        rank_children(self.ranks, search, frame)

    @entry_point
    def judge(self, search: Search, length: int) -> None:
        sums, verdict = _sum_alone(self, search, length), self.verdict[0]
        own, other = tested(sums, self.sides)
        verdict.support, verdict.occasions, verdict.total = sums.support, sums.occasions, sums.total
        verdict.score = excess_of(self, own, other, sums.total)
        verdict.baseline = sums.total * self.denominator - verdict.score if self.sides.tests_occasions else other
        verdict.lift = own / other if own >= 0 and other > 0 else math.inf if own > 0 and other == 0 else math.nan
        verdict.evidence = evidence_of(sums, self.sides)


@kernel
def excess_of(compared: Compared, own: int, other: int, total: int) -> int:
    """From the figures that are tested. Occasions are priced at what the data's own earn."""
    if not compared.sides.tests_occasions:
        return own - other
    return round(float(total) * compared.denominator * ((own - other) / own)) if own > 0 else 0


@kernel
def _score_if_listed(compared: Compared, search: Search, sums: Struct, length: int) -> int:
    """For the pattern in `Search.path`; 0 if it fails a test."""
    own, other = tested(sums, compared.sides)
    score = excess_of(compared, own, other, sums.total)
    if own <= other or score < threshold_of(search):
        return 0
    if evidence_of(sums, compared.sides) < compared.least_evidence[length]:
        return 0
    for deleted in range(length if compared.is_productive else 0):
        shorter_own, shorter_other = _deletion(compared, search, length, deleted)
        if is_out_of_room(search) or (
            shorter_own > 0 and is_product_at_least(shorter_own, max(other, 0), max(own, 0), max(shorter_other, 0))
        ):
            return 0
    return score


@kernel
def judge_and_offer(compared: Compared, search: Search, length: int) -> None:
    """The pattern in `Search.path`."""
    sums = _sum_alone(compared, search, length)
    if not is_out_of_room(search):
        offer(search, length, _score_if_listed(compared, search, sums, length), sums.support)


@kernel
def _deletion(compared: Compared, search: Search, length: int, deleted: int) -> tuple[int, int]:
    """The figures of its lift. The empty pattern stands for the whole data."""
    if length == 1:
        return compared.own_whole, compared.their_whole
    if length == 2 and compared.sides.tests_occasions:  # a shuffle keeps each item's occasions
        return 1, 1
    key = deletion_key(compared.ours.search, search, length, deleted)
    known = compared.remembered[key % _REMEMBERED]
    if key == 0 or known.key != key:
        _sum_path(compared, search, length - 1, compared.alone[1])
        known.own, known.other = tested(compared.alone[1], compared.sides)
        known.key = 0 if is_out_of_room(search) else key
    return known.own, known.other


@kernel
def _sum_alone(compared: Compared, search: Search, length: int) -> Struct:
    for index in range(length):
        compared.ours.search.path[index] = search.path[index]
    _sum_path(compared, search, length, compared.alone[0])
    return compared.alone[0]


@kernel
def _sum_path(compared: Compared, search: Search, length: int, sums: Struct) -> None:
    """Of the pattern in the path of `ours`. Sequences are added in their order here too, for the same floats."""
    ours, theirs = compared.ours, compared.theirs
    for index in range(length):
        theirs.search.path[index] = ours.search.path[index]
    clear_sums(sums)
    own, own_stop = start_matching(ours.matcher, ours.search, length)
    other, other_stop = start_matching(theirs.matcher, theirs.search, length)
    while own < own_stop or other < other_stop:
        sequence = min(_sequence_at(ours, own, own_stop), _sequence_at(theirs, other, other_stop))
        own, occasions, total = _count_sequence(ours, sequence, own, own_stop)
        other, their_occasions, their_total = _count_sequence(theirs, sequence, other, other_stop)
        add_sequence(sums, compared.sides, occasions, total, their_occasions, their_total)
    report_to(search, ours.search)
    report_to(search, theirs.search)


@kernel
def _sequence_at(side: Side, occurrence: int, stop: int) -> int:
    return side.search.data.occurrences[occurrence].row if occurrence < stop else UNLIMITED


@kernel
def _count_sequence(side: Side, sequence: int, occurrence: int, stop: int) -> tuple[int, int, int]:
    """Returns the first occurrence past this sequence, and the pattern's occasions in it with their total."""
    occasions = total = 0
    if _sequence_at(side, occurrence, stop) == sequence and place_elements(side.matcher, side.search, occurrence):
        occasions, total = count_occasions(side.matcher, side.search)
    while _sequence_at(side, occurrence, stop) == sequence:
        occurrence += 1
    return occurrence, occasions, total


@kernel
def _sum_children(compared: Compared, search: Search, frame: Struct) -> int:
    """One pass over the node's rows, and the same pattern's in the baseline. Returns how many children have sums."""
    ours, theirs, other = compared.ours.counts, compared.theirs.counts, compared.theirs.search
    their_frame, row, their_row, summed = other.frames[1], 0, 0, 0
    their_frame.length, their_frame.in_database, their_frame.row_stop, their_frame.marker_stop = frame.length, 1, 0, 0
    for index in range(frame.length):
        other.path[index] = search.path[index]
    if frame.length > 0:
        project_path(compared.theirs.matcher, other, their_frame)
    rows, their_rows = row_count(search, frame), row_count(other, their_frame)
    while (row < rows or their_row < their_rows) and not is_out_of_room(other):
        own_next, their_next = _sequence_of(search, frame, row), _sequence_of(other, their_frame, their_row)
        if own_next <= their_next:
            row, seen = row + 1, count_row(ours, search, frame, row_at(search, frame, row), 0)
        else:
            seen = 0
        if their_next <= own_next:
            their_seen = count_row(theirs, other, their_frame, row_at(other, their_frame, their_row), 0)
            their_row += 1
        else:
            their_seen = 0
        utility = search.data.sequence_utility[own_next] if seen > 0 else 0
        summed = _add_counts(compared, ours.seen, seen, summed, utility)
        summed = _add_counts(compared, theirs.seen, their_seen, summed, 0)
    report_to(search, other)
    return summed


@kernel
def _sequence_of(search: Search, frame: Struct, row: int) -> int:
    if row == row_count(search, frame):
        return UNLIMITED
    return search.rows[frame.first_row + row].sequence if frame.length > 0 else row


@kernel
def _add_counts(compared: Compared, extensions: Array, count: int, summed: int, utility: int) -> int:
    """Move one sequence's counts of these extensions, from both sides, to the sums."""
    for index in range(count):
        extension = extensions[index]
        own, other = compared.ours.counts.of_extension[extension], compared.theirs.counts.of_extension[extension]
        if own.occasions | other.occasions:
            sums, compared.summed[summed] = compared.sums[extension], extension
            summed += sums.support + sums.their_support == 0
            sums.bound += utility
            add_sequence(sums, compared.sides, own.occasions, own.total, other.occasions, other.total)
            clear_count(own)
            clear_count(other)
    return summed
