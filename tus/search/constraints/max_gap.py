"""`max_gap`: limits which marker an item can extend. The remaining utility stops at a wider hole."""

from typing import Any

from ...model.checks import count_of
from ..core.problem import Question


def constrain(question: Question, count: int, _: Any) -> Question:
    return question.limited(max_gap=count_of("max_gap", count))
