"""Extends one prefix, either way: offers it, and lists the children that may lead to the threshold."""

from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import numpy as np

from .....model.extensions import S_CONCATENATION, extension_count, item_of, make_extension, opens_itemset
from .....native import HUGE, Array, entry_point, kernel
from ....core.problem import Problem
from ....matching.limits import mirrored
from ....matching.matcher import Matcher
from ....state import Search, is_out_of_room, threshold_of
from ....structures.buffers import per_extension, per_position
from ....structures.indexed_database import backwards
from ....tuning import HIGHEST_HALVES_LEVEL, MOST_HALVES_BYTES
from ..levels.expansion import Expansion, add_child, offer_grown, times
from .direction import Direction, direction_of
from .stretches import TALLY, Stack, project, tally, utility_and_support


class Halves(NamedTuple):
    forward: Direction
    # Its items are numbered from the other end too. Its extensions lie above all others in a frontier.
    backward: Direction
    items: int
    scores_are_true: int  # no loss, and no window, makes them upper bounds
    forward_stack: Stack = Stack()
    backward_stack: Stack = Stack()
    tallies: Array = per_extension(TALLY)  # all zero between uses
    extensions: Array = per_position(np.int32)  # of the pattern at hand, in its direction
    expansion: Expansion = Expansion()
    matcher: Matcher = Matcher()

    @entry_point
    def grow(self, search: Search, length: int, priority: int, weight: int, level: int) -> int:
        """Extend the expansion's parent. Returns how many children it has."""
        self.expansion.listed[0], records = 0, search.state[0].records
        for is_backward in range(2 if level > 1 else 1):
            if length == 0 or is_backward == (item_of(self.expansion.parent[0]) >= self.items):
                _extend(self, search, is_backward, length, priority, level)
        if is_out_of_room(search):
            search.state[0].records = records  # it is grown again, and counts then
        return self.expansion.listed[0]


@kernel
def _extend(halves: Halves, search: Search, is_backward: int, length: int, priority: int, level: int) -> None:
    """Descendants keep their first item's priority, so that a frontier gives them out together."""
    direction = halves.backward if is_backward else halves.forward
    stack, parent = halves.backward_stack if is_backward else halves.forward_stack, halves.expansion.parent
    half, offset = (level + 1 - is_backward) >> 1, is_backward * extension_count(halves.items)
    for index in range(length):
        halves.extensions[index] = parent[index] % extension_count(halves.items)
    if is_out_of_room(search) or not project(stack, direction, search, halves.extensions, length, half):
        return
    utility, support = utility_and_support(stack, length)
    if length > 0 and not _offer(halves, search, is_backward, length, utility, support):
        return
    has_half = length + 1 >= half
    room = (level if has_half else half) - length - 1
    for opens in range(2):
        search.state[0].records += tally(halves.tallies, stack, direction, length, opens, room)
    search.state[0].records += halves.items
    for extension in range(extension_count(halves.items)):
        sums = halves.tallies[extension]
        earned, support, bound = sums.half, sums.support, sums.bound
        sums.high_half = sums.high_bound = sums.half = sums.bound = sums.support = 0
        if support < search.cutoffs.min_support or is_out_of_room(search):
            continue
        by_half = times(level, (earned if has_half else bound) // half + 1)
        most = min(bound, by_half) if has_half else by_half
        if most >= threshold_of(search):
            halves.extensions[length], parent[length] = extension, extension + offset
            if room > 0:
                add_child(halves.expansion, search, parent, length + 1, priority if length else earned, HUGE, most)
            else:
                _offer(halves, search, is_backward, length + 1, bound, support)


@kernel
def _offer(halves: Halves, search: Search, is_backward: int, length: int, utility: int, support: int) -> bool:
    extensions = halves.extensions
    for index in range(length):
        search.path[index] = extensions[index]
        if is_backward:
            opens = S_CONCATENATION if index == 0 else opens_itemset(extensions[length - index])
            search.path[index] = make_extension(halves.items - 1 - item_of(extensions[length - 1 - index]), opens)
    return offer_grown(halves.matcher, search, length, utility, support, halves.scores_are_true)


def table_count(problem: Problem) -> int:
    level = min(problem.cutoffs.max_length, problem.sizes.longest, HIGHEST_HALVES_LEVEL)
    return min((level + 1) // 2 + 1, MOST_HALVES_BYTES // (24 * len(problem.data.entries) + 1))


def build(problem: Problem) -> Halves:
    data, limits, tables = problem.data, problem.limits, table_count(problem)
    with ThreadPoolExecutor(1) as other_thread:
        backward = other_thread.submit(lambda: direction_of(backwards(data), mirrored(limits), tables))
        forward = direction_of(data, limits, tables)
    return Halves(forward, backward.result(), problem.sizes.items, not (problem.has_losses or limits.has_windows))
