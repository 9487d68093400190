"""Works out the utility of a listed pattern, for a list that has no such column."""

import threading
from collections.abc import Mapping
from typing import Any

from ..model.amounts import to_number
from ..model.database import QDatabase
from ..model.extensions import PatternArray
from ..native import Array
from ..search.constraints import Constraints


class UtilityFinder:
    """It indexes the data when first called. Any thread may call it."""

    def __init__(self, db: QDatabase, settings: Mapping[str, Any]) -> None:
        self._db, self._settings, self._of_thread = db, settings, threading.local()

    def __reduce__(self) -> tuple[Any, ...]:
        return UtilityFinder, (self._db, self._settings)

    def __call__(self, pattern: Array) -> int | float:
        from ..search.matching.best_matches import MatchFinder

        if not hasattr(self._of_thread, "finder"):
            self._of_thread.finder = MatchFinder(self._db, Constraints(self._settings).limits_in(self._db))
        return to_number(self._of_thread.finder.sums(PatternArray.of([pattern])).utilities[0], self._db.decimals)
