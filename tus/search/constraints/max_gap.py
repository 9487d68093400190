"""`max_gap`: limits which marker an item can extend. The remaining utility stops at a wider hole."""

from ...model.durations import by_count
from ...model.errors import counted
from ..core.problem import Twins
from ..matching.limits import longest_gap
from ._declaration import COUNT, MatchConstraint

CONSTRAINT = MatchConstraint(
    value=COUNT,
    meaning="The largest step in itemsets between elements; 1 is contiguous.",
    words=lambda count, terms: (
        "Each of its steps comes right after the one before, with no other in between."
        if count == 1
        else f"Between two of its steps, the {terms.sequence} takes at most {counted(count - 1, 'other step')}."
    ),
    reach=lambda count, _: "as the very next step" if count == 1 else f"within {count:,} steps",
    allows_twins=Twins.ANYWHERE,
    limits=lambda db, count: longest_gap(db, by_count(db, count)),
)
