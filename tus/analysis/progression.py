"""Follows a pattern element by element: who gets how far, and whether one step leads to the next."""

import math
from collections.abc import Iterable, Iterator
from functools import lru_cache
from operator import add
from typing import NamedTuple

import numpy as np

from ..model.columns import Column, Exact, Format, Rounded
from ..model.database import QDatabase
from ..model.durations import kind_of_times, ticks_of
from ..model.extensions import NO_ITEM, item_of, opens_itemset
from ..model.findings import Step
from ..model.sheet import Sheet, Wait
from ..native import Array
from ..search.matching.best_matches import Matches, MatchFinder
from ..search.matching.limits import gap_reach
from ..search.state import MatchLimits

Element = tuple[int, ...]  # its items' codes
_REMEMBERED = 512  # elements and prefixes, which the patterns of a list share
_QUARTILES = (0.25, 0.5, 0.75)
_EXACT_WAITS = 5000  # distinct ones, of a step in a sharded log


class _Ends(NamedTuple):
    """Where the matches of a prefix end."""

    itemsets: Array
    last: Array  # how far the one that starts latest can go on


class StepCounts(NamedTuple):
    """What a `Step` is worked out from. All but the waits add up over shards."""

    sequences: int
    utility: int = 0
    occasions: int = 0
    followed: int = 0  # of those
    usual: float = 0
    earlier: int = 0  # the sequences with the earlier elements
    earlier_holders: int = 0  # those of them that hold the element
    others: int = 0
    other_holders: int = 0
    next_utility: float = 0
    waits: Array = np.empty(0)  # in a shard the distinct ones, and otherwise the quartiles
    wait_counts: Array | None = None  # in a shard

    def plus(self, other: StepCounts) -> StepCounts:
        counts = [np.empty(0) if each.wait_counts is None else each.wait_counts for each in (self, other)]
        waits = _tallied(np.append(self.waits, other.waits), np.concatenate(counts))
        return StepCounts._make([*map(add, self[:-2], other[:-2], strict=True), *waits])

    def step(self, is_first: bool, decimals: int) -> Step:
        if is_first:
            return Step(self.sequences, self.utility)
        waits = (
            self.waits if self.wait_counts is None or not self.followed else _quartiles(self.waits, self.wait_counts)
        )
        return Step(
            self.sequences,
            self.utility,
            self.occasions,
            followed=_ratio(self.followed, self.occasions),
            usual=_ratio(round(self.usual, 9), self.occasions),  # whatever the order of the sum
            held_with=_ratio(self.earlier_holders, self.earlier),
            held_without=_ratio(self.other_holders, self.others),
            next_value=_ratio(self.next_utility, self.followed * 10**decimals),
            waits=tuple(waits.tolist()) if self.followed else (math.nan,) * 3,
        )


def steps_of(counts: Iterable[StepCounts], decimals: int) -> list[Step]:
    return [each.step(not place, decimals) for place, each in enumerate(counts)]


def added_steps(one: list[StepCounts], other: list[StepCounts]) -> list[StepCounts]:
    return list(map(StepCounts.plus, one, other, strict=True))


def _tallied(waits: Array, counts: Array | None = None) -> tuple[Array, Array]:
    """Where there are too many to pass on, they are rounded by up to 0.2%."""
    distinct, places = np.unique(waits, return_inverse=True)
    if len(distinct) > _EXACT_WAITS:
        fractions, exponents = np.frexp(distinct)
        distinct, rounded = np.unique(np.ldexp(np.rint(fractions * 512) / 512, exponents), return_inverse=True)
        places = rounded[places]
    return distinct, np.bincount(places, counts)


def _quartiles(waits: Array, counts: Array) -> Array:
    lasts = np.cumsum(counts) - 1
    spans = np.column_stack([lasts - counts + 1, lasts]).ravel()
    return np.interp(np.multiply(_QUARTILES, lasts[-1]), spans, np.repeat(waits, 2))


class Progression:
    """For one database under its limits on matches."""

    def __init__(self, db: QDatabase, limits: MatchLimits) -> None:
        self.db, self.finder = db, MatchFinder(db, limits)
        self._first_before, self._last_before = gap_reach(limits, db.sequence_start)
        itemsets = np.arange(len(self._first_before))
        self._sizes = np.diff(db.sequence_start)
        self._filled, self._sequence_of = int(np.count_nonzero(self._sizes)), np.repeat(np.arange(len(db)), self._sizes)
        self._window_end = limits.window_end if limits.has_windows else np.full(len(itemsets), len(itemsets))
        # A window counts from the itemset that is followed.
        self._first_followed = np.maximum(self._first_before, np.searchsorted(self._window_end, itemsets))
        ticks, per_unit = ticks_of(db.times) if kind_of_times(db.times) in ("dates", "numbers") else (itemsets, 1)
        self._ticks: Array = ticks
        self._per_unit = float(per_unit)
        self._held = lru_cache(_REMEMBERED)(self._find_element)
        self._followed = lru_cache(_REMEMBERED)(self._follow)

    def steps(self, pattern: Array, found: Matches) -> Iterator[StepCounts]:
        """`found` has the pattern's best matches."""
        firsts = np.flatnonzero(opens_itemset(pattern))
        earned = np.add.reduceat(self.db.entries["utility"][found.entries].sum(axis=0), firsts)
        prefix: tuple[Element, ...] = ()
        for codes, utility in zip(np.split(item_of(pattern), firsts[1:]), earned.tolist(), strict=True):
            prefix += (tuple(codes.tolist()),)
            yield self._followed(prefix)[1]._replace(utility=utility)

    def _find_element(self, element: Element) -> tuple[Array, Array]:
        """The itemsets that hold it, and its utility in each."""
        if NO_ITEM in element:
            return np.empty(0, np.int32), np.empty(0, np.int64)
        entries = self.db.entries.take(np.sort(np.concatenate([self.finder.entries_of(code) for code in element])))
        firsts = np.flatnonzero(np.diff(entries["itemset"], prepend=-1))
        is_whole = np.diff(firsts, append=len(entries)) == len(element)
        totals = np.diff(np.append(0, np.cumsum(entries["utility"]))[np.append(firsts, len(entries))])
        return entries["itemset"][firsts[is_whole]], totals[is_whole]

    def _follow(self, prefix: tuple[Element, ...]) -> tuple[_Ends, StepCounts]:
        held, _ = self._held(prefix[-1])
        if len(prefix) == 1:
            return _Ends(held, self._window_end[held]), StepCounts(self._count_sequences(held))
        before, _ = self._followed(prefix[:-1])
        nearest = np.searchsorted(before.itemsets, self._last_before[held], "right") - 1  # which also started latest
        last = np.append(before.last, -1)[nearest]
        goes_on = (np.append(before.itemsets, -1)[nearest] >= self._first_before[held]) & (last >= held)
        step = self._what_follows(before.itemsets, prefix[-1])
        return _Ends(held[goes_on], last[goes_on]), step._replace(sequences=self._count_sequences(held[goes_on]))

    def _count_sequences(self, itemsets: Array) -> int:
        return int(np.count_nonzero(np.diff(self._sequence_of[itemsets], prepend=-1)))

    def _what_follows(self, occasions: Array, element: Element) -> StepCounts:
        held, utilities = self._held(element)
        first, last = self._first_followed[held], self._last_before[held]
        coming = np.searchsorted(last, occasions)
        comes = np.append(first, len(self._ticks))[coming] <= occasions
        coming, followed = coming[comes], int(np.count_nonzero(comes))

        owners, holders, count = self._sequence_of[occasions], self._sequence_of[held], len(self.db)
        own, own_followed = np.bincount(owners, minlength=count), np.bincount(owners[comes], minlength=count)
        newly_followed = (last - np.maximum(first - 1, np.append(-1, last[:-1]))).clip(0)
        counted = np.flatnonzero(own)
        own, own_followed = own[counted], own_followed[counted]
        others = self._sizes[counted] - own
        others_followed = np.bincount(holders, newly_followed, count)[counted] - own_followed
        usual = np.where(others > 0, own * others_followed / others.clip(1), own_followed).sum()
        is_holder = np.zeros(count, bool)
        is_holder[holders] = True
        with_earlier = int(np.count_nonzero(is_holder[counted]))
        waits = (self._ticks[held[coming]] - self._ticks[occasions[comes]]) / self._per_unit
        if self.db.first_rows is None:
            waits, wait_counts = np.quantile(waits, _QUARTILES) if followed else waits, None
        else:
            waits, wait_counts = _tallied(waits)
        return StepCounts(
            0,
            occasions=len(occasions),
            followed=followed,
            usual=float(usual),
            earlier=len(counted),
            earlier_holders=with_earlier,
            others=self._filled - len(counted),
            other_holders=int(np.count_nonzero(is_holder)) - with_earlier,
            next_utility=float(utilities[coming].sum(dtype=float)),
            waits=waits,
            wait_counts=wait_counts,
        )


def _ratio(part: float, whole: int) -> float:
    return part / whole if whole else math.nan


def steps_sheet(db: QDatabase, elements: list[str], steps: list[Step]) -> Sheet:
    share, wait = Rounded(".1%"), Wait(kind_of_times(db.times))
    formats: dict[str, Format] = {"sequences": Exact(), "utility": Exact(db.decimals), "occasions": Rounded(".0f")}
    formats |= dict.fromkeys(("followed", "usual", "held_with", "held_without"), share)
    formats["next_value"] = Rounded(f".{max(db.decimals, 2)}f")
    figures = [
        Column(name, "", each).holding([getattr(step, name) for step in steps]) for name, each in formats.items()
    ]
    for place, percent in enumerate((25, 50, 75)):
        figures.append(Column(f"wait_{percent}", "", wait).holding([step.waits[place] for step in steps]))
    return Sheet("steps", {"element": elements}, figures, {})
