"""TUS exactly as the paper prints it.

It prunes with SPU and SRU, which are no upper bounds, and pre-inserts sequences at less than their true utilities.
"""

from typing import NamedTuple

from tus import Database, Result
from tus.model.limits import seconds_of
from tus.native import HUGE, Struct, entry_point, kernel
from tus.result import as_result
from tus.run.answer import Running, answer
from tus.search.core.bounds import spu
from tus.search.core.offer import offer
from tus.search.core.problem import Problem, Question, prepare
from tus.search.core.pruning import delete_items, prune
from tus.search.core.run import Planner, Run
from tus.search.measures import measure_of
from tus.search.paper.pre_insertion import PreInsertion, spell_sequence
from tus.search.paper.sorting import Sorting
from tus.search.paper.sru import Blacklist, judge_items
from tus.search.paper.uspan import USpan, baseline, keep_by_swu, remaining_of
from tus.search.request import goal_of
from tus.search.state import Search, after_pivot, entries_of, is_out_of_room, threshold_of


class AsPrinted(NamedTuple):
    uspan: USpan
    blacklist: Blacklist = Blacklist()

    @entry_point
    def offer_sequences(self, search: Search) -> None:
        """Strategy 1: each is listed at its own utility, and is not listed again when the search meets it."""
        for sequence in range(len(search.data.sequence_utility)):
            if search.data.sequence_utility[sequence] >= threshold_of(search) and not is_out_of_room(search):
                offer(search, spell_sequence(search, sequence), search.data.sequence_utility[sequence], 1)

    @kernel
    def find_children(self, search: Search, frame: Struct) -> None:
        keep_by_swu(self.uspan, search, frame)

    @kernel
    def bound_of(self, search: Search, frame: Struct) -> int:
        """Definition 5."""
        remaining, total = remaining_of(self.uspan, frame), 0
        for index in range(frame.first_row, frame.row_stop):
            row = search.rows[index]
            pivot = search.markers[row.first]
            total += spu(pivot.utility, remaining[pivot.next] if pivot.next < row.end else 0)
        return total

    @kernel
    def shrink_projection(self, search: Search, frame: Struct) -> None:
        """Strategy 3. The pivot's own itemset stays, and counts in SRU, whatever the blacklist holds."""
        entries = entries_of(search, frame)
        for index in range(frame.first_row, frame.row_stop):
            row = search.rows[index]
            row.bound = search.markers[row.first].utility
            for at in range(after_pivot(search, row), _after_pivots_itemset(search, frame, row)):
                row.bound += entries[at].utility
        while frame.first_row < frame.row_stop:
            items, size, spared = _weigh_items(self.blacklist, search, frame)
            staying = spared + judge_items(self.blacklist, search, frame, items)
            if staying == size or not delete_items(self.blacklist.allowed, search, frame, size, staying, True):
                return
            prune(search, frame, HUGE)


class PreInserterAsPrinted(Planner):
    def before_search(self, run: Run) -> None:
        run.coordinator.call(PreInsertion.offer_1_sequences)  # first, or a sequence of one item would take their place
        run.coordinator.call(AsPrinted.offer_sequences)
        run.note_threshold()


@kernel
def _after_pivots_itemset(search: Search, frame: Struct, row: Struct) -> int:
    entries, at = entries_of(search, frame), after_pivot(search, row)
    while at < row.end and entries[at].itemset == search.markers[row.first].itemset:
        at += 1
    return at


@kernel
def _weigh_items(blacklist: Blacklist, search: Search, frame: Struct) -> tuple[int, int, int]:
    """Definition 7: a sequence adds its SRU to the items in the itemsets after the pivot's.

    Returns the number of those items, of all entries, and of the entries in pivots' itemsets.
    """
    entries, items, size, spared = entries_of(search, frame), 0, 0, 0
    for index in range(frame.first_row, frame.row_stop):
        row = search.rows[index]
        begin, later, sru = after_pivot(search, row), _after_pivots_itemset(search, frame, row), row.bound
        for at in range(later, row.end):
            sru += entries[at].utility
        for at in range(later, row.end):
            weight = blacklist.weights[entries[at].item]
            blacklist.seen[items] = entries[at].item
            items += weight.count == 0
            weight.count += 1
            adds = weight.high <= index  # here `high` is one past the last row that added
            weight.sru += sru * adds
            weight.support += adds
            weight.high = index + 1
        size, spared = size + row.end - begin, spared + later - begin
    search.state[0].records += size
    return items, size, spared


def mine_as_printed(db: Database, k: int, ties: str, time_limit: float | None) -> Result:
    question = measure_of("utility").applied(Question(db))

    def problem() -> Problem:
        sorted_search = prepare(question, goal_of(k, None, ties, question.scoring.format)).plus(Sorting())
        return (
            sorted_search.plus(AsPrinted(baseline(sorted_search))).plus(PreInsertion()).planned_by(PreInserterAsPrinted)
        )

    ranking = answer(question, problem, Running(seconds_of(time_limit), progress=False))
    return as_result(ranking, settings={"k": k, "ties": ties})
