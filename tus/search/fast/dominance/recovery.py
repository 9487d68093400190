"""Recovery: a pattern that dominance skipped is a listed one less one item.

It raises the threshold during the search, and completes the list after it.
"""

from functools import partial
from typing import NamedTuple

import numpy as np
from numpy import int64

from ....model.limits import UNLIMITED
from ....native import Array, Struct, entry_point, kernel, struct
from ...core.offer import evaluate_and_offer
from ...core.problem import Problem
from ...core.run import Planner, Run
from ...core.worker import Worker
from ...state import Search, has_room, is_out_of_room, threshold_of
from ...structures.buffers import fixed, growing
from ...structures.heap import PAIR, pop, push
from ...tuning import MOST_RECOVERY_THREADS, RECOVERY_ONE_IN, SLICE, SLICES_ALONE
from .deletions import Deletions, offer_deletions, rank_tied_deletions
from .tied_deletions import list_tied_deletions

# How far the deletions of one listed pattern have been tried.
PROGRESS = struct(
    serial=int64,  # the pattern's, which tells it again after the list has moved
    tried=int64,  # the extensions whose deletion has been dealt with
    tied_at=int64,  # the last threshold at which a deletion was put off, since it could at best tie
)
STATE = struct(
    widest=int64,  # the highest support of a skipped pattern; a listed pattern with more is no twin
    followed=int64,  # how many listed patterns have their PROGRESS
    moves=int64,  # the list's count of moves when that was so
    queued=int64,  # the size of the queue
    is_fruitless=int64,  # whether the last slice of recovery listed nothing new
    dropped=int64,  # the best utility among the patterns that other threads were recovering when the run stopped
)


class Recovery(NamedTuple):
    state: Array = fixed(STATE)
    progress: Array = growing(PROGRESS)  # by place in the list
    queue: Array = growing(PAIR)  # a heap of places, the best pattern first
    deletions: Deletions = Deletions()

    @entry_point
    def follow_list(self, search: Search) -> int:
        """Returns how many patterns are queued."""
        _follow_list(self, search)
        return self.state[0].queued

    @entry_point
    def recover(self, search: Search, until: int) -> bool:
        """Work through the listed patterns, best first, until `until` records. True when none is left."""
        state = self.state[0]
        while _follow_list(self, search) and state.queued > 0 and -self.queue[0].key > threshold_of(search):
            if search.state[0].records >= until or is_out_of_room(search):
                return False
            place = pop(self.queue, state.queued)
            state.queued -= 1
            listed, progress = search.top.patterns[place], self.progress[place]
            if listed.support <= state.widest:  # a twin has the support of the pattern skipped
                progress.tried = offer_deletions(self.deletions, search, listed, progress, until)
                _enqueue(self, search, place)
        return True

    @entry_point
    def rank_ties(self, search: Search, length: int, utility: int) -> None:
        rank_tied_deletions(self.deletions, search, length, utility)

    @entry_point
    def offer_path(self, search: Search, length: int, max_support: int) -> None:
        evaluate_and_offer(self.deletions.matcher, search, length, max_support)


class Recoverer(Planner):
    def after_slice(self, run: Run) -> None:
        if not _state(run)["is_fruitless"] or RECOVERY_ONE_IN * run.coordinator.work.records < run.work.records:
            _advance(run)

    def finish(self, run: Run) -> bool:
        if not _state(run)["widest"]:
            return True
        run.top.make_room(0, 0)  # a move queues the patterns passed over while the skips were narrower
        advance_while_it_pays(run)
        if len(run.workers) > 1 and len(_waiting(run)):
            _deal_out(run, run.workers[:MOST_RECOVERY_THREADS])
        while not _advance(run):
            if run.stop.is_set():
                return False
        return not _state(run)["dropped"] and _settle_ties(run)

    def missing_bound(self, run: Run) -> int:
        waiting = _waiting(run)
        return int(run.top.listed["score"][waiting].max(initial=_state(run)["dropped"])) - 1


@kernel
def _enqueue(recovery: Recovery, search: Search, place: int) -> None:
    listed, state = search.top.patterns[place], recovery.state[0]
    if recovery.progress[place].tried < listed.length:
        state.queued = push(recovery.queue, state.queued, -listed.score, place)


@kernel
def _follow_list(recovery: Recovery, search: Search) -> bool:
    """Queue the new patterns, or all if the list has moved and shed some. False if out of room."""
    state, listed, progress = recovery.state[0], search.top.state[0], recovery.progress
    if not (has_room(search, progress, listed.count) and has_room(search, recovery.queue, listed.count)):
        return False
    if state.moves != listed.moves:
        before, state.followed, state.queued, state.moves = state.followed, 0, 0, listed.moves
        for old in range(before):
            if state.followed < listed.count and progress[old].serial == search.top.patterns[state.followed].serial:
                progress[state.followed] = progress[old]
                _enqueue(recovery, search, state.followed)
                state.followed += 1
    for place in range(state.followed, listed.count):
        progress[place].serial, progress[place].tried = search.top.patterns[place].serial, 0
        progress[place].tied_at = 0
        _enqueue(recovery, search, place)
    state.followed = listed.count
    return True


def _state(run: Run) -> Struct:
    return run.coordinator.feature(Recovery).state[0]


def widen(run: Run, support: int) -> None:
    """Take in the patterns that have up to this support."""
    if Recoverer in run.problem.planners:
        state = _state(run)
        state["widest"] = max(state["widest"], support)


def advance_while_it_pays(run: Run) -> None:
    """Other workers wait meanwhile, so with those it soon stops. `after_slice` then goes on beside them."""
    if Recoverer in run.problem.planners:
        for _ in range(UNLIMITED if len(run.workers) == 1 else SLICES_ALONE):
            if _advance(run) or _state(run)["is_fruitless"]:
                return


def _advance(run: Run) -> bool:
    """One slice. True if none is left for now."""
    state, listed = _state(run), run.top.state["serial"]
    if not (state["widest"] and run.coordinator.call(Recovery.follow_list)):
        return True
    done = not run.stop.is_set() and _recover_a_slice(run.coordinator)
    state["is_fruitless"] = run.top.state["serial"] == listed or not run.problem.goal.rank
    return done


def _recover_a_slice(worker: Worker) -> bool:
    return bool(worker.call(Recovery.recover, worker.work.records + SLICE))


def _waiting(run: Run) -> Array:
    """The places in the list of the patterns that may still have a skipped deletion."""
    run.coordinator.call(Recovery.follow_list)
    recovery, listed = run.coordinator.feature(Recovery), run.top.listed
    untried = (recovery.progress["tried"][: len(listed)] < listed["length"]) & (listed["score"] > run.top.threshold)
    return np.flatnonzero(untried & (listed["support"] <= recovery.state[0]["widest"]))


def _deal_out(run: Run, helpers: list[Worker]) -> None:
    """Each helper gets the whole list, so that it evaluates nothing known, and a share of it to recover."""
    places, listed, found = _waiting(run), run.top.listed, run.top.found()
    coordinator = run.coordinator.feature(Recovery)
    untried = coordinator.progress["tried"][places]
    coordinator.progress["tried"][places] = listed["length"][places]

    def recover_share(number: int) -> bool:
        helper, share = helpers[number], slice(number, None, len(helpers))
        helper.top.take_over(found, run.top.best_scores)
        helper.reserve(helper.feature(Recovery).progress, len(listed))
        own = helper.feature(Recovery)
        own.progress[: len(listed)] = coordinator.progress[: len(listed)]
        own.progress["tried"][places[share]] = untried[share]
        own.state[0]["widest"], own.state[0]["followed"] = coordinator.state[0]["widest"], len(listed)
        while not _recover_a_slice(helper):
            if run.stop.is_set():
                return False
        return True

    if not all(run.in_parallel(recover_share, range(len(helpers)))):
        coordinator.state[0]["dropped"] = listed["score"][places].max()
    progress = coordinator.progress[: len(listed)]
    for helper in sorted(helpers, key=lambda helper: helper.top.threshold):
        progress["tied_at"][np.isin(progress["serial"], _put_off(helper)["serial"])] = helper.top.threshold
    run.top.make_room(0, 0)  # takes them off the queue
    for helper in helpers:
        helper.top.drain_into(run.top)


def _put_off(worker: Worker) -> Array:
    """The listed patterns with a deletion that was put off, since it could at best tie at the present threshold."""
    worker.call(Recovery.follow_list)
    listed = worker.top.listed
    return listed[worker.feature(Recovery).progress["tied_at"][: len(listed)] == worker.top.threshold]


def _settle_ties(run: Run) -> bool:
    """The threshold is final, and all that lies above it is listed. False if the run was stopped first."""

    def rank(length: int, utility: int) -> Array:
        run.coordinator.call(Recovery.rank_ties, length, utility)
        return run.coordinator.feature(Recovery).deletions.ranks[:length]

    parents = _put_off(run.coordinator)
    return not len(parents) or list_tied_deletions(
        run, parents, rank, partial(run.coordinator.call, Recovery.offer_path)
    )


def switch_on(problem: Problem) -> Problem:
    """A pattern that dominance skips is never closed, so under `closed` there is nothing to recover."""
    if problem.bars_twinned or problem.matches_substrings:  # a substring less an item is seldom one
        return problem
    return problem.plus(Recovery()).planned_by(Recoverer)
