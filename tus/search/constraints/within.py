"""`within`: a sequence gets a row for each window in which a match can start, and counts by its best row."""

from ...model.durations import duration_words, earliest_itemsets
from ..core.problem import Twins
from ..matching.limits import longest_span
from ._declaration import DURATION, MatchRule

CONSTRAINT = MatchRule(
    value=DURATION,
    meaning=(
        "The longest time from a match's first itemset to its last: 30d or 2h for dates, or else a number. "
        "That is in the unit of the times, or counts itemsets if there are none. A `timedelta` serves for dates too."
    ),
    words=lambda span, times: f"From its first step to its last there are at most {duration_words(span, times)}.",
    allows_twins=Twins.INSIDE | Twins.BETWEEN,
    limits=lambda db, span: longest_span(db, earliest_itemsets(db, "within", span)),
)
