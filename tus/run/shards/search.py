"""The exact list of a sharded log, for a score that follows from a sum over sequences.

Each shard lists its own best patterns, and those are scored in all. That gives a threshold θ, and often shows that no
other pattern can reach it. Otherwise each shard lists all that reach its share of θ: a pattern that is worth θ in all
reaches that share in some shard.
"""

import math
import warnings
from collections.abc import Collection
from functools import partial
from typing import Any

import numpy as np

from ...model.columns import OCCASIONS, SUPPORT, UTILITY, Column
from ...model.extensions import PatternArray
from ...model.limits import UNLIMITED
from ...model.ranking import Ranking, Stats, summed_stats
from ...model.shards import ShardedData
from ...native import HUGE, Array, struct
from ...search.constraints import Constraints
from ...search.constraints.min_confidence import Confidence, most_holders
from ...search.core.problem import Question
from ...search.measures import declared
from ...search.sums import holders_of
from ...search.toplist.top_list import Goal
from ..answer import Running
from .best import Best
from .candidates import Candidates, check_scores, scores_of
from .stop import Stop, stop_for
from .tasks import MOST_CANDIDATES, NOTHING, ShardedRun, ShardList, check_candidates, score_shard, search_shard

_SPARE = 10  # a shard first lists twice the patterns that are wanted, and so many more
_GROWTH, _ATTEMPTS = 8, 3  # of such lists, while too few of their patterns meet the constraints on sums
_SCORED_WHEN_STOPPED = 100  # for a threshold
_HIGHEST = {UTILITY.name: "gains", SUPPORT.name: "sequences", OCCASIONS.name: "events"}  # among a shard's totals
_FIGURES = struct(score=np.int64, support=np.int64)


def answer_in_shards(
    db: ShardedData,
    question: Question,
    constraints: Constraints,
    goal: Goal,
    algorithm: str | Collection[str],
    running: Running,
) -> Ranking:
    """`question` is that of the log's outline, and has the `min_support` of the whole."""
    with stop_for(db, running.seconds) as stop:
        shared = ShardedRun(
            db.outline, db.totals.longest, question.ranked_by, algorithm, running._replace(seconds=math.inf), stop
        )
        search = _Search(db, question, constraints, goal, shared)
        if question.cutoffs.min_support <= len(db):
            search.run()
        return search.ranking()


class _Search:
    def __init__(
        self, db: ShardedData, question: Question, constraints: Constraints, goal: Goal, shared: ShardedRun
    ) -> None:
        self._db, self._goal, self._shared, self._format = db, goal, shared, question.scoring.format
        self._on_matches, self._least_support = Constraints(constraints.on_matches), question.cutoffs.min_support
        self._confidence = constraints.values.get("min_confidence")
        self._summed = (declared(shared.rank_by).summed or UTILITY).name
        self._shapes = _on_shapes(constraints, db)
        if self._summed == SUPPORT.name:
            goal, self._least_support = goal._replace(threshold=max(goal.threshold, self._least_support)), 1
        self._best, self._work = Best(goal, self._format, _FIGURES), list[Stats]()

    @property
    def _stop(self) -> Stop:
        return self._shared.stop

    @property
    def _constrains_sums(self) -> bool:
        return self._least_support > 1 or self._confidence is not None

    def run(self) -> None:
        self._best.limit_missing(min(sum(self._highest(self._summed)) * self._format.denominator, HUGE))
        if self._goal.rank:
            self._seed()
        if self._best.bound is None or (self._stop.is_set() and self._goal.rank):
            return
        thresholds = [(self._shared.rank_by, self._best.least)]
        if self._least_support > 1:  # a pattern has its share of the support in some shard too
            thresholds.insert(1 if self._best.least > 1 else 0, (SUPPORT.name, self._least_support))
        if not any(self._lists_shares(*each) for each in thresholds):
            warnings.warn(
                f"stopped, since more than {MOST_CANDIDATES:,} patterns reach a shard's share of the threshold, as "
                "when a few sequences outweigh it. Give fewer shards, or a smaller --max-length (max_length)",
                stacklevel=4,
            )

    def _seed(self) -> None:
        """Constraints on sums are put to each shard in proportion. Its list then says nothing of other patterns."""
        for attempt in range(_ATTEMPTS):
            size = min((2 * self._goal.rank + _SPARE) * _GROWTH**attempt, UNLIMITED)
            goal, tasks = Goal(rank=size, breaks_ties=True), []
            for shard in self._db.shards:
                least = max(self._least_support * shard.totals.sequences // len(self._db), 1)
                constraints = self._shapes | {"min_support": least, "min_confidence": self._confidence}
                tasks.append(partial(search_shard, self._shared, shard, constraints, goal))
            lists = self._searched(tasks)
            self._take([each._replace(cap=None) for each in lists] if self._constrains_sums else lists)
            is_enough = self._best.is_full or all(len(each.scores) < size for each in lists)
            if is_enough or self._best.bound is None or self._stop.is_set():
                return

    def _lists_shares(self, rank_by: str, threshold: int) -> bool:
        """Has each shard list all that reach its share of this score. False if those are too many."""
        weights = self._highest((declared(rank_by).summed or UTILITY).name)
        shared, whole = self._shared._replace(rank_by=rank_by), max(sum(weights), 1)
        is_rounded = rank_by == self._shared.rank_by and self._format.denominator > 1
        shares = [max((threshold * weight + (not is_rounded) * (whole - 1)) // whole, 1) for weight in weights]
        check = partial(check_candidates, self._goal.rank) if len(shares) > 1 else None
        tasks = [
            partial(search_shard, shared, shard, self._shapes, Goal(share, check_growth=check))
            for shard, share in zip(self._db.shards, shares, strict=True)
        ]
        lists = self._searched(tasks)
        has_overflowed = lists[-1].has_overflowed
        lists += [NOTHING] * (len(tasks) - len(lists))
        has_all = all(each.cap is not None and each.cap < share for each, share in zip(lists, shares, strict=True))
        self._take(lists, has_all, is_by_other_measure=rank_by != self._shared.rank_by, is_hurried=has_overflowed)
        return not has_overflowed

    def _searched(self, tasks: list[Any]) -> list[ShardList]:
        """Up to the first that overflows."""
        lists = []
        for listed in self._db.runner.results(tasks, "searching"):
            lists.append(listed)
            self._work += [listed.stats] if listed.stats else []
            if listed.has_overflowed:
                break
        return lists

    def _highest(self, summed: str) -> list[int]:
        return [getattr(shard.totals, _HIGHEST[summed]) for shard in self._db.shards]

    def _take(
        self, lists: list[ShardList], has_all: bool = False, is_by_other_measure: bool = False, is_hurried: bool = False
    ) -> None:
        """Score what may be listed. `has_all` says that nothing else can be."""
        if is_by_other_measure:  # they name patterns, and say nothing of their scores
            found = Candidates([NOTHING] * len(lists), self._highest(self._summed), self._format, lists)
        else:
            found = Candidates(lists, self._highest(self._summed), self._format)
        estimates, least = scores_of(self._format, found.amounts, found.patterns.lengths), self._best.threshold
        has_losses = self._summed == UTILITY.name and self._db.totals.losses < 0
        if 0 < self._goal.rank <= len(estimates) and not (has_losses or self._constrains_sums):
            least = max(least, int(np.sort(estimates)[-self._goal.rank]))
        hopeful = np.flatnonzero(found.bounds >= least)
        unscored = hopeful[:0]
        if is_hurried or self._stop.is_set() or not self._score(found, hopeful, may_stop=True):
            count = (self._goal.rank or _SCORED_WHEN_STOPPED) * (not self._best.is_full)
            hopeful, unscored = np.split(hopeful[np.argsort(-estimates[hopeful], kind="stable")], [count])
            self._score(found, hopeful, may_stop=False)
        self._keep(found, hopeful)
        bound = max(int(found.bounds[unscored].max(initial=0)), 0 if has_all else found.missing_bound)
        self._best.limit_missing(bound)

    def _score(self, found: Candidates, places: Array, may_stop: bool) -> bool:
        """Complete these patterns' sums, from the shards that have not listed them. False if the run was stopped."""
        lacking = [np.setdiff1d(places, known, assume_unique=True) for known in found.known]
        due = [(shard, each) for shard, each in zip(self._db.shards, lacking, strict=True) if len(each)]
        names = [self._summed, SUPPORT.name]
        tasks = [
            partial(
                score_shard, self._shared, shard, self._on_matches, found.patterns.take(each).packed(), names, may_stop
            )
            for shard, each in due
        ]
        sums = np.zeros((2, len(found.amounts)), np.int64)
        for (_, each), figures in zip(due, self._db.runner.results(tasks, "scoring"), strict=True):
            if figures is None:
                return False
            sums[:, each] += figures
        found.amounts += sums[0]
        found.supports += sums[1]
        return True

    def _keep(self, found: Candidates, places: Array) -> None:
        patterns, figures = found.patterns.take(places), np.empty(len(places), _FIGURES)
        check_scores(self._format, found.amounts[places], patterns.lengths)
        figures["score"] = scores_of(self._format, found.amounts[places], patterns.lengths)
        figures["support"] = found.supports[places]
        kept = np.flatnonzero((figures["score"] >= self._best.threshold) & (figures["support"] >= self._least_support))
        if self._confidence is not None and len(kept):
            most, before = (
                most_holders(Confidence.of(self._confidence), figures["support"][kept]),
                patterns.take(kept).antecedents(),
            )
            kept = kept[
                holders_of(self._db, self._on_matches.limits_in, before, most, self._shared.running.threads) <= most
            ]
        self._best.add(patterns.take(kept), figures[kept])

    def ranking(self) -> Ranking:
        ranked = declared(self._shared.rank_by).column

        def columns(_: PatternArray, figures: Array) -> list[Column]:
            return [SUPPORT.holding(figures["support"]), ranked.holding(figures["score"], self._format)]

        work = summed_stats(self._work, 0, self._shared.running.threads)
        return self._best.ranking(self._db, columns, ranked.name, work, self._stop.is_interrupted)


def _on_shapes(constraints: Constraints, db: ShardedData) -> dict[str, Any]:
    """The constraints that a shard can apply. The items that the log lacks have had their warning."""
    values: dict[str, Any] = constraints.values | {"min_support": None, "min_confidence": None}
    if "min_confidence" in constraints.values:
        values["min_itemsets"] = max(values.get("min_itemsets", 2), 2)
    return values | {"exclude": [item for item in values.get("exclude", ()) if db.code_of(item) is not None]}
