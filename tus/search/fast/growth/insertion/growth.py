"""Grows one pattern: offers each insertion that reaches the threshold, and lists those that may lead there."""

from typing import NamedTuple

import numpy as np

from .....model.extensions import spell_insertion
from .....native import entry_point, kernel
from .....native.lanes import LANES
from ....core.problem import Problem
from ....matching.matcher import Matcher
from ....state import Search, is_out_of_room, threshold_of
from ....tuning import WINDOW_STARTS
from ..levels.expansion import Expansion, add_child, offer_grown, times
from .item_index import index_by_item
from .scores import HOPELESS, Scores, score_insertions, scores_width
from .slots import ROW_WIDTH, slots_for


class Growth(NamedTuple):
    own: Scores
    scores_are_true: int  # no loss, limit on gaps or long window makes them upper bounds
    expansion: Expansion = Expansion()
    matcher: Matcher = Matcher()

    @entry_point
    def grow(self, search: Search, length: int, utility: int, weight: int, level: int) -> int:
        """Grow the expansion's parent. Returns how many children it has."""
        own, node, records = self.own, self.own.node[0], search.state[0].records
        node.weight, node.utility, node.level, self.expansion.listed[0] = weight, utility, level, 0
        node.threshold = threshold_of(search)
        least = node.threshold // level * (length + 1)  # a child's lightest position weighs at most its mean
        score_insertions(own, search, self.expansion.parent, length, ranks_worth_inserting(own, length), least)
        for rank in range(0 if is_out_of_room(search) else node.ranks):
            _judge_children(self, search, rank)
        if is_out_of_room(search):
            search.state[0].records = records  # it is grown again, and counts then
        return self.expansion.listed[0]


@kernel
def ranks_worth_inserting(scores: Scores, length: int) -> int:
    """An item is so only if all the positions left, at its utility each, would reach the threshold."""
    node, own, ranks = scores.node[0], scores.by_item.own_utility, 0
    least = -((node.utility - node.threshold) // (node.level - length))
    while ranks < len(own) and own[ranks] >= least:
        ranks += 1
    return ranks


@kernel
def _judge_children(growth: Growth, search: Search, rank: int) -> None:
    own = growth.own
    node = own.node[0]
    room, length = node.level - node.length, node.length + 1
    most = min(node.weight, own.item_weights[rank] // (own.copies[rank] + 1))
    if own.item_weights[rank] == HOPELESS or node.utility + times(room, most) < threshold_of(search):
        return
    for slot in range(2 * node.elements + 1):
        at = place_of(own, rank, slot)
        utility, support = own.utilities[at], own.supports[at]
        weight = min(most, own.weights[at], utility // length)
        bound = min(utility + times(room - 1, weight), own.retained[at] + times(room, min(most, own.weights[at])))
        if bound < threshold_of(search) or support < search.cutoffs.min_support:
            continue
        if not spell_child(own, search, rank, slot):
            continue
        if offer_grown(growth.matcher, search, length, utility, support, growth.scores_are_true) and room > 1:
            add_child(growth.expansion, search, search.path, length, utility, weight, bound)


@kernel
def place_of(scores: Scores, rank: int, slot: int) -> int:
    """Of a child's scores. Even slots lie before an element, and odd ones inside it."""
    element, inside = slot >> 1, slot & 1
    return rank * scores_width(scores) + element // LANES * ROW_WIDTH + inside * LANES + element % LANES


@kernel
def spell_child(scores: Scores, search: Search, rank: int, slot: int) -> bool:
    """Write it to the path. False if the slot holds the item already."""
    first, stop = scores.element_start[slot >> 1], scores.element_start[(slot + 1) >> 1]
    item = scores.by_item.item_of_rank[rank]
    return spell_insertion(search.path, scores.parent, scores.node[0].length, item, first, stop)


def build(problem: Problem) -> Growth:
    ends = problem.limits.window_end
    has_long_windows = (ends - np.arange(len(ends))).max(initial=0) + 1 >= 2 * WINDOW_STARTS
    are_true = not (problem.limits.has_gap_limit or has_long_windows or problem.has_losses)
    return Growth(Scores(index_by_item(problem.data), slots_for(problem.data)), are_true)
