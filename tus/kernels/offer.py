"""The one door into the list: a pattern enters if it reaches the cut and meets the constraints."""

from ..native import kernel
from .closure import is_closed
from .layout import LISTING, UNLIMITED, Search, is_short
from .listing import insert, is_listed
from .matching import evaluate


@kernel
def _has_allowed_shape(search: Search, length: int) -> bool:
    rules = search.rules
    for wanted in range(len(rules.required)):
        index = 0
        while index < length and search.scratch.path[index] >> 1 != rules.required[wanted]:
            index += 1
        if index == length:
            return False
    return rules.min_length <= length <= rules.max_length


@kernel
def offer(search: Search, length: int, utility: int, support: int) -> None:
    """Offer the pattern in `Scratch.path`."""
    listing, path = search.listing, search.scratch.path
    if utility < listing.state[0].cut or support < search.rules.min_support or is_short(search.state):
        return
    if not _has_allowed_shape(search, length):
        return
    if search.rules.closed and (is_listed(listing, path, length) or not is_closed(search, length, support)):
        return
    if not insert(listing, path, 0, length, utility, support):
        search.state[0].short, search.state[0].needed = LISTING, length


@kernel
def evaluate_and_offer(search: Search, length: int, max_support: int) -> None:
    """Offer a pattern whose utility is not known yet."""
    if _has_allowed_shape(search, length) and not is_listed(search.listing, search.scratch.path, length):
        utility, support = evaluate(search, length, max_support)
        offer(search, length, utility, support)


@kernel
def offer_sequence(search: Search, sequence: int) -> None:
    """Strategy 1, pre-insertion: offer the pattern that a sequence's positive entries spell."""
    corpus, length = search.corpus, 0
    for itemset in range(corpus.sequence_start[sequence], corpus.sequence_start[sequence + 1]):
        opens = 1
        for index in range(corpus.itemset_start[itemset], corpus.itemset_start[itemset + 1]):
            if corpus.entries[index].utility > 0:
                search.scratch.path[length] = 2 * corpus.entries[index].item + opens
                length, opens = length + 1, 0
    evaluate_and_offer(search, length, UNLIMITED)
