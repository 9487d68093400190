"""A small table other than a list of patterns, such as rules or steps."""

import math
from datetime import timedelta
from typing import Any, NamedTuple

from .columns import Column
from .durations import duration_text, wait_words


class Sheet(NamedTuple):
    name: str  # of its rows
    labels: dict[str, list[str]]  # the columns of text, which come first
    figures: list[Column]
    marks: dict[str, Any]  # of a partial list that it comes from, as in `Ranking.partial_marks`


class Wait(NamedTuple):
    """Floats, with NaN for none: seconds where times are dates, or else in their own unit or in itemsets."""

    kind_of_times: str

    def number(self, value: float) -> Any:
        if self.kind_of_times != "dates":
            return value
        return None if math.isnan(value) else timedelta(seconds=value)

    def text(self, value: float) -> str:
        """As `max_wait` takes it."""
        if math.isnan(value):
            return ""
        return duration_text(self.number(value)) if self.kind_of_times == "dates" else f"{value:.15g}"

    def shown(self, value: float) -> str:
        return "-" if math.isnan(value) else wait_words(value, self.kind_of_times)
