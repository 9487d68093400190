"""The list of best patterns: what it wants, and its buffers."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ...model.errors import InputError
from ...model.extensions import SPELLED_EXTENSION
from ...model.limits import MAX_PATTERN_ITEMS, MAX_PATTERNS
from ...native import Array, bind
from ..structures.heap import PAIR
from ..tuning import FIRST_LIST_CAPACITY
from .entry import LIST_STATE, PATTERN, ListBuffers, merge_lists
from .ties import KthPattern, keep_first


class Goal(NamedTuple):
    """Which patterns are wanted."""

    threshold: int = 1  # to start with
    rank: int = 0  # how many of the best scores raise the threshold; 0 keeps it fixed
    margin: int = 0  # 1 where a tie with the last of those loses
    breaks_ties: bool = False  # only the first `rank` patterns are wanted
    check_growth: Callable[[Array], None] | None = None  # is given the listed supports now and then, and may raise


class Found(NamedTuple):
    """What a list hands to another."""

    patterns: Array  # of PATTERN
    extensions: Array
    threshold: int
    kth_pattern: KthPattern | None = None


class TopList:
    def __init__(self, goal: Goal) -> None:
        self._state = np.zeros(1, LIST_STATE)
        self.state = self._state[0]
        self.state["threshold"], self.state["rank"], self.state["margin"], self.state["breaks_ties"] = goal[:4]
        self._check_growth = goal.check_growth
        self.kth_pattern: KthPattern | None = None
        # A move sheds patterns and renews the k-th. At a fixed threshold it gains nothing, so there it is rarer.
        self._least_room, self._growth = (
            (FIRST_LIST_CAPACITY, 2) if goal.rank else (FIRST_LIST_CAPACITY**2 // 32 + 1, 8)
        )
        self.buffers = self._allocate(self._least_room, 16 * self._least_room)

    def _allocate(self, patterns: int, extensions: int) -> ListBuffers:
        return ListBuffers(
            state=self._state,
            patterns=np.empty(patterns, PATTERN),
            extensions=np.empty(extensions, np.int32),
            table=np.zeros(1 << (2 * patterns).bit_length(), np.int32),
            best=np.empty(min(int(self.state["rank"]), patterns + int(self.state["ranked"])), PAIR),
            kth_pattern=self._kth_extensions(),
        )

    def _kth_extensions(self) -> Array:
        return np.frombuffer(self.kth_pattern.spelling if self.kth_pattern else b"", SPELLED_EXTENSION).astype(np.int32)

    @property
    def threshold(self) -> int:
        return int(self.state["threshold"])

    @property
    def missing_bound(self) -> int:
        """The most that a pattern can be worth which the list has turned away."""
        return self.threshold if self.state["breaks_ties"] else self.threshold - 1

    @property
    def best_scores(self) -> Array:
        """The heap of the best scores."""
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
            and -kth_pattern.minus_score >= self.threshold
            and (self.kth_pattern is None or kth_pattern < self.kth_pattern)
        ):
            self.kth_pattern = kth_pattern
            self.state["threshold"] = self.state["kth_score"] = -kth_pattern.minus_score
            self.buffers = self.buffers._replace(kth_pattern=self._kth_extensions())

    def found(self) -> Found:
        """The patterns that reach the threshold, or the first k of them where ties are broken.

        They may be views, good until the list is drained.
        """
        reaching, kth_pattern = self.listed, self.kth_pattern
        if not (is_reaching := reaching["score"] >= self.threshold).all():
            reaching = reaching.compress(is_reaching)
        extensions = self.buffers.extensions[: self.state["used"]]
        if self.state["breaks_ties"] and len(reaching) > self.state["rank"]:
            reaching, own_kth = keep_first(reaching, extensions, int(self.state["rank"]))
            kth_pattern = min(own_kth, kth_pattern or own_kth)
        return Found(reaching, extensions, self.threshold, kth_pattern)

    def make_room(self, patterns: int, extensions: int) -> None:
        """Move to buffers with that much to spare. Sheds what fell below the threshold, and renews the k-th pattern."""
        self.take_over(self.found(), self.best_scores, patterns, extensions)

    def take_over(self, kept: Found, best_scores: Array, patterns: int = 0, extensions: int = 0) -> None:
        """Hold these patterns and no others."""
        self.state["ranked"] = len(best_scores)
        self.raise_threshold(kept.threshold)
        self.tighten_kth_pattern(kept.kth_pattern)
        count, used = len(kept.patterns), int(kept.patterns["length"].sum())
        if self._check_growth:
            self._check_growth(kept.patterns["support"])
        if count > MAX_PATTERNS or used > MAX_PATTERN_ITEMS:
            raise InputError(
                f"the answer has more than {MAX_PATTERNS:,} patterns or {MAX_PATTERN_ITEMS:,} items: "
                "lower k, raise min_utility or min_support, avoid ties=keep or add a constraint"
            )
        self.buffers = self._allocate(
            max(self._least_room, min(self._growth * count, MAX_PATTERNS + MAX_PATTERNS // 4) + patterns),
            max(
                16 * self._least_room, min(self._growth * used, MAX_PATTERN_ITEMS + MAX_PATTERN_ITEMS // 4) + extensions
            ),
        )
        self.best_scores[:] = best_scores
        self._empty()
        bind(merge_lists, self.buffers, kept.patterns, kept.extensions, True)()

    def _empty(self) -> None:
        self.state["count"] = self.state["used"] = 0
        self.state["moves"] += 1

    def absorb(self, found: Found) -> None:
        patterns, extensions = len(found.patterns), len(found.extensions)
        self.raise_threshold(found.threshold)  # the patterns that raised it may have fallen below it themselves
        self.tighten_kth_pattern(found.kth_pattern)
        if patterns == 0:
            return
        if self.state["count"] + patterns > len(self.buffers.patterns) or self.state["used"] + extensions > len(
            self.buffers.extensions
        ):
            self.make_room(patterns, extensions)
        bind(merge_lists, self.buffers, found.patterns, found.extensions, False)()

    def drain_into(self, other: TopList) -> None:
        """Hand over what was found, and take the other list's threshold and k-th pattern."""
        if self.state["count"]:
            other.absorb(self.found())
            self._empty()
            self.state["ranked"] = 0  # forgotten patterns may be found again, and must not count twice
            self.buffers.table[:] = 0
        self.raise_threshold(other.threshold)
        self.tighten_kth_pattern(other.kth_pattern)
