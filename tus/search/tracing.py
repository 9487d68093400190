"""Finds each sequence's best match of a given pattern, and the events in it."""

from collections.abc import Hashable, Iterable
from typing import NamedTuple

import numpy as np

from ..model.steps import item_of, make_step, opens_itemset
from ..native import Array, kernel, record
from .core.buffers import growing
from .core.explorer import Explorer
from .core.matching import Matcher, best_match, mark_matches, place_elements, start_matching
from .core.problem import Goal, Question, prepare
from .core.state import Search, has_room, is_out_of_room
from .core.top_list import TopList

SHARE = record(sequence=np.int64, utility=np.int64)


class Matches(NamedTuple):
    """The best match in each sequence that holds a pattern."""

    sequences: Array
    shares: Array
    entries: Array  # a row of entry positions for each sequence

    def largest_first(self) -> "Matches":
        order = np.argsort(-self.shares, kind="stable")
        return Matches(*(column[order] for column in self))


class _Tracing(NamedTuple):
    shares: Array = growing(SHARE)
    entries: Array = growing(np.int32)
    matcher: Matcher = Matcher()

    @kernel
    def trace(self, search: Search, length: int) -> int:
        """Returns how many sequences hold the pattern in the path."""
        first, stop = start_matching(self.matcher, search, length)
        count = 0
        for occurrence in range(first, stop):
            if not place_elements(self.matcher, search, occurrence):
                continue
            is_held, utility = best_match(self.matcher, search)
            if not (has_room(search, self.shares, count + 1) and has_room(search, self.entries, (count + 1) * length)):
                break
            if is_held and not is_out_of_room(search):
                share = self.shares[count]
                share.sequence, share.utility = search.corpus.occurrences[occurrence].row, utility
                _read_back(self, search, utility, count * length, length)
                count += 1
        return count


@kernel
def _read_back(tracing: _Tracing, search: Search, utility: int, base: int, length: int) -> None:
    """Of equally good matches, the one that ends first in the first window."""
    state, markers = tracing.matcher.state[0], search.markers
    marker = state.first_marker
    if len(search.rules.latest) > 0:  # a later window has taken the stack
        marker = mark_matches(tracing.matcher, search, 0, state.best_start)[0]
    while markers[marker].utility != utility:
        marker += 1
    at = markers[marker].next - 1
    for step in range(length - 1, -1, -1):
        while search.corpus.entries[at].item != item_of(search.path[step]):
            at -= 1
        tracing.entries[base + step] = at
        if opens_itemset(search.path[step]) and step > 0:
            marker = markers[marker].link
            at = markers[marker].next - 1


class Tracer:
    """For one database under its rules for matches."""

    def __init__(self, question: Question) -> None:
        self._db = question.db
        problem = prepare(question._replace(constraints=(_Tracing(),)), Goal())
        self._longest, self._explorer = problem.sizes.longest, Explorer(problem, TopList(problem.goal))

    def of_itemsets(self, itemsets: Iterable[Iterable[Hashable]]) -> Matches:
        elements = [
            sorted({-1 if (code := self._db.code_of(item)) is None else code for item in each}) for each in itemsets
        ]
        return self.of_steps(np.array([make_step(code, code == each[0]) for each in elements for code in each]))

    def of_steps(self, steps: Array) -> Matches:
        count, length = 0, len(steps)
        if length <= self._longest and steps.min() >= 0:
            self._explorer.search.path[:length] = steps
            count = self._explorer.call(_Tracing.trace, length)
        found = self._explorer.feature(_Tracing)
        shares, entries = found.shares[:count].copy(), found.entries[: count * length].copy()
        return Matches(shares["sequence"], shares["utility"], entries.reshape(count, length))
