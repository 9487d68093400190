"""Trimming: drop the markers that no best match needs, and end the blacklist once it gains little."""

from typing import NamedTuple

from ...native import HUGE, Struct, kernel
from ..core.pruning import keep_markers
from ..core.strategy import Strategy
from ..matching.limits import has_limits, is_too_far
from ..matching.markers import NONE
from ..state import Search, entries_of
from ..tuning import TRIMMED_ONE_IN


class EarlySettling(NamedTuple):
    @kernel
    def is_settled(self, search: Search, deleted: int, size: int) -> bool:
        return deleted * TRIMMED_ONE_IN < size


class Trimming(NamedTuple):
    @kernel
    def prune_markers(self, search: Search, frame: Struct, slack: int) -> None:
        """A marker goes if using it wastes more than the slack, if nothing is within its reach, or if an earlier
        one serves as well."""
        entries, markers = entries_of(search, frame), search.markers
        is_limited = has_limits(search.limits)
        for row_index in range(frame.first_row, frame.row_stop):
            row = search.rows[row_index]
            if row.stop - row.first == 1 and slack >= 0 and not is_limited:  # a lone marker wastes nothing
                continue
            kept, best, furthest = int(row.first), 0, NONE
            for index in range(row.first, row.stop):
                marker = markers[index]
                if marker.next == row.end:
                    break
                if slack != HUGE and row.bound - marker.peu > slack:
                    continue
                following = entries[marker.next].itemset
                if is_limited and (following > marker.last or is_too_far(search.limits, marker.itemset, following)):
                    continue
                furthest = max(furthest, marker.last)
                if kept == row.first or marker.utility > best:
                    best = marker.utility
                elif not is_limited and entries[marker.next].itemset != marker.itemset:  # no item can join it
                    continue
                markers[kept] = marker
                kept += 1
            keep_markers(frame, row, kept)
            while is_limited and kept > row.first and entries[row.end - 1].itemset > furthest:
                row.end -= 1


STRATEGY = Strategy(
    lambda problem: problem.plus(Trimming()), beside={"sru": lambda problem: problem.plus(EarlySettling())}
)
