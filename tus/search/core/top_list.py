"""Owns the buffers of the list of best patterns, and grows them."""

from typing import NamedTuple

import numpy as np

from ...model.errors import InputError
from ...model.limits import MAX_PATTERN_ITEMS, MAX_PATTERNS
from ...native import Array, bind
from .heap import PAIR
from .listing import LIST_STATE, LISTED, Listing, merge_lists
from .problem import Goal

FIRST_CAPACITY = 1024


class Found(NamedTuple):
    patterns: Array  # of LISTED
    steps: Array
    cut: int


class TopList:
    def __init__(self, goal: Goal) -> None:
        self._state = np.zeros(1, LIST_STATE)
        self.state = self._state[0]
        self.state["cut"], self.state["rank"], self.state["margin"] = goal
        self.listing = self._allocate(FIRST_CAPACITY, 16 * FIRST_CAPACITY)

    def _allocate(self, patterns: int, steps: int) -> Listing:
        return Listing(
            state=self._state,
            patterns=np.empty(patterns, LISTED),
            steps=np.empty(steps, np.int32),
            table=np.zeros(1 << (2 * patterns).bit_length(), np.int32),
            best=np.empty(min(int(self.state["rank"]), patterns + int(self.state["ranked"])), PAIR),
        )

    @property
    def cut(self) -> int:
        return int(self.state["cut"])

    @property
    def ranking(self) -> Array:
        """The heap of the best utilities."""
        return self.listing.best[: self.state["ranked"]]

    @property
    def listed(self) -> Array:
        """All that the list holds, with some that have fallen below the cut."""
        return self.listing.patterns[: self.state["count"]]

    def raise_cut(self, cut: int) -> None:
        self.state["cut"] = max(self.cut, cut)

    def found(self) -> Found:
        """The patterns that reach the cut. The steps are a view, good until the list is drained."""
        reaching = self.listed.compress(self.listed["utility"] >= self.cut)
        return Found(reaching, self.listing.steps[: self.state["used"]], self.cut)

    def make_room(self, patterns: int, steps: int) -> None:
        """Move to buffers with that much to spare. Sheds what fell below the cut."""
        self.take_over(self.found(), self.ranking, patterns, steps)

    def take_over(self, kept: Found, ranking: Array, patterns: int = 0, steps: int = 0) -> None:
        """Hold these patterns and no others."""
        self.state["ranked"] = len(ranking)
        self.raise_cut(kept.cut)
        count, used = len(kept.patterns), int(kept.patterns["length"].sum())
        if count > MAX_PATTERNS or used > MAX_PATTERN_ITEMS:
            raise InputError(
                f"the answer has more than {MAX_PATTERNS:,} patterns or {MAX_PATTERN_ITEMS:,} items: "
                "lower k, raise min_utility, use ties=drop or add a constraint"
            )
        self.listing = self._allocate(
            max(FIRST_CAPACITY, min(2 * count, MAX_PATTERNS + MAX_PATTERNS // 4) + patterns),
            max(16 * FIRST_CAPACITY, min(2 * used, MAX_PATTERN_ITEMS + MAX_PATTERN_ITEMS // 4) + steps),
        )
        self.ranking[:] = ranking
        self._empty()
        bind(merge_lists, self.listing, kept.patterns, kept.steps, True)()

    def _empty(self) -> None:
        self.state["count"] = self.state["used"] = 0
        self.state["moves"] += 1

    def absorb(self, found: Found) -> None:
        patterns, steps = len(found.patterns), len(found.steps)
        self.raise_cut(found.cut)  # the patterns that raised it may have fallen below it themselves
        if patterns == 0:
            return
        if self.state["count"] + patterns > len(self.listing.patterns) or self.state["used"] + steps > len(
            self.listing.steps
        ):
            self.make_room(patterns, steps)
        bind(merge_lists, self.listing, found.patterns, found.steps, False)()

    def drain_into(self, other: "TopList") -> None:
        """Hand over what was found, and take the other list's cut."""
        if self.state["count"]:
            other.absorb(self.found())
            self._empty()
            self.state["ranked"] = 0  # forgotten patterns may be found again, and must not count twice
            self.listing.table[:] = 0
        self.raise_cut(other.cut)
