"""Strategy 1, pre-insertion: list the 1-sequences and the richest whole sequences before the search."""

from typing import NamedTuple

from ...model.extensions import I_CONCATENATION, S_CONCATENATION, item_of, make_extension
from ...model.limits import UNLIMITED
from ...native import entry_point, kernel
from ..core.offer import evaluate_and_offer, offer_children
from ..core.run import Planner, Run
from ..core.strategy import Strategy
from ..matching.matcher import Matcher
from ..state import Search
from ..structures.heap import largest
from ..structures.indexed_database import IndexedDatabase
from ..tuning import FAR_BELOW_ITEMS


class PreInsertion(NamedTuple):
    long_shots: int = 0  # sequences to try even below the threshold, since others may hold them too
    matcher: Matcher = Matcher()

    @entry_point
    def offer_1_sequences(self, search: Search) -> None:
        root = search.frames[1]
        for index in range(root.next_child, root.child_stop):
            child = search.children[index]
            if not child.scored:
                child.score = _utility_alone(search.data, item_of(child.extension))
        offer_children(search, root)

    @entry_point
    def offer_sequence(self, search: Search, sequence: int) -> None:
        """At its utility in the whole database."""
        evaluate_and_offer(self.matcher, search, spell_sequence(search, sequence), UNLIMITED)


class PreInserter(Planner):
    def before_search(self, run: Run) -> None:
        run.coordinator.call(PreInsertion.offer_1_sequences)
        utilities, long_shots = run.problem.data.sequence_utility, run.coordinator.feature(PreInsertion).long_shots
        if long_shots and FAR_BELOW_ITEMS * int(utilities.max(initial=0)) < run.top.listed["score"].max(initial=0):
            utilities = utilities[:0]
        # Twice the list's size leaves room for sequences that spell the same pattern.
        for place, sequence in enumerate(largest(utilities, max(2 * run.problem.goal.rank, long_shots)).tolist()):
            if (utilities[sequence] < run.top.threshold and place >= long_shots) or run.stop.is_set():
                break
            run.coordinator.call(PreInsertion.offer_sequence, sequence)
        run.note_threshold()


@kernel
def spell_sequence(search: Search, sequence: int) -> int:
    """Put the pattern that its positive entries spell in the path, and give its length."""
    data, length = search.data, 0
    for itemset in range(data.sequence_start[sequence], data.sequence_start[sequence + 1]):
        opens = S_CONCATENATION
        for index in range(data.itemset_start[itemset], data.itemset_start[itemset + 1]):
            if data.entries[index].utility > 0:
                search.path[length] = make_extension(data.entries[index].item, opens)
                length, opens = length + 1, I_CONCATENATION
    return length


@kernel
def _utility_alone(data: IndexedDatabase, item: int) -> int:
    total, best, sequence = 0, 0, -1
    for index in range(data.occurrence_start[item], data.occurrence_start[item + 1]):
        occurrence = data.occurrences[index]
        utility = data.entries[occurrence.entry].utility
        if occurrence.row != sequence:
            total, best, sequence = total + best, utility, occurrence.row
        best = max(best, utility)
    return total + best


STRATEGY = Strategy(
    lambda problem: problem.plus(PreInsertion()).planned_by(PreInserter),
    why_idle=lambda problem: None if problem.goal.rank else "the threshold is fixed",
    label="pre-insertion",
)
