"""Offers the patterns that are a listed one less one item."""

from typing import NamedTuple

from numpy import int64

from ....model.extensions import extension_after_deletion, item_of, spell_deletion
from ....native import HUGE, Array, Struct, kernel
from ...core.offer import evaluate_and_offer
from ...matching.limits import has_limits
from ...matching.markers import NONE
from ...matching.matcher import Matcher, best_match, place_elements, start_matching
from ...state import Search, is_out_of_room, threshold_of
from ...structures.buffers import per_item, per_position
from ...tuning import WORK_PER_RESTART

NOT_TIED = -1


class Deletions(NamedTuple):
    costs: Array = per_position(int64)
    cheapest: Array = per_item(int64)
    ranks: Array = per_position(int64)
    matcher: Matcher = Matcher()


@kernel
def _find_costs(deletions: Deletions, search: Search, length: int) -> None:
    """The least that each extension adds to its twin: per supporting sequence, its item's cheapest place."""
    data, matcher, costs, cheapest = search.data, deletions.matcher, deletions.costs, deletions.cheapest
    first, stop = start_matching(matcher, search, length)
    for extension in range(length):
        costs[extension] = 0
    for occurrence in range(first, stop):
        if not place_elements(matcher, search, occurrence):
            continue
        most = HUGE
        if has_limits(search.limits):
            best = best_match(matcher, search)
            if best == NONE:
                continue
            most = max(search.markers[best].utility, 0)  # the deletion may break the match, and cost its whole share
        for index in range(matcher.state[0].elements):
            element = matcher.elements[index]
            begin, end = data.itemset_start[element.earliest], data.itemset_start[element.latest + 1]
            search.state[0].records += end - begin
            for extension in range(element.first, element.stop):
                cheapest[item_of(search.path[extension])] = HUGE
            for at in range(begin, end):
                entry = data.entries[at]
                cheapest[entry.item] = min(cheapest[entry.item], entry.utility if entry.utility > 0 else HUGE)
            for extension in range(element.first, element.stop):
                cost = cheapest[item_of(search.path[extension])]
                costs[extension] += 0 if cost == HUGE else min(cost, most)


@kernel
def offer_deletions(deletions: Deletions, search: Search, listed: Struct, progress: Struct, until: int) -> int:
    """Go on from extension `progress.tried` until about `until` records. Returns the extension to go on from.

    Where ties are broken, a deletion that can at best tie at the threshold is left to `tied_deletions`.
    """
    path, extensions, state = search.path, search.top.extensions, search.state[0]
    started = state.records
    spell_deletion(path, extensions, listed.first, listed.length, listed.length)
    _find_costs(deletions, search, listed.length)
    until = max(until, state.records + WORK_PER_RESTART * (state.records - started))
    for extension in range(progress.tried, listed.length):
        bound = listed.score - deletions.costs[extension]
        if bound == threshold_of(search) and search.top.state[0].breaks_ties:
            progress.tied_at = bound
        elif bound >= threshold_of(search):
            spell_deletion(path, extensions, listed.first, listed.length, extension)
            state.records += listed.length
            evaluate_and_offer(deletions.matcher, search, listed.length - 1, listed.support)
        if is_out_of_room(search):
            return extension
        if state.records > until:
            return extension + 1
    return listed.length


@kernel
def rank_tied_deletions(deletions: Deletions, search: Search, length: int, utility: int) -> None:
    """Give each deletion from the path whose bound is the threshold a rank that sorts as its pattern does.

    The first position at which each differs from the path decides: those that are smaller there come first, by
    rising position, and then those that are larger, by falling position.
    """
    path = search.path
    _find_costs(deletions, search, length)
    # The rank if the extensions after this one move up unchanged; at first, the bare prefix.
    shifted = (length - 1) << 32
    for extension in range(length - 1, -1, -1):
        rank = shifted
        if extension + 1 < length:
            rank = _rank(
                path, length, extension, extension_after_deletion(path[extension], path[extension + 1]), shifted
            )
            shifted = _rank(path, length, extension, path[extension + 1], shifted)
        deletions.ranks[extension] = rank if utility - deletions.costs[extension] == threshold_of(search) else NOT_TIED


@kernel
def _rank(path: Array, length: int, position: int, extension: int, if_same: int) -> int:
    """Of a pattern that follows the path up to this position, and has this extension there."""
    if extension == path[position]:
        return if_same
    return (position if extension < path[position] else 2 * length - position) << 32 | extension
