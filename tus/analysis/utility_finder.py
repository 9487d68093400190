"""Works out the utility of a listed pattern, for a list that has no such column."""

import threading
from collections.abc import Mapping
from functools import cached_property
from typing import Any

from ..model.amounts import to_number
from ..model.columns import UTILITY
from ..model.database import QDatabase
from ..model.extensions import PatternArray
from ..model.shards import ShardedData
from ..search.constraints import Constraints
from ..search.matching.best_matches import MatchFinder
from ..search.sums import summed_columns


class UtilityFinder:
    """It indexes the data when first called. Any thread may call it."""

    def __init__(self, db: QDatabase, settings: Mapping[str, Any], patterns: PatternArray) -> None:
        self._db, self._settings, self._patterns, self._of_thread = db, settings, patterns, threading.local()

    def __reduce__(self) -> tuple[Any, ...]:
        return UtilityFinder, (self._db, self._settings, self._patterns)

    def __call__(self, place: int) -> int | float:
        if isinstance(self._db, ShardedData):  # a pass over the shards is too dear to make for each pattern
            return self._of_all[place]
        if not hasattr(self._of_thread, "finder"):
            self._of_thread.finder = MatchFinder(self._db, Constraints(self._settings).limits_in(self._db))
        found = self._of_thread.finder.sums(PatternArray.of([self._patterns[place]]))
        return to_number(found.utilities[0], self._db.decimals)

    @cached_property
    def _of_all(self) -> list[int | float]:
        return summed_columns(self._db, Constraints(self._settings).limits_in, self._patterns, [UTILITY])[0].numbers()
