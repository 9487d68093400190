"""Skips the subtrees that can at best tie with the bar, and only with patterns that come after it."""

from ...native import kernel
from .listing import comes_after_bar, has_bar
from .state import Search, cut_of

_UNBOUNDED = -1


@kernel
def _largest_gain(search: Search) -> int:
    """The most that one item can add in one sequence. It is worked out when first needed, as few runs need it."""
    state, entries = search.state[0], search.corpus.entries
    if state.largest_gain == 0:
        least = most = 0
        for index in range(len(entries)):
            least, most = min(least, entries[index].utility), max(most, entries[index].utility)
        state.largest_gain = _UNBOUNDED if least < 0 else most  # an item can also shed the sequences with a loss
    return state.largest_gain


@kernel
def _fewest_items(search: Search, length: int, utility: int, support: int) -> int:
    """No shorter descendant reaches the cut."""
    lacking, gain, more = cut_of(search) - utility, _largest_gain(search), 1
    if lacking > 0 and gain != _UNBOUNDED:
        more += (lacking - 1) // gain // support  # in two steps, as the product could overflow
    return max(length + more, search.rules.min_length)


@kernel
def descendants_can_enter(search: Search, length: int, utility: int, support: int, bound: int) -> bool:
    """For the pattern in `Search.path`, whose descendants are worth at most `bound`."""
    if bound != cut_of(search) or not has_bar(search.listing):
        return bound >= cut_of(search)
    return not comes_after_bar(search.listing, search.path, 0, length, _fewest_items(search, length, utility, support))
