"""How many sequences hold a pattern. That can only fall as a pattern grows at its end, so it is its own bound."""

from typing import NamedTuple

from ...model.columns import SUPPORT
from ...model.findings import Wording
from ...native import Struct, kernel
from ..core.counting import Counting
from ..core.problem import Question, Scoring
from ..core.pruning import keep_markers
from ..state import Search, entries_of
from ._declaration import Measure


class FirstMatches(NamedTuple):
    """Without limits on matches, a marker after the pivot matters only if an item can join it."""

    @kernel
    def prune_markers(self, search: Search, frame: Struct, slack: int) -> None:
        entries, markers = entries_of(search, frame), search.markers
        for row_index in range(frame.first_row, frame.row_stop):
            row = search.rows[row_index]
            kept = min(row.first + 1, row.stop)
            for index in range(row.first + 1, row.stop):
                marker = markers[kept] = markers[index]
                kept += marker.next < row.end and entries[marker.next].itemset == marker.itemset
            keep_markers(frame, row, kept)


def _scoring(question: Question) -> Scoring:
    features = (Counting(by_support=True), *([] if question.limits.has_any else [FirstMatches()]))
    return Scoring(features=features, keeps_latest=True, highest=len(question.db))


MEASURE = Measure(
    scoring=_scoring,
    column=SUPPORT,
    beside=(),
    summed=SUPPORT,
    words=Wording("occur in the most {sequences}", "occur in at least {number} {sequences}"),
    sound=("rare_items", "bitmaps", "rounds"),
    whole=lambda db: (len(db), 0),
)
