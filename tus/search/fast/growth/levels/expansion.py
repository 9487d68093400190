"""Where a worker finds the pattern to grow, and leaves its children."""

from typing import NamedTuple

from numpy import int32, int64

from .....model.limits import UNLIMITED
from .....native import HUGE, Array, kernel, struct
from ....core import hooks
from ....core.offer import evaluate_and_offer, offer
from ....matching.matcher import Matcher
from ....state import Search, has_room, is_out_of_room, threshold_of
from ....structures.buffers import fixed, growing, per_position

GROWN = struct(
    utility=int64,
    weight=int64,  # a bound on what its lightest position earns
    bound=int64,  # on the patterns that grow through it from this parent
)


class Expansion(NamedTuple):
    parent: Array = per_position(int32)  # its extensions
    listed: Array = fixed(int64)  # how many children
    children: Array = growing(GROWN)
    extensions: Array = growing(int32)  # those of the children, end to end


@kernel
def add_child(
    expansion: Expansion, search: Search, extensions: Array, length: int, utility: int, weight: int, bound: int
) -> None:
    count = expansion.listed[0]
    if has_room(search, expansion.children, count + 1) and has_room(search, expansion.extensions, (count + 1) * length):
        child = expansion.children[count]
        child.utility, child.weight, child.bound = utility, weight, bound
        for extension in range(length):
            expansion.extensions[count * length + extension] = extensions[extension]
        expansion.listed[0] += 1


@kernel
def times(count: int, weight: int) -> int:
    """Clipped, so that adding a utility cannot overflow."""
    return count * weight if weight <= HUGE >> 31 or count <= HUGE // weight else HUGE


@kernel
def offer_grown(matcher: Matcher, search: Search, length: int, utility: int, support: int, is_true: int) -> bool:
    """Offer the pattern in the path, whose figures may be upper bounds. False if it is not to be grown further."""
    if hooks.rejects_supersets(search, length):
        return False
    if is_true:
        offer(search, length, utility, support)
    elif utility >= threshold_of(search):
        evaluate_and_offer(matcher, search, length, UNLIMITED)
    return not is_out_of_room(search)
