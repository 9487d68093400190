"""Drops the markers, rows and children that no descendant in the answer can need."""

from ...native import Record, kernel
from . import hooks
from .state import Search


@kernel
def keep_markers(frame: Record, row: Record, stop: int) -> None:
    """End the row's markers here. With none left, the row goes."""
    frame.lost_markers |= stop < row.stop
    row.stop = stop


@kernel
def keep_child(search: Search, frame: Record, index: int, is_kept: bool) -> None:
    """Close up the node's children. Call it for each of them, in turn."""
    stop = frame.child_stop if index > frame.next_child else frame.next_child
    search.children[stop] = search.children[index]
    frame.child_stop = stop + is_kept


@kernel
def prune(search: Search, frame: Record, slack: int) -> None:
    """Let the features drop what they can. Then drop each marker that nothing follows, and close up the rows."""
    hooks.prune_markers(search, frame, slack)
    rows, kept = search.rows, frame.first_row
    for row_index in range(frame.first_row, frame.row_stop):
        row = rows[row_index]
        stop = int(row.stop)
        while stop > row.first and search.markers[stop - 1].next == row.end:
            stop -= 1
        keep_markers(frame, row, stop)
        rows[kept] = row
        kept += stop > row.first
    frame.row_stop = kept
