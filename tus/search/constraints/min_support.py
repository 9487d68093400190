"""`min_support`: prunes children, and joins the blacklist."""

from typing import Any

from ...model.checks import count_of
from ..core.problem import Question


def constrain(question: Question, count: int, _: Any) -> Question:
    return question.limited(min_support=count_of("min_support", count))
