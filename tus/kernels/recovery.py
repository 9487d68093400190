"""Recovery by deletion: a pattern that dominance skipped is a listed one less one item."""

from ..native import Array, Record, kernel
from .heap import pop, push
from .layout import HUGE, UNLIMITED, Search, is_short
from .markers import best_utility
from .matching import mark_matches, place_elements, rarest_occurrences, split_elements
from .offer import evaluate_and_offer

_STEPS_PER_RESTART = 4  # a pause means working out the costs again, so do this much more before one


@kernel
def _spell(path: Array, steps: Array, listed: Record, deleted: int) -> None:
    """Write a listed pattern to the path, without the step at `deleted` (past the end keeps all)."""
    first, length = listed.first, int(listed.length)
    for index in range(deleted):
        path[index] = steps[first + index]
    for index in range(deleted + 1, length):
        path[index - 1] = steps[first + index]
    if deleted + 1 < length:
        path[deleted] |= steps[first + deleted] & 1


@kernel
def _deletion_costs(search: Search, length: int) -> None:
    """The least that each step adds to its twin: per supporting sequence, its item's cheapest place."""
    corpus, path, costs = search.corpus, search.scratch.path, search.scratch.costs
    count = split_elements(path, length, search.scratch.elements)
    first, stop = rarest_occurrences(search, length)
    for step in range(length):
        costs[step] = 0
    for occurrence in range(first, stop):
        if not place_elements(search, count, occurrence, first):
            continue
        most = HUGE
        if search.rules.max_gap != UNLIMITED:
            first_marker, marker_stop = mark_matches(search, count, 0)
            if first_marker == marker_stop:
                continue
            # Here the deletion may break the match instead, and so cost the row's whole share.
            most = max(best_utility(search.stacks.markers, first_marker, marker_stop), 0)
        for index in range(count):
            element = search.scratch.elements[index]
            begin, end = corpus.itemset_start[element.earliest], corpus.itemset_start[element.latest + 1]
            search.state[0].records += (end - begin) * (element.stop - element.first)
            for step in range(element.first, element.stop):
                cheapest = 0
                for at in range(begin, end):
                    entry = corpus.entries[at]
                    if entry.item == path[step] >> 1 and entry.utility > 0:
                        cheapest = entry.utility if cheapest == 0 else min(cheapest, entry.utility)
                costs[step] += min(cheapest, most)


@kernel
def _offer_deletions(search: Search, listed: Record, until: int) -> None:
    """Go on from the step where the last call paused."""
    path, steps, state = search.scratch.path, search.listing.steps, search.state[0]
    started = state.records
    _spell(path, steps, listed, int(listed.length))
    _deletion_costs(search, listed.length)
    until = max(until, state.records + _STEPS_PER_RESTART * (state.records - started))
    for step in range(listed.tried, listed.length):
        if listed.utility - search.scratch.costs[step] >= search.listing.state[0].cut:
            _spell(path, steps, listed, step)
            state.records += listed.length
            evaluate_and_offer(search, listed.length - 1, listed.support)
        if is_short(search.state):
            return
        listed.tried += 1
        if state.records > until:
            return


@kernel
def recover(search: Search, until: int) -> bool:
    """Work through the listed patterns, best first, until `until` records. True when none is left."""
    listing, state = search.listing, search.listing.state[0]
    while state.queued > 0 and -listing.queue[0].key > state.cut:
        if search.state[0].records >= until or is_short(search.state):
            return False
        index = pop(listing.queue, state.queued)
        state.queued -= 1
        listed = listing.patterns[index]
        if listed.support <= search.state[0].widest_skip:  # a twin has the support of the pattern skipped
            _offer_deletions(search, listed, until)
            if listed.tried < listed.length:
                state.queued = push(listing.queue, state.queued, -listed.utility, index)
    return True
