"""`max_length`: with room for r more items, the remaining utility is the sum of the r largest."""

from typing import Any

from ...model.checks import count_of
from ..core.problem import Question


def constrain(question: Question, count: int, _: Any) -> Question:
    return question.limited(max_length=count_of("max_length", count))
