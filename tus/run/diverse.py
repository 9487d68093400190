"""A list without near-copies: each next pattern is the best one in the events that earlier patterns have left."""

import heapq
import math
from collections.abc import Collection
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..model.columns import GAIN, SUPPORT, UTILITY, Exact
from ..model.database import has_losses
from ..model.extensions import SPELLED_EXTENSION, PatternArray
from ..model.limits import UNLIMITED
from ..model.ranking import Ranking, columns_of, summed_stats
from ..native import Array, clock
from ..search.constraints.min_confidence import for_remainders
from ..search.core.problem import Problem, Question
from ..search.matching.best_matches import Matches, MatchFinder
from ..search.request import problem_of
from ..search.toplist.top_list import Goal
from .answer import Running, answer

_FEWEST_KEPT, _MOST_KEPT = 8, 512  # patterns of one search, for the places in the list after it
_KEPT_PER_PLACE = 4  # times as many last for about one more place
_DEAR = 100_000_000  # records; after such a search, keep more


class Remainder:
    """The events that no pattern has used yet."""

    def __init__(self, question: Question) -> None:
        self.question = question
        self._places = np.arange(len(question.db.entries), dtype=np.int32)

    @cached_property
    def finder(self) -> MatchFinder:
        return MatchFinder(self.question.db, self.question.limits)

    def spend(self, extensions: Array) -> Matches:
        """Take out the pattern's best matches. Returns them, with their entries' places in the whole data."""
        found, kept = self.finder.matches(extensions), np.ones(len(self._places), bool)
        kept[found.entries] = False
        spent = found._replace(entries=self._places[found.entries])
        self.question, self._places = self.question._replace(db=self.question.db.keeping(kept)), self._places[kept]
        del self.finder
        return spent


class _Candidate(NamedTuple):
    """They sort as a list does."""

    minus_gain: int
    length: int
    spelling: bytes
    as_of: int  # how many patterns were listed when the gain was found

    @property
    def extensions(self) -> Array:
        return np.frombuffer(self.spelling, SPELLED_EXTENSION).astype(np.int32)


class _Chooser:
    """Without losses a gain can only fall. So the best candidate is the best of all patterns while it stays above
    the least gain that the last search listed."""

    def __init__(self, question: Question, least: int, algorithm: str | Collection[str], running: Running) -> None:
        self.left, self.searches, self.listed = Remainder(question), list[Ranking](), set[bytes]()
        self._least, self._algorithm, self._running, self._started = least, algorithm, running, clock()
        self._has_losses = has_losses(question.db.entries)
        self._heap: list[_Candidate] = []
        self._floor, self._kept = math.inf, _FEWEST_KEPT

    def next(self, places_left: int) -> _Candidate | None:
        if self._has_losses or not self._knows_the_best():
            self._search(min(self._kept, _FEWEST_KEPT * _KEPT_PER_PLACE ** (min(places_left, _MOST_KEPT) - 1)))
        if not self._heap or -self._heap[0].minus_gain < self._least:
            return None
        self.listed.add(self._heap[0].spelling)
        return heapq.heappop(self._heap)

    def _knows_the_best(self) -> bool:
        heap = self._heap
        while heap and heap[0].as_of < len(self.listed) and -heap[0].minus_gain > self._floor:
            candidate = heapq.heappop(heap)
            shares = self.left.finder.matches(candidate.extensions).shares
            if len(shares) >= self.left.question.cutoffs.min_support:
                heapq.heappush(heap, candidate._replace(minus_gain=-int(shares.sum()), as_of=len(self.listed)))
        return self._floor == 0 or (bool(heap) and -heap[0].minus_gain > self._floor)

    def _search(self, kept: int) -> None:
        goal = Goal(self._least, kept + len(self.listed), breaks_ties=True)  # a listed pattern can earn again
        running = self._running._replace(seconds=self._running.seconds - (clock() - self._started))
        question = self.left.question
        is_walk_slower = any(each.has_overtaken_walk for each in self.searches)

        def make_problem() -> Problem:
            return problem_of(question, goal, self._algorithm)._replace(is_walk_slower=is_walk_slower)

        self.searches.append(found := answer(question, make_problem, running))
        gains, spellings = found.scores.values.tolist(), found.patterns.spellings()
        self._heap = [
            _Candidate(-gain, len(spelling), spelling, len(self.listed))
            for gain, spelling in zip(gains, spellings, strict=True)
            if spelling not in self.listed
        ]
        self._floor = gains[-1] if len(gains) == goal.rank else 0
        self._kept = min(_KEPT_PER_PLACE * self._kept, _MOST_KEPT) if found.stats.records > _DEAR else self._kept


def diverse_list(question: Question, goal: Goal, algorithm: str | Collection[str], running: Running) -> Ranking:
    started, chooser = clock(), _Chooser(for_remainders(question), goal.threshold, algorithm, running)
    whole = chooser.left.finder  # nothing is spent yet
    chosen, bound, wanted = list[_Candidate](), None, goal.rank or UNLIMITED
    try:
        while len(chosen) < wanted and bound is None:
            if clock() - started > running.seconds or (chosen and chooser.searches[-1].is_interrupted):
                raise TimeoutError
            best, bound = chooser.next(wanted - len(chosen)), chooser.searches[-1].bound_score
            if best is None:
                break
            chosen.append(best)
            chooser.left.spend(best.extensions)
    except KeyboardInterrupt, TimeoutError:
        bound = int(question.db.entries["utility"].clip(0).sum())
    if bound is not None and chosen:  # the next pattern may earn as much as the last
        bound = max(bound, -chosen[-1].minus_gain)
    patterns, format = PatternArray.of([each.extensions for each in chosen]), Exact(question.db.decimals)
    sums, gains = whole.sums(patterns), GAIN.holding([-each.minus_gain for each in chosen], format)
    return Ranking(
        question.db,
        patterns,
        columns_of(patterns, UTILITY.holding(sums.utilities, format), SUPPORT.holding(sums.supports), gains),
        GAIN.name,
        summed_stats([each.stats for each in chooser.searches], clock() - started, running.threads),
        whole_list=patterns,
        bound_score=bound,
        exact_up_to=None if bound is None else 0,
    )
