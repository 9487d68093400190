"""`max_wait`: `max_gap`, measured in time."""

from ...model.durations import duration_words, earliest_itemsets
from ..core.problem import Twins
from ..matching.limits import longest_gap
from ._declaration import DURATION, MatchConstraint

CONSTRAINT = MatchConstraint(
    value=DURATION,
    meaning="The longest time between two consecutive elements, given as for `within`.",
    words=lambda wait, terms: f"From each step to the next the wait is at most {duration_words(wait, terms)}.",
    reach=lambda wait, terms: f"within {duration_words(wait, terms)}",
    allows_twins=Twins.ANYWHERE,
    limits=lambda db, wait: longest_gap(db, earliest_itemsets(db, "max_wait", wait)),
)
