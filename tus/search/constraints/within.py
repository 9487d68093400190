"""`within`: each marker knows how far its match may go on."""

from typing import Any

from ...model.durations import duration_words, earliest_itemsets
from ...model.origin import Terms
from ..core.problem import Twins
from ..matching.limits import longest_span
from ._declaration import DURATION, MatchConstraint


def _words(span: Any, terms: Terms) -> str:
    most = duration_words(span, terms)
    if most.split()[0] == "0":
        return "All of it happens at one time."
    return f"From its first step to its last it takes at most {most}."


CONSTRAINT = MatchConstraint(
    value=DURATION,
    meaning=(
        "The longest time from a match's first itemset to its last: 30d or 2h for dates, or else a number. "
        "That is in the unit of the times, or counts itemsets if there are none. A `timedelta` serves for dates too."
    ),
    words=_words,
    reach=lambda span, terms: f"within {duration_words(span, terms)}",
    allows_twins=~Twins.BEFORE,
    limits=lambda db, span: longest_span(db, earliest_itemsets(db, "within", span)),
)
