"""The list of best patterns: what it wants, what it ranks by, and its buffers."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ...model.columns import UTILITY, Column, Exact
from ...model.errors import InputError
from ...model.limits import MAX_PATTERN_ITEMS, MAX_PATTERNS
from ...model.steps import SPELLED_STEP
from ...native import Array, bind
from ..structures.heap import PAIR
from .entry import LIST_STATE, PATTERN, ListBuffers, merge_lists
from .ties import KthPattern, keep_first

FIRST_CAPACITY = 1024


class Goal(NamedTuple):
    """Which patterns are wanted."""

    threshold: int = 1  # to start with
    rank: int = 0  # how many of the best utilities raise the threshold; 0 keeps it fixed
    margin: int = 0  # 1 where a tie with the last of those loses
    breaks_ties: bool = False  # only the first `rank` patterns are wanted


class Found(NamedTuple):
    """What a list hands to another."""

    patterns: Array  # of PATTERN
    steps: Array
    threshold: int
    kth_pattern: KthPattern | None = None


class TopList:
    def __init__(self, goal: Goal) -> None:
        self._state = np.zeros(1, LIST_STATE)
        self.state = self._state[0]
        self.state["threshold"], self.state["rank"], self.state["margin"], self.state["breaks_ties"] = goal
        self.kth_pattern: KthPattern | None = None
        self.buffers = self._allocate(FIRST_CAPACITY, 16 * FIRST_CAPACITY)

    def _allocate(self, patterns: int, steps: int) -> ListBuffers:
        return ListBuffers(
            state=self._state,
            patterns=np.empty(patterns, PATTERN),
            steps=np.empty(steps, np.int32),
            table=np.zeros(1 << (2 * patterns).bit_length(), np.int32),
            best=np.empty(min(int(self.state["rank"]), patterns + int(self.state["ranked"])), PAIR),
            kth_pattern=self._kth_steps(),
        )

    def _kth_steps(self) -> Array:
        return np.frombuffer(self.kth_pattern.spelling if self.kth_pattern else b"", SPELLED_STEP).astype(np.int32)

    @property
    def threshold(self) -> int:
        return int(self.state["threshold"])

    @property
    def missing_bound(self) -> int:
        """The most that a pattern can be worth which the list has turned away."""
        return self.threshold if self.state["breaks_ties"] else self.threshold - 1

    @property
    def best_utilities(self) -> Array:
        """The heap of the best utilities."""
        return self.buffers.best[: self.state["ranked"]]

    @property
    def listed(self) -> Array:
        """All that the list holds, with some that have fallen below the threshold."""
        return self.buffers.patterns[: self.state["count"]]

    def raise_threshold(self, threshold: int) -> None:
        self.state["threshold"] = max(self.threshold, threshold)

    def tighten_kth_pattern(self, kth_pattern: KthPattern | None) -> None:
        """Take this k-th pattern, unless the threshold has passed it or the present one is stricter."""
        if (
            kth_pattern is not None
            and -kth_pattern.minus_utility >= self.threshold
            and (self.kth_pattern is None or kth_pattern < self.kth_pattern)
        ):
            self.kth_pattern = kth_pattern
            self.state["threshold"] = self.state["kth_utility"] = -kth_pattern.minus_utility
            self.buffers = self.buffers._replace(kth_pattern=self._kth_steps())

    def found(self) -> Found:
        """The patterns that reach the threshold, or the first k of them where ties are broken.

        The steps are a view, good until the list is drained.
        """
        reaching, kth_pattern = self.listed.compress(self.listed["utility"] >= self.threshold), self.kth_pattern
        steps = self.buffers.steps[: self.state["used"]]
        if self.state["breaks_ties"] and len(reaching) > self.state["rank"]:
            reaching, own_kth = keep_first(reaching, steps, int(self.state["rank"]))
            kth_pattern = min(own_kth, kth_pattern or own_kth)
        return Found(reaching, steps, self.threshold, kth_pattern)

    def make_room(self, patterns: int, steps: int) -> None:
        """Move to buffers with that much to spare. Sheds what fell below the threshold, and renews the k-th pattern."""
        self.take_over(self.found(), self.best_utilities, patterns, steps)

    def take_over(self, kept: Found, best_utilities: Array, patterns: int = 0, steps: int = 0) -> None:
        """Hold these patterns and no others."""
        self.state["ranked"] = len(best_utilities)
        self.raise_threshold(kept.threshold)
        self.tighten_kth_pattern(kept.kth_pattern)
        count, used = len(kept.patterns), int(kept.patterns["length"].sum())
        if count > MAX_PATTERNS or used > MAX_PATTERN_ITEMS:
            raise InputError(
                f"the answer has more than {MAX_PATTERNS:,} patterns or {MAX_PATTERN_ITEMS:,} items: "
                "lower k, raise min_utility, avoid ties=keep or add a constraint"
            )
        self.buffers = self._allocate(
            max(FIRST_CAPACITY, min(2 * count, MAX_PATTERNS + MAX_PATTERNS // 4) + patterns),
            max(16 * FIRST_CAPACITY, min(2 * used, MAX_PATTERN_ITEMS + MAX_PATTERN_ITEMS // 4) + steps),
        )
        self.best_utilities[:] = best_utilities
        self._empty()
        bind(merge_lists, self.buffers, kept.patterns, kept.steps, True)()

    def _empty(self) -> None:
        self.state["count"] = self.state["used"] = 0
        self.state["moves"] += 1

    def absorb(self, found: Found) -> None:
        patterns, steps = len(found.patterns), len(found.steps)
        self.raise_threshold(found.threshold)  # the patterns that raised it may have fallen below it themselves
        self.tighten_kth_pattern(found.kth_pattern)
        if patterns == 0:
            return
        if self.state["count"] + patterns > len(self.buffers.patterns) or self.state["used"] + steps > len(
            self.buffers.steps
        ):
            self.make_room(patterns, steps)
        bind(merge_lists, self.buffers, found.patterns, found.steps, False)()

    def drain_into(self, other: "TopList") -> None:
        """Hand over what was found, and take the other list's threshold and k-th pattern."""
        if self.state["count"]:
            other.absorb(self.found())
            self._empty()
            self.state["ranked"] = 0  # forgotten patterns may be found again, and must not count twice
            self.buffers.table[:] = 0
        self.raise_threshold(other.threshold)
        self.tighten_kth_pattern(other.kth_pattern)


class Measure(NamedTuple):
    """What a search ranks by."""

    name: str  # of the column that ranks
    format: Exact  # of that column, and so of the threshold
    columns: Callable[[Array], list[Column]]  # from the list's PATTERNs: the utility, and then any extras
    has_too_few_sequences: bool = False  # for any pattern to be beyond chance


def by_utility(decimals: int) -> Measure:
    format = Exact(decimals)
    return Measure(UTILITY.name, format, lambda found: [UTILITY.holding(found["utility"], format)])
