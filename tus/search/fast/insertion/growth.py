"""Grows one pattern: offers each insertion that reaches the threshold, and lists those that may lead there."""

from typing import NamedTuple

from numpy import int32, int64

from ....model.limits import UNLIMITED
from ....model.steps import spell_insertion
from ....native import Array, entry_point, kernel, struct
from ....native.lanes import LANES
from ...core import hooks
from ...core.offer import evaluate_and_offer, offer
from ...core.problem import Problem
from ...matching.matcher import Matcher
from ...state import Search, has_room, is_out_of_room, threshold_of
from ...structures.buffers import fixed, growing, per_position
from .item_index import index_by_item
from .scores import HOPELESS, Scores, score_insertions, scores_width, times
from .slots import ROW_WIDTH, slots_for

GROWN = struct(
    utility=int64,
    weight=int64,  # a bound on what its lightest position earns
    bound=int64,  # on the patterns that grow through it from this parent
)


class Growth(NamedTuple):
    own: Scores
    scores_are_true: int  # no loss, and no limit on gaps or time, makes them upper bounds
    parent: Array = per_position(int32)
    listed: Array = fixed(int64)
    grown: Array = growing(GROWN)
    grown_steps: Array = growing(int32)
    matcher: Matcher = Matcher()

    @entry_point
    def grow(self, search: Search, length: int, utility: int, weight: int, level: int) -> int:
        """Grow the pattern in `parent`. Returns how many children are in `grown`."""
        own, node, records = self.own, self.own.node[0], search.state[0].records
        node.weight, node.utility, node.level, self.listed[0] = weight, utility, level, 0
        least = threshold_of(search) // level * (length + 1)  # a child's lightest position weighs at most its mean
        score_insertions(own, search, self.parent, length, _ranks_worth_inserting(own, search, length), least)
        for rank in range(0 if is_out_of_room(search) else node.ranks):
            _judge_children(self, search, rank)
        if is_out_of_room(search):
            search.state[0].records = records  # it is grown again, and counts then
        return self.listed[0]


@kernel
def _ranks_worth_inserting(scores: Scores, search: Search, length: int) -> int:
    """An item is so only if all the positions left, at its utility each, would reach the threshold."""
    node, own, ranks = scores.node[0], scores.by_item.own_utility, 0
    least = -((node.utility - threshold_of(search)) // (node.level - length))
    while ranks < len(own) and own[ranks] >= least:
        ranks += 1
    return ranks


@kernel
def _judge_children(growth: Growth, search: Search, rank: int) -> None:
    own = growth.own
    node, item = own.node[0], own.by_item.item_of_rank[rank]
    room, length = node.level - node.length, node.length + 1
    most = min(node.weight, own.item_weights[rank] // (own.copies[rank] + 1))
    if own.item_weights[rank] == HOPELESS or node.utility + times(room, most) < threshold_of(search):
        return
    for slot in range(2 * node.elements + 1):
        element, inside = slot >> 1, slot & 1
        at = rank * scores_width(own) + element // LANES * ROW_WIDTH + inside * LANES + element % LANES
        utility, support = own.utilities[at], own.supports[at]
        weight = min(most, own.weights[at], utility // length)
        bound = min(utility + times(room - 1, weight), own.retained[at] + times(room, min(most, own.weights[at])))
        if bound < threshold_of(search) or support < search.rules.min_support:
            continue
        first, stop = own.element_start[element], own.element_start[element + inside]
        if not spell_insertion(search.path, growth.parent, node.length, item, first, stop):
            continue
        if hooks.rejects_supersets(search, length):
            continue
        search.state[0].candidates += 1
        if growth.scores_are_true:
            offer(search, length, utility, support)
        elif utility >= threshold_of(search):
            evaluate_and_offer(growth.matcher, search, length, UNLIMITED)
        if room > 1 and not is_out_of_room(search):
            _list_child(growth, search, utility, weight, bound)


@kernel
def _list_child(growth: Growth, search: Search, utility: int, weight: int, bound: int) -> None:
    node, count = growth.own.node[0], growth.listed[0]
    first = count * (node.length + 1)
    if has_room(search, growth.grown, count + 1) and has_room(search, growth.grown_steps, first + node.length + 1):
        child = growth.grown[count]
        child.utility, child.weight, child.bound = utility, weight, bound
        for step in range(node.length + 1):
            growth.grown_steps[first + step] = search.path[step]
        growth.listed[0] += 1


def build(problem: Problem) -> Growth:
    are_true = not (problem.limits.has_any or problem.has_losses)
    return Growth(Scores(index_by_item(problem.data), slots_for(problem.data)), are_true)
