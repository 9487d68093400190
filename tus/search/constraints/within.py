"""`within`: a sequence gets a row for each window in which a match can start, and counts by its best row."""

from typing import Any

from ...model.durations import earliest_itemsets
from ..core.problem import Question


def constrain(question: Question, duration: Any, _: Any) -> Question:
    return question.windowed(earliest_itemsets(question.db, "within", duration))
