"""The one way into the list: a pattern enters if it reaches the threshold and meets the constraints."""

from ...native import Struct, kernel
from ..matching.matcher import Matcher, evaluate
from ..state import Search, ask_for_room, is_out_of_room
from ..toplist.entry import can_enter, insert, is_listed
from . import hooks


@kernel
def is_rejected(search: Search, length: int) -> bool:
    """Whether a constraint bars the pattern in `Search.path` by its items alone."""
    return hooks.rejects_shape(search, length) != 0 or hooks.rejects_supersets(search, length) != 0


@kernel
def _has_allowed_shape(search: Search, length: int) -> bool:
    return search.cutoffs.min_length <= length <= search.cutoffs.max_length and not is_rejected(search, length)


@kernel
def offer(search: Search, length: int, score: int, support: int) -> None:
    """Offer the pattern in `Search.path`."""
    if not can_enter(search.top, search.path, 0, length, score):
        return
    if support < search.cutoffs.min_support or is_out_of_room(search) or not _has_allowed_shape(search, length):
        return
    if hooks.rejects_support(search, length, support) or is_out_of_room(search):
        return
    if hooks.rejects(search, length, support) or is_out_of_room(search):
        return
    offered = search.offered[0]
    offered.score, offered.length, offered.support = score, length, support
    if not insert(search.top, offered, search.path):
        ask_for_room(search, search.top.extensions, length)


@kernel
def offer_child(search: Search, frame: Struct, child: Struct) -> None:
    search.path[frame.length] = child.extension
    offer(search, frame.length + 1, child.score, child.support)


@kernel
def offer_children(search: Search, frame: Struct) -> None:
    for index in range(frame.next_child, frame.child_stop):
        offer_child(search, frame, search.children[index])
        search.children[index].offered = True


@kernel
def evaluate_and_offer(matcher: Matcher, search: Search, length: int, max_support: int) -> None:
    """Offer a pattern whose utility is not known yet."""
    if _has_allowed_shape(search, length) and not is_listed(search.top, search.path, length):
        utility, support = evaluate(matcher, search, length, max_support)
        offer(search, length, utility, support)
