"""Schedules recovery by deletion. It raises the cut during the search, and completes the list after it."""

import threading
from concurrent.futures import Executor

import numpy as np

from .explorer import SLICE, Explorer

_SHARE = 16  # of the search's work, while recovery raises nothing
_MOST_HELPERS = 4  # each holds a copy of the list


class Recovery:
    def __init__(self, keeper: Explorer, stop: threading.Event) -> None:
        self._keeper, self._top, self._stop = keeper, keeper.top, stop
        self._paying = True
        self._dropped = 0  # the best pattern whose recovery was dealt out, and then stopped

    def widen(self, rows: int) -> None:
        """Take in the patterns that have up to this support."""
        self._keeper.state["widest_skip"] = max(self._keeper.state["widest_skip"], rows)

    @property
    def _widest(self) -> int:
        """A pattern that dominance skips is never closed, so then there is nothing to recover."""
        return 0 if self._keeper.problem.rules.closed else self._keeper.work.widest_skip

    def _waiting(self) -> np.ndarray:
        """The places in the list of the patterns that may still have a skipped deletion."""
        listed = self._top.listing.patterns[: self._top.state["count"]]
        untried = (listed["tried"] < listed["length"]) & (listed["utility"] > self._top.cut)
        return np.flatnonzero(untried & (listed["support"] <= self._widest))

    def _advance(self) -> bool:
        """One slice. True if none is left for now."""
        if not (self._widest and self._top.state["queued"]):
            return True
        cut = self._top.cut
        done = not self._stop.is_set() and self._keeper.recover(SLICE)
        self._paying = self._top.cut > cut
        return done

    def advance_if_it_pays(self, records_searched: int) -> None:
        if self._paying or _SHARE * self._keeper.work.records < records_searched:
            self._advance()

    def advance_while_it_pays(self) -> None:
        while not self._advance() and self._paying:
            pass

    def finish(self, helpers: list[Explorer], threads: Executor) -> bool:
        """False if the run was stopped first."""
        if not self._widest:
            return True
        self._top.make_room(0, 0)  # queues the patterns passed over while the skips were narrower
        self.advance_while_it_pays()
        if len(helpers) > 1 and len(self._waiting()):
            self._deal_out(helpers[:_MOST_HELPERS], threads)
        while not self._advance():
            if self._stop.is_set():
                return False
        return not self._dropped

    def _deal_out(self, helpers: list[Explorer], threads: Executor) -> None:
        """Each helper gets the whole list, so that it evaluates nothing known, and a share of it to recover."""
        places, listed, found = (
            self._waiting(),
            self._top.listing.patterns[: self._top.state["count"]],
            self._top.found(),
        )
        best, untried = int(listed["utility"][places].max(initial=0)), listed["tried"][places]
        listed["tried"][places] = listed["length"][places]

        def check(number: int) -> bool:
            helper, copy, share = helpers[number], listed.copy(), slice(number, None, len(helpers))
            copy["tried"][places[share]] = untried[share]
            helper.state["widest_skip"] = self._widest
            helper.top.take_over(found._replace(patterns=copy), self._top.ranking)
            while not helper.recover(SLICE):
                if self._stop.is_set():
                    return False
            return True

        if not all(list(threads.map(check, range(len(helpers))))):
            self._dropped = best
        self._top.make_room(0, 0)  # takes them off the queue
        for helper in helpers:
            helper.top.drain_into(self._top)

    @property
    def bound(self) -> int:
        """No pattern that is still to be recovered is worth more."""
        return int(self._top.listing.patterns["utility"][self._waiting()].max(initial=self._dropped)) - 1
