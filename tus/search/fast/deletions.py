"""Offers the patterns that are a listed one less one item."""

from typing import NamedTuple

from numpy import int64

from ...model.limits import UNLIMITED
from ...model.steps import item_of, make_step, opens_itemset
from ...native import Array, Record, kernel
from ..core.buffers import per_position
from ..core.markers import best_utility
from ..core.matching import Matcher, mark_matches, place_elements, start_matching
from ..core.offer import evaluate_and_offer
from ..core.state import HUGE, Search, cut_of, is_out_of_room

_STEPS_PER_RESTART = 4  # a pause means working out the costs again, so do this much more before one


class Deletions(NamedTuple):
    costs: Array = per_position(int64)
    matcher: Matcher = Matcher()


@kernel
def _spell(path: Array, steps: Array, listed: Record, deleted: int) -> None:
    """Write a listed pattern to the path, without the step at `deleted` (past the end keeps all)."""
    first, length = listed.first, int(listed.length)
    for index in range(deleted):
        path[index] = steps[first + index]
    for index in range(deleted + 1, length):
        path[index - 1] = steps[first + index]
    if deleted + 1 < length:
        opens = opens_itemset(path[deleted]) | opens_itemset(steps[first + deleted])
        path[deleted] = make_step(item_of(path[deleted]), opens)


@kernel
def _find_costs(deletions: Deletions, search: Search, length: int) -> None:
    """The least that each step adds to its twin: per supporting sequence, its item's cheapest place."""
    corpus, matcher, costs = search.corpus, deletions.matcher, deletions.costs
    first, stop = start_matching(matcher, search, length)
    for step in range(length):
        costs[step] = 0
    for occurrence in range(first, stop):
        if not place_elements(matcher, search, occurrence):
            continue
        most = HUGE
        if search.rules.max_gap != UNLIMITED:
            first_marker, marker_stop = mark_matches(matcher, search, 0)
            if first_marker == marker_stop:
                continue
            # Here the deletion may break the match instead, and so cost the row's whole share.
            most = max(best_utility(search.markers, first_marker, marker_stop), 0)
        for index in range(matcher.state[0].elements):
            element = matcher.elements[index]
            begin, end = corpus.itemset_start[element.earliest], corpus.itemset_start[element.latest + 1]
            search.state[0].records += (end - begin) * (element.stop - element.first)
            for step in range(element.first, element.stop):
                cheapest = 0
                for at in range(begin, end):
                    entry = corpus.entries[at]
                    if entry.item == item_of(search.path[step]) and entry.utility > 0:
                        cheapest = entry.utility if cheapest == 0 else min(cheapest, entry.utility)
                costs[step] += min(cheapest, most)


@kernel
def offer_deletions(deletions: Deletions, search: Search, listed: Record, tried: int, until: int) -> int:
    """Go on from step `tried` until about `until` records. Returns the step to go on from."""
    path, steps, state = search.path, search.listing.steps, search.state[0]
    started = state.records
    _spell(path, steps, listed, listed.length)
    _find_costs(deletions, search, listed.length)
    until = max(until, state.records + _STEPS_PER_RESTART * (state.records - started))
    for step in range(tried, listed.length):
        if listed.utility - deletions.costs[step] >= cut_of(search):
            _spell(path, steps, listed, step)
            state.records += listed.length
            evaluate_and_offer(deletions.matcher, search, listed.length - 1, listed.support)
        if is_out_of_room(search):
            return step
        if state.records > until:
            return step + 1
    return listed.length
