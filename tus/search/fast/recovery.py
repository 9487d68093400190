"""Recovery: a pattern that dominance skipped is a listed one less one item.

It raises the cut during the search, and completes the list after it.
"""

from functools import partial
from typing import NamedTuple

import numpy as np
from numpy import int64

from ...model.limits import UNLIMITED
from ...native import Array, kernel, record
from ..constraints.closed import Closed
from ..core.buffers import fixed, growing
from ..core.explorer import SLICE, Explorer
from ..core.heap import PAIR, pop, push
from ..core.offer import evaluate_and_offer
from ..core.problem import Problem
from ..core.run import Run
from ..core.state import Search, cut_of, has_room, is_out_of_room
from .deletions import Deletions, offer_deletions, rank_tied_deletions
from .tied_deletions import list_tied_deletions

_SHARE = 16  # of the search's work, while recovery brings the cut no nearer
_SLICES_ALONE = 16
_MOST_HELPERS = 4  # each holds a copy of the list

# For a listed pattern: the steps whose deletion has been dealt with, and the last cut at which one was put off.
PROGRESS = record(serial=int64, tried=int64, tied_at=int64)
# Only patterns with a support of up to `widest` have a skipped deletion. `followed` counts the patterns that
# have a `PROGRESS`, as of `moves` moves of the list. `dropped` is the best one dealt out, and then stopped.
STATE = record(widest=int64, followed=int64, moves=int64, queued=int64, is_fruitless=int64, dropped=int64)


class Recovery(NamedTuple):
    state: Array = fixed(STATE)
    progress: Array = growing(PROGRESS)  # by place in the list
    queue: Array = growing(PAIR)  # a heap of places, the best pattern first
    deletions: Deletions = Deletions()

    @kernel
    def follow_list(self, search: Search) -> int:
        """Returns how many patterns are queued."""
        _follow_list(self, search)
        return self.state[0].queued

    @kernel
    def recover(self, search: Search, until: int) -> bool:
        """Work through the listed patterns, best first, until `until` records. True when none is left."""
        state = self.state[0]
        while _follow_list(self, search) and state.queued > 0 and -self.queue[0].key > cut_of(search):
            if search.state[0].records >= until or is_out_of_room(search):
                return False
            place = pop(self.queue, state.queued)
            state.queued -= 1
            listed, progress = search.listing.patterns[place], self.progress[place]
            if listed.support <= state.widest:  # a twin has the support of the pattern skipped
                progress.tried = offer_deletions(self.deletions, search, listed, progress, until)
                _enqueue(self, search, place)
        return True

    @kernel
    def rank_ties(self, search: Search, length: int, utility: int) -> None:
        rank_tied_deletions(self.deletions, search, length, utility)

    @kernel
    def offer_path(self, search: Search, length: int, max_support: int) -> None:
        evaluate_and_offer(self.deletions.matcher, search, length, max_support)

    def after_slice(self, run: Run) -> None:
        if not self.state[0]["is_fruitless"] or _SHARE * run.keeper.work.records < run.work.records:
            _advance(run)

    def finish(self, run: Run) -> bool:
        if not self.state[0]["widest"]:
            return True
        run.top.make_room(0, 0)  # a move queues the patterns passed over while the skips were narrower
        advance_while_it_pays(run)
        if len(run.explorers) > 1 and len(_waiting(run)):
            _deal_out(run, run.explorers[:_MOST_HELPERS])
        while not _advance(run):
            if run.stop.is_set():
                return False
        return not self.state[0]["dropped"] and _settle_ties(run)

    def missing_bound(self, run: Run) -> int:
        waiting = _waiting(run)
        return int(run.top.listed["utility"][waiting].max(initial=self.state[0]["dropped"])) - 1


@kernel
def _enqueue(recovery: Recovery, search: Search, place: int) -> None:
    listed, state = search.listing.patterns[place], recovery.state[0]
    if recovery.progress[place].tried < listed.length:
        state.queued = push(recovery.queue, state.queued, -listed.utility, place)


@kernel
def _follow_list(recovery: Recovery, search: Search) -> bool:
    """Queue the new patterns, or all if the list has moved and shed some. False if out of room."""
    state, listed, progress = recovery.state[0], search.listing.state[0], recovery.progress
    if not (has_room(search, progress, listed.count) and has_room(search, recovery.queue, listed.count)):
        return False
    if state.moves != listed.moves:
        before, state.followed, state.queued, state.moves = state.followed, 0, 0, listed.moves
        for old in range(before):
            if state.followed < listed.count and progress[old].serial == search.listing.patterns[state.followed].serial:
                progress[state.followed] = progress[old]
                _enqueue(recovery, search, state.followed)
                state.followed += 1
    for place in range(state.followed, listed.count):
        progress[place].serial, progress[place].tried = search.listing.patterns[place].serial, 0
        progress[place].tied_at = 0
        _enqueue(recovery, search, place)
    state.followed = listed.count
    return True


def widen(run: Run, support: int) -> None:
    """Take in the patterns that have up to this support."""
    if run.problem.find(Recovery) is not None:
        state = run.keeper.feature(Recovery).state[0]
        state["widest"] = max(state["widest"], support)


def advance_while_it_pays(run: Run) -> None:
    """Other workers wait meanwhile, so with those it soon stops. `after_slice` then goes on beside them."""
    if run.problem.find(Recovery) is not None:
        for _ in range(UNLIMITED if len(run.explorers) == 1 else _SLICES_ALONE):
            if _advance(run) or run.keeper.feature(Recovery).state[0]["is_fruitless"]:
                return


def _advance(run: Run) -> bool:
    """One slice. True if none is left for now."""
    state, listed = run.keeper.feature(Recovery).state[0], run.top.state["serial"]
    if not (state["widest"] and run.keeper.call(Recovery.follow_list)):
        return True
    done = not run.stop.is_set() and _recover_a_slice(run.keeper)
    state["is_fruitless"] = run.top.state["serial"] == listed or not run.problem.goal.rank
    return done


def _recover_a_slice(explorer: Explorer) -> bool:
    return bool(explorer.call(Recovery.recover, explorer.work.records + SLICE))


def _waiting(run: Run) -> Array:
    """The places in the list of the patterns that may still have a skipped deletion."""
    run.keeper.call(Recovery.follow_list)
    recovery, listed = run.keeper.feature(Recovery), run.top.listed
    untried = (recovery.progress["tried"][: len(listed)] < listed["length"]) & (listed["utility"] > run.top.cut)
    return np.flatnonzero(untried & (listed["support"] <= recovery.state[0]["widest"]))


def _deal_out(run: Run, helpers: list[Explorer]) -> None:
    """Each helper gets the whole list, so that it evaluates nothing known, and a share of it to recover."""
    places, listed, found = _waiting(run), run.top.listed, run.top.found()
    keeper = run.keeper.feature(Recovery)
    untried = keeper.progress["tried"][places]
    keeper.progress["tried"][places] = listed["length"][places]

    def recover_share(number: int) -> bool:
        helper, share = helpers[number], slice(number, None, len(helpers))
        helper.top.take_over(found, run.top.ranking)
        helper.reserve(helper.feature(Recovery).progress, len(listed))
        own = helper.feature(Recovery)
        own.progress[: len(listed)] = keeper.progress[: len(listed)]
        own.progress["tried"][places[share]] = untried[share]
        own.state[0]["widest"], own.state[0]["followed"] = keeper.state[0]["widest"], len(listed)
        while not _recover_a_slice(helper):
            if run.stop.is_set():
                return False
        return True

    if not all(run.in_parallel(recover_share, range(len(helpers)))):
        keeper.state[0]["dropped"] = listed["utility"][places].max()
    progress = keeper.progress[: len(listed)]
    for helper in sorted(helpers, key=lambda helper: helper.top.cut):
        progress["tied_at"][np.isin(progress["serial"], _put_off(helper)["serial"])] = helper.top.cut
    run.top.make_room(0, 0)  # takes them off the queue
    for helper in helpers:
        helper.top.drain_into(run.top)


def _put_off(explorer: Explorer) -> Array:
    """The listed patterns with a deletion that was put off, since it could at best tie at the present cut."""
    explorer.call(Recovery.follow_list)
    listed = explorer.top.listed
    return listed[explorer.feature(Recovery).progress["tied_at"][: len(listed)] == explorer.top.cut]


def _settle_ties(run: Run) -> bool:
    """The cut is final, and all that lies above it is listed. False if the run was stopped first."""

    def rank(length: int, utility: int) -> Array:
        run.keeper.call(Recovery.rank_ties, length, utility)
        return run.keeper.feature(Recovery).deletions.ranks[:length]

    parents = _put_off(run.keeper)
    return not len(parents) or list_tied_deletions(run, parents, rank, partial(run.keeper.call, Recovery.offer_path))


def switch_on(problem: Problem) -> Problem:
    """A pattern that dominance skips is never closed, so under `closed` there is nothing to recover."""
    return problem.plus(Recovery()) if problem.find(Closed) is None else problem
