"""The best patterns so far of a sharded log, with their figures in all of it."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Any

import numpy as np

from ...model.columns import Column, Scale
from ...model.database import QDatabase
from ...model.errors import InputError
from ...model.extensions import PatternArray
from ...model.limits import MAX_PATTERNS
from ...model.ranking import Ranking, Stats, columns_of
from ...native import Array, clock
from ...search.toplist.top_list import Goal


class Best:
    def __init__(self, goal: Goal, format: Scale, dtype: np.dtype[Any]) -> None:
        """The figures have a field `score`."""
        self._goal, self._format, self.threshold = goal, format, goal.threshold
        self._patterns, self._figures = PatternArray.of([]), np.zeros(0, dtype)
        self._started, self._rises = clock(), list[tuple[float, int | float]]()
        self.bound: int | None = None  # on a pattern that is missing, until the list is proved

    def __len__(self) -> int:
        return len(self._patterns)

    @property
    def is_full(self) -> bool:
        return 0 < self._goal.rank <= len(self)

    @property
    def least(self) -> int:
        """The lowest score that can still change the list."""
        return self.threshold + self._goal.margin * self.is_full

    def add(self, patterns: PatternArray, figures: Array) -> None:
        """They meet the constraints."""
        both, figures = [*self._patterns, *patterns], np.append(self._figures, figures)
        distinct = np.array([*{each.tobytes(): at for at, each in enumerate(both)}.values()], np.int64)
        patterns, figures = PatternArray.of(both).take(distinct), figures[distinct]
        order = patterns.order_by(figures["score"])
        if (
            0 < self._goal.rank <= len(order)
            and (kth := int(figures["score"][order[self._goal.rank - 1]])) > self.threshold
        ):
            self.threshold = kth
            self._rises.append((clock() - self._started, self._format.number(kth)))
        order = order[figures["score"][order] >= self.threshold][: self._goal.rank if self._goal.breaks_ties else None]
        if len(order) > MAX_PATTERNS:
            raise InputError(f"the answer has more than {MAX_PATTERNS:,} patterns: lower k, or raise the threshold")
        self._patterns, self._figures = patterns.take(order), figures[order]

    def limit_missing(self, bound: int) -> None:
        """No pattern that has not been added scores more."""
        self.bound = None if bound < self.least else min(bound, bound if self.bound is None else self.bound)

    def ranking(
        self,
        db: QDatabase,
        columns: Callable[[PatternArray, Array], Iterable[Column]],
        ranked_by: str,
        work: Stats,
        is_interrupted: bool,
    ) -> Ranking:
        listed = np.flatnonzero(self._figures["score"] >= self.least)
        patterns = self._patterns.take(listed)
        is_tied = self.least > self.threshold and len(listed) < self._goal.rank - 1
        return Ranking(
            db,
            patterns,
            columns_of(patterns, *columns(patterns, self._figures[listed])),
            ranked_by,
            replace(work, seconds=clock() - self._started, threshold_rise=tuple(self._rises)),
            tie_score=self.threshold if is_tied else None,
            bound_score=None if self.bound is None else max(self.bound, self.threshold),
            exact_up_to=None if self.bound is None else 0,
            is_interrupted=is_interrupted,
        )
