"""`max_gap`: limits which marker an item can extend. The remaining utility stops at a wider hole."""

from ...model.durations import by_count
from ...model.errors import counted
from ..core.problem import Twins
from ..matching.limits import longest_gap
from ._declaration import COUNT, MatchRule

CONSTRAINT = MatchRule(
    value=COUNT,
    meaning="The largest step in itemsets between elements; 1 is contiguous.",
    words=lambda count, terms: (
        f"Each step comes at most {counted(count, 'step')} of the {terms.sequence} after the one before."
    ),
    allows_twins=Twins.ANYWHERE,
    limits=lambda db, count: longest_gap(db, by_count(db, count)),
)
