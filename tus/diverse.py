"""A list without near-copies: each next pattern is the best one in the events that earlier patterns have left."""

from collections.abc import Collection
from functools import partial

import numpy as np

from .model.limits import UNLIMITED
from .model.measure import Measure
from .model.ranking import Listed, Stats, listed_of
from .native import Array, clock
from .run.answer import Running, answer
from .search.core.problem import Goal, Question
from .search.request import problem_of
from .search.tracing import Matches, Tracer

_COUNTERS = ("nodes", "records", "candidates")
_RUNNERS_UP = 8  # scored again after a round, to start the next at a high cut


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


def diverse_list(question: Question, goal: Goal, algorithm: str | Collection[str], running: Running) -> Listed:
    started, whole, left = clock(), Tracer(question), Remainder(question)
    measure, rounds = Measure(question.db.decimals, "gain"), list[Listed]()
    rows: dict[bytes, tuple[Array, int, int, int]] = {}
    cut, bound, rank = goal.cut, None, _RUNNERS_UP
    while len(rows) < (goal.rank or UNLIMITED) and bound is None:
        make_problem = partial(problem_of, left.question, Goal(cut, rank, breaks_ties=True), algorithm)
        try:
            found = answer(make_problem, measure, running._replace(seconds=running.seconds - (clock() - started)))
            rounds.append(found)
            bound = found.bound
            unlisted = [
                steps for steps in map(found.steps_at, range(len(found.records))) if steps.tobytes() not in rows
            ]
            if not unlisted and len(found.records) == rank:  # listed patterns can earn again, from other events
                rank *= 2
            elif not unlisted and cut > goal.cut:  # the runner-up that set the cut no longer meets the constraints
                cut = goal.cut
            elif not unlisted:
                break
            else:
                shares, gain = whole.of_steps(unlisted[0]).shares, int(left.spend(unlisted[0]).shares.sum())
                rows[unlisted[0].tobytes()] = unlisted[0], gain, int(shares.sum()), len(shares)
                cut = max([goal.cut, *(int(left.tracer.of_steps(each).shares.sum()) for each in unlisted[1:rank])])
        except KeyboardInterrupt:
            bound = int(left.question.db.entries["utility"].clip(0).sum())
    nodes, records, candidates = (sum(getattr(each.stats, name) for each in rounds) for name in _COUNTERS)
    stats = Stats(clock() - started, nodes, records, running.workers, (), candidates)
    return listed_of(list(rows.values()), stats)._replace(bound=bound, exact_up_to=None if bound is None else 0)
