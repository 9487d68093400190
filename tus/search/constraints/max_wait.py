"""`max_wait`: `max_gap`, measured in time."""

from typing import Any

from ...model.durations import earliest_itemsets
from ..core.problem import Question


def constrain(question: Question, duration: Any, _: Any) -> Question:
    return question.gapped(earliest_itemsets(question.db, "max_wait", duration))
