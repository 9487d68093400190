"""Owns the buffers of the list of best patterns, and grows them."""

from typing import NamedTuple

import numpy as np

from ...model.errors import InputError
from ...model.limits import MAX_PATTERN_ITEMS, MAX_PATTERNS
from ...native import Array, bind
from .bar import SPELLED_STEP, Bar, keep_first
from .heap import PAIR
from .listing import LIST_STATE, LISTED, Listing, merge_lists
from .problem import Goal

FIRST_CAPACITY = 1024


class Found(NamedTuple):
    patterns: Array  # of LISTED
    steps: Array
    cut: int
    bar: Bar | None = None


class TopList:
    def __init__(self, goal: Goal) -> None:
        self._state = np.zeros(1, LIST_STATE)
        self.state = self._state[0]
        self.state["cut"], self.state["rank"], self.state["margin"], self.state["breaks_ties"] = goal
        self.bar: Bar | None = None
        self.listing = self._allocate(FIRST_CAPACITY, 16 * FIRST_CAPACITY)

    def _allocate(self, patterns: int, steps: int) -> Listing:
        return Listing(
            state=self._state,
            patterns=np.empty(patterns, LISTED),
            steps=np.empty(steps, np.int32),
            table=np.zeros(1 << (2 * patterns).bit_length(), np.int32),
            best=np.empty(min(int(self.state["rank"]), patterns + int(self.state["ranked"])), PAIR),
            bar=self._bar_steps(),
        )

    def _bar_steps(self) -> Array:
        return np.frombuffer(self.bar.spelling if self.bar else b"", SPELLED_STEP).astype(np.int32)

    @property
    def cut(self) -> int:
        return int(self.state["cut"])

    @property
    def missing_bound(self) -> int:
        """The most that a pattern can be worth which the list has turned away."""
        return self.cut if self.state["breaks_ties"] else self.cut - 1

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

    def tighten_bar(self, bar: Bar | None) -> None:
        """Take this bar, unless the cut has passed it or the present one is stricter."""
        if bar is not None and -bar.minus_utility >= self.cut and (self.bar is None or bar < self.bar):
            self.bar = bar
            self.state["cut"] = self.state["bar_utility"] = -bar.minus_utility
            self.listing = self.listing._replace(bar=self._bar_steps())

    def found(self) -> Found:
        """The patterns that reach the cut, or the first k of them where ties are broken.

        The steps are a view, good until the list is drained.
        """
        reaching, bar = self.listed.compress(self.listed["utility"] >= self.cut), self.bar
        steps = self.listing.steps[: self.state["used"]]
        if self.state["breaks_ties"] and len(reaching) > self.state["rank"]:
            reaching, own_bar = keep_first(reaching, steps, int(self.state["rank"]))
            bar = min(own_bar, bar or own_bar)
        return Found(reaching, steps, self.cut, bar)

    def make_room(self, patterns: int, steps: int) -> None:
        """Move to buffers with that much to spare. Sheds what fell below the cut, and renews the bar."""
        self.take_over(self.found(), self.ranking, patterns, steps)

    def take_over(self, kept: Found, ranking: Array, patterns: int = 0, steps: int = 0) -> None:
        """Hold these patterns and no others."""
        self.state["ranked"] = len(ranking)
        self.raise_cut(kept.cut)
        self.tighten_bar(kept.bar)
        count, used = len(kept.patterns), int(kept.patterns["length"].sum())
        if count > MAX_PATTERNS or used > MAX_PATTERN_ITEMS:
            raise InputError(
                f"the answer has more than {MAX_PATTERNS:,} patterns or {MAX_PATTERN_ITEMS:,} items: "
                "lower k, raise min_utility, avoid ties=keep or add a constraint"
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
        self.tighten_bar(found.bar)
        if patterns == 0:
            return
        if self.state["count"] + patterns > len(self.listing.patterns) or self.state["used"] + steps > len(
            self.listing.steps
        ):
            self.make_room(patterns, steps)
        bind(merge_lists, self.listing, found.patterns, found.steps, False)()

    def drain_into(self, other: "TopList") -> None:
        """Hand over what was found, and take the other list's cut and bar."""
        if self.state["count"]:
            other.absorb(self.found())
            self._empty()
            self.state["ranked"] = 0  # forgotten patterns may be found again, and must not count twice
            self.listing.table[:] = 0
        self.raise_cut(other.cut)
        self.tighten_bar(other.bar)
