"""`min_wait`: an item extends only the markers that lie long enough before it."""

from ...model.durations import duration_words, first_nearer_than
from ..core.problem import Twins
from ..matching.limits import shortest_gap
from ._declaration import DURATION, MatchConstraint

CONSTRAINT = MatchConstraint(
    value=DURATION,
    meaning="The least time between two consecutive elements, given as for `within`.",
    words=lambda wait, terms: f"From each step to the next the wait is at least {duration_words(wait, terms)}.",
    reach=lambda wait, terms: f"after at least {duration_words(wait, terms)}",
    allows_twins=Twins.INSIDE,  # a new element could lie too near its neighbour
    limits=lambda db, wait: shortest_gap(first_nearer_than(db, "min_wait", wait)),
)
