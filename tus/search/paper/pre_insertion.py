"""Strategy 1, pre-insertion: list the 1-sequences and the richest whole sequences before the search."""

from typing import NamedTuple

from ...model.limits import UNLIMITED
from ...model.steps import I_CONCATENATION, S_CONCATENATION, item_of, make_step
from ...native import kernel
from ..core.corpus import Corpus
from ..core.largest import largest
from ..core.matching import Matcher
from ..core.offer import evaluate_and_offer, offer_children
from ..core.problem import Problem
from ..core.run import Run
from ..core.state import Search


class PreInsertion(NamedTuple):
    long_shots: int = 0  # sequences to try even below the cut, since others may hold them too
    matcher: Matcher = Matcher()

    def before_search(self, run: Run) -> None:
        run.keeper.call(PreInsertion.offer_1_sequences)
        utilities = run.problem.corpus.sequence_utility
        # Twice the list's size leaves room for sequences that spell the same pattern.
        for place, sequence in enumerate(largest(utilities, max(2 * run.problem.goal.rank, self.long_shots)).tolist()):
            if (utilities[sequence] < run.top.cut and place >= self.long_shots) or run.stop.is_set():
                break
            run.keeper.call(PreInsertion.offer_sequence, sequence)
        run.note_cut()

    @kernel
    def offer_1_sequences(self, search: Search) -> None:
        root = search.frames[1]
        for index in range(root.next_child, root.child_stop):
            child = search.children[index]
            if not child.scored:
                child.utility = _utility_alone(search.corpus, item_of(child.step))
        offer_children(search, root)

    @kernel
    def offer_sequence(self, search: Search, sequence: int) -> None:
        """Offer the pattern that the sequence's positive entries spell, at its utility in the whole database."""
        corpus, length = search.corpus, 0
        for itemset in range(corpus.sequence_start[sequence], corpus.sequence_start[sequence + 1]):
            opens = S_CONCATENATION
            for index in range(corpus.itemset_start[itemset], corpus.itemset_start[itemset + 1]):
                if corpus.entries[index].utility > 0:
                    search.path[length] = make_step(corpus.entries[index].item, opens)
                    length, opens = length + 1, I_CONCATENATION
        evaluate_and_offer(self.matcher, search, length, UNLIMITED)


@kernel
def _utility_alone(corpus: Corpus, item: int) -> int:
    total, best, sequence = 0, 0, -1
    for index in range(corpus.occurrence_start[item], corpus.occurrence_start[item + 1]):
        occurrence = corpus.occurrences[index]
        utility = corpus.entries[occurrence.entry].utility
        if occurrence.row != sequence:
            total, best, sequence = total + best, utility, occurrence.row
        best = max(best, utility)
    return total + best


def switch_on(problem: Problem) -> Problem:
    return problem.plus(PreInsertion()) if problem.goal.rank else problem
