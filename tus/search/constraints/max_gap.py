"""`max_gap`: limits which marker an item can extend. The remaining utility stops at a wider hole."""

from typing import Any

from ...model.checks import count_of
from ...model.durations import by_count
from ..core.problem import Question


def constrain(question: Question, count: int, _: Any) -> Question:
    return question.gapped(by_count(question.db, count_of("max_gap", count)))
