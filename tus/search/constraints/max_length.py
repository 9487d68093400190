"""`max_length`: with room for r more items, the remaining utility is the sum of the r largest."""

from ...model.errors import counted
from ..core.problem import Twins
from ._declaration import COUNT, PatternConstraint

CONSTRAINT = PatternConstraint(
    value=COUNT,
    meaning="The most items in a pattern.",
    words=lambda count, _: f"It has at most {counted(count, 'item')}.",
    allows_twins=Twins.ANYWHERE,  # dominance sees for itself whether there is room
    narrow=lambda question, count: question.limited(max_length=count),
)
