"""A list without near-copies: each next pattern is the best one in the events that earlier patterns have left."""

import heapq
import math
from collections.abc import Collection
from functools import partial
from typing import NamedTuple

import numpy as np

from .model.database import has_losses
from .model.limits import UNLIMITED
from .model.measure import Measure
from .model.ranking import Listed, Stats, listed_of
from .native import Array, clock
from .run.answer import Running, answer
from .search.core.bar import SPELLED_STEP, spellings_of
from .search.core.problem import Goal, Question
from .search.request import problem_of
from .search.tracing import Matches, Tracer

_COUNTERS = ("nodes", "records", "candidates")
_FEWEST_KEPT, _MOST_KEPT = 8, 512  # patterns of one search, for the steps after it
_KEPT_PER_STEP = 4  # times as many last for about one more step
_DEAR = 100_000_000  # records; after such a search, keep more


class Remainder:
    """The events that no pattern has used yet."""

    def __init__(self, question: Question) -> None:
        self.question, self.tracer = question, Tracer(question)
        self._places = np.arange(len(question.db.entries), dtype=np.int32)

    def spend(self, steps: Array) -> Matches:
        """Take out the pattern's best matches. Returns them, with their entries' places in the whole data."""
        found, kept = self.tracer.of_steps(steps), np.ones(len(self._places), bool)
        kept[found.entries] = False
        spent = found._replace(entries=self._places[found.entries])
        self.question, self._places = self.question._replace(db=self.question.db.keeping(kept)), self._places[kept]
        self.tracer = Tracer(self.question)
        return spent


class _Candidate(NamedTuple):
    """They sort as a list does."""

    minus_gain: int
    length: int
    spelling: bytes
    as_of: int  # how many patterns were listed when the gain was found

    @property
    def steps(self) -> Array:
        return np.frombuffer(self.spelling, SPELLED_STEP).astype(np.int32)


class _Chooser:
    """Without losses a gain can only fall. So the best candidate is the best of all patterns while it stays above
    the least gain that the last search listed."""

    def __init__(self, question: Question, least: int, algorithm: str | Collection[str], running: Running) -> None:
        self.left, self.searches, self.listed = Remainder(question), list[Listed](), set[bytes]()
        self._least, self._algorithm, self._running, self._started = least, algorithm, running, clock()
        self._has_losses = has_losses(question.db.entries)
        self._heap: list[_Candidate] = []
        self._floor, self._kept = math.inf, _FEWEST_KEPT

    def next(self, steps_left: int) -> _Candidate | None:
        if self._has_losses or not self._knows_the_best():
            self._search(min(self._kept, _FEWEST_KEPT * _KEPT_PER_STEP ** (min(steps_left, _MOST_KEPT) - 1)))
        if not self._heap or -self._heap[0].minus_gain < self._least:
            return None
        self.listed.add(self._heap[0].spelling)
        return heapq.heappop(self._heap)

    def _knows_the_best(self) -> bool:
        heap = self._heap
        while heap and heap[0].as_of < len(self.listed) and -heap[0].minus_gain > self._floor:
            candidate = heapq.heappop(heap)
            shares = self.left.tracer.of_steps(candidate.steps).shares
            if len(shares) >= self.left.question.rules.min_support:
                heapq.heappush(heap, candidate._replace(minus_gain=-int(shares.sum()), as_of=len(self.listed)))
        return self._floor == 0 or (bool(heap) and -heap[0].minus_gain > self._floor)

    def _search(self, kept: int) -> None:
        goal = Goal(self._least, kept + len(self.listed), breaks_ties=True)  # a listed pattern can earn again
        running = self._running._replace(seconds=self._running.seconds - (clock() - self._started))
        measure = Measure(self.left.question.db.decimals)
        self.searches.append(
            found := answer(partial(problem_of, self.left.question, goal, self._algorithm), measure, running)
        )
        gains, spellings = found.records["score"].tolist(), spellings_of(found.records, found.steps)
        self._heap = [
            _Candidate(-gain, len(spelling), spelling, len(self.listed))
            for gain, spelling in zip(gains, spellings, strict=True)
            if spelling not in self.listed
        ]
        self._floor = gains[-1] if len(gains) == goal.rank else 0
        self._kept = min(_KEPT_PER_STEP * self._kept, _MOST_KEPT) if found.stats.records > _DEAR else self._kept


def diverse_list(question: Question, goal: Goal, algorithm: str | Collection[str], running: Running) -> Listed:
    started, chooser = clock(), _Chooser(question, goal.cut, algorithm, running)
    whole = chooser.left.tracer  # nothing is spent yet
    rows, bound, wanted = list[tuple[Array, int, int, int]](), None, goal.rank or UNLIMITED
    try:
        while len(rows) < wanted and bound is None:
            if clock() - started > running.seconds or (rows and chooser.searches[-1].interrupted):
                raise TimeoutError
            chosen, bound = chooser.next(wanted - len(rows)), chooser.searches[-1].bound
            if chosen is None:
                break
            shares = whole.of_steps(chosen.steps).shares
            rows.append((chosen.steps, -chosen.minus_gain, int(shares.sum()), len(shares)))
            chooser.left.spend(chosen.steps)
    except (KeyboardInterrupt, TimeoutError):
        bound = int(question.db.entries["utility"].clip(0).sum())
    if bound is not None and rows:  # the next pattern may earn as much as the last
        bound = max(bound, rows[-1][1])
    nodes, records, candidates = (sum(getattr(each.stats, name) for each in chooser.searches) for name in _COUNTERS)
    stats = Stats(clock() - started, nodes, records, running.workers, (), candidates)
    return listed_of(rows, stats)._replace(bound=bound, exact_up_to=None if bound is None else 0)
