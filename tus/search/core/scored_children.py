"""How a measure hands a node's children to the walk: `add_child` for each, and then `rank_children`."""

from typing import NamedTuple

from ...native import HUGE, Array, Struct, kernel
from ..state import CHILD, Search, has_room, is_out_of_room, threshold_of
from ..structures.buffers import per_extension
from ..structures.heap import PAIR, pop, push
from .children import has_only_leaves
from .offer import offer_children


class Ranks(NamedTuple):
    heap: Array = per_extension(PAIR)
    children: Array = per_extension(CHILD)


@kernel
def add_child(search: Search, frame: Struct, extension: int, support: int, score: int, bound: int) -> None:
    """Unless it cannot matter. No descendant of it may have a score above `bound`."""
    bound = 0 if has_only_leaves(search, frame) else bound
    if support < frame.min_support or max(score, bound) < threshold_of(search):
        return
    if has_room(search, search.children, frame.child_stop + 1):
        child = search.children[frame.child_stop]
        child.extension, child.support, child.score, child.bound = extension, support, score, bound
        child.scored, child.offered = True, False
        frame.child_stop += 1


@kernel
def rank_children(ranks: Ranks, search: Search, frame: Struct) -> None:
    """Put the best first, and offer all before any is entered. Both raise the threshold early."""
    sort_children(ranks, search, frame, False)
    if frame.length == 0 or not search.offers_late:
        offer_children(search, frame)


@kernel
def sort_children(ranks: Ranks, search: Search, frame: Struct, by_bound: bool) -> None:
    """From the highest score, or the highest bound."""
    count = 0 if is_out_of_room(search) else frame.child_stop - frame.next_child
    for index in range(count if count > 1 else 0):
        child = ranks.children[index] = search.children[frame.next_child + index]
        priority = child.score if child.score > 0 and not by_bound else child.bound - HUGE
        push(ranks.heap, index, -priority, child.extension << 32 | index)
    for index in range(count if count > 1 else 0):
        search.children[frame.next_child + index] = ranks.children[pop(ranks.heap, count - index) & 0xFFFFFFFF]
