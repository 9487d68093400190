"""Follows a pattern element by element: who gets how far, and whether one step leads to the next."""

import math
from collections.abc import Iterator
from functools import lru_cache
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


class _Ends(NamedTuple):
    """Where the matches of a prefix end."""

    itemsets: Array
    last: Array  # how far the one that starts latest can go on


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

    def steps(self, pattern: Array, found: Matches) -> Iterator[Step]:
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

    def _follow(self, prefix: tuple[Element, ...]) -> tuple[_Ends, Step]:
        held, _ = self._held(prefix[-1])
        if len(prefix) == 1:
            return _Ends(held, self._window_end[held]), Step(self._count_sequences(held))
        before, _ = self._followed(prefix[:-1])
        nearest = np.searchsorted(before.itemsets, self._last_before[held], "right") - 1  # which also started latest
        last = np.append(before.last, -1)[nearest]
        goes_on = (np.append(before.itemsets, -1)[nearest] >= self._first_before[held]) & (last >= held)
        step = self._what_follows(before.itemsets, prefix[-1])
        return _Ends(held[goes_on], last[goes_on]), step._replace(sequences=self._count_sequences(held[goes_on]))

    def _count_sequences(self, itemsets: Array) -> int:
        return int(np.count_nonzero(np.diff(self._sequence_of[itemsets], prepend=-1)))

    def _what_follows(self, occasions: Array, element: Element) -> Step:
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
        return Step(
            0,
            occasions=len(occasions),
            followed=_ratio(followed, len(occasions)),
            usual=_ratio(float(usual), len(occasions)),
            held_with=_ratio(with_earlier, len(counted)),
            held_without=_ratio(int(np.count_nonzero(is_holder)) - with_earlier, self._filled - len(counted)),
            next_value=_ratio(float(utilities[coming].sum(dtype=float)), followed * 10**self.db.decimals),
            waits=tuple(np.quantile(waits, [0.25, 0.5, 0.75]).tolist()) if followed else (math.nan,) * 3,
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
