"""Growth by insertion, by average. Deleting a pattern's lightest position leaves an average at least as high.

So every answer is reached through patterns that are above the threshold themselves, and no length limit is needed.
"""

from typing import NamedTuple

from ....model.limits import UNLIMITED
from ....native import HUGE, entry_point, kernel
from ...core import hooks
from ...core.offer import offer
from ...core.problem import Problem
from ...core.run import Run
from ...core.strategy import Strategy, idle_under_a_longest_gap
from ...matching.matcher import Matcher, evaluate
from ...measures.average import least_utility, score_of
from ...state import Search, is_out_of_room, threshold_of
from ...tuning import AVERAGE_GROWTH_SHARE
from . import insertion
from .insertion import growth
from .insertion.growth import place_of, ranks_worth_inserting, spell_child
from .insertion.scores import HOPELESS, Scores, score_insertions
from .levels import GrowthMethod, Levels
from .levels.expansion import Expansion, add_child


class AverageGrowth(NamedTuple):
    own: Scores
    scores_are_true: int  # no loss or long window makes them upper bounds
    scale: int  # of the scores
    expansion: Expansion = Expansion()
    matcher: Matcher = Matcher()

    @entry_point
    def grow(self, search: Search, length: int, score: int, utility: int, level: int) -> int:
        """Grow the expansion's parent. Returns how many children it has.

        A frontier gives patterns out by their first figure, so that is the score, and the second is the utility.
        """
        own, node, records = self.own, self.own.node[0], search.state[0].records
        node.utility, node.weight = (utility, utility // length) if length > 0 else (0, HUGE)
        node.level, self.expansion.listed[0] = length + 1, 0
        node.threshold = least_utility(self.scale, threshold_of(search), length + 1)
        score_insertions(own, search, self.expansion.parent, length, ranks_worth_inserting(own, length), node.threshold)
        for rank in range(0 if is_out_of_room(search) else node.ranks):
            for slot in range(0 if own.item_weights[rank] == HOPELESS else 2 * node.elements + 1):
                _judge_child(self, search, rank, slot, level)
        if is_out_of_room(search):
            search.state[0].records = records  # it is grown again, and counts then
        return self.expansion.listed[0]


@kernel
def _judge_child(growth: AverageGrowth, search: Search, rank: int, slot: int, level: int) -> None:
    own, at = growth.own, place_of(growth.own, rank, slot)
    node, utility, support = own.node[0], own.utilities[at], own.supports[at]
    length, most = node.length + 1, min(utility, own.retained[at] + min(node.weight, own.weights[at]))
    if most < node.threshold or support < search.cutoffs.min_support or is_out_of_room(search):
        return
    if not spell_child(own, search, rank, slot) or hooks.rejects_supersets(search, length):
        return
    score = score_of(growth.scale, utility, length)
    if growth.scores_are_true:
        offer(search, length, score, support)
    elif score >= threshold_of(search):
        true_utility, true_support = evaluate(growth.matcher, search, length, UNLIMITED)
        offer(search, length, score_of(growth.scale, true_utility, length), true_support)
    if length < level and not is_out_of_room(search):
        add_child(growth.expansion, search, search.path, length, score, utility, score)


def build(problem: Problem) -> AverageGrowth:
    by_utility = growth.build(problem)
    return AverageGrowth(by_utility.own, by_utility.scores_are_true, problem.scoring.format.denominator)


class AverageInsertion(Levels):
    def _choose(self, problem: Problem) -> GrowthMethod:
        return GrowthMethod(build, 1, has_one_level=True)

    def _share(self, run: Run, walked: int) -> float:
        return AVERAGE_GROWTH_SHARE if walked >= self._forecast.head_start else 0


STRATEGY = Strategy(
    lambda problem: problem.planned_by(AverageInsertion),
    why_idle=lambda problem: idle_under_a_longest_gap(problem) or insertion.why_idle(problem),
)
