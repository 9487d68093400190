"""The depth-first walk of Algorithm 1. It keeps its own stack, and can pause at any node."""

from typing import NamedTuple

from ...native import HUGE, Struct, entry_point, kernel
from ..matching.markers import best_utility
from ..matching.matcher import Matcher
from ..state import BUILT, Search, is_out_of_room, threshold_of
from . import hooks
from .occurrences import Index, index_children
from .offer import offer, offer_child
from .projection import project, project_path, start_frame
from .pruning import descendants_can_enter, prune

# All but EXPLORE start at the pattern in `Search.path`, and each goes one stage further than the one before.
EXPLORE, PROJECT, FIND_CHILDREN, INDEX_CHILDREN = range(4)


class Walk(NamedTuple):
    matcher: Matcher = Matcher()
    occurrences: Index = Index()

    @entry_point
    def carry_out(self, search: Search, command: int, argument: int) -> None:
        """The argument is the count of records to pause at, or else the length of the pattern to start at.

        One entry for all commands means that the code they share is compiled and loaded once.
        """
        if command == EXPLORE:
            _explore(self, search, argument)
            return
        search.frames[0].in_database = True
        frame = start_frame(search, search.frames[0], argument)
        if argument > 0:
            project_path(self.matcher, search, frame)
        if command == PROJECT:  # the root's children come with its task
            frame.is_taken_over = hooks.takes_over(search, frame)
        else:
            _expand(self, search, frame, command == INDEX_CHILDREN)


@kernel
def _is_dead_end(search: Search, frame: Struct, changed: bool) -> bool:
    if frame.row_stop - frame.first_row < frame.min_support or is_out_of_room(search):
        return True
    frame.is_skipped = changed and hooks.skips_node(search, frame) != 0
    return frame.is_skipped != 0 or is_out_of_room(search)


@kernel
def _shrink(search: Search, frame: Struct) -> bool:
    """Cut a fresh projection down. False if no descendant is left to look for."""
    prune(search, frame, HUGE)
    if _is_dead_end(search, frame, True):
        return False
    if hooks.skips_shrinking(search, frame):
        return True
    frame.lost_markers = False
    hooks.shrink_projection(search, frame)
    return not _is_dead_end(search, frame, frame.lost_markers != 0)


@kernel
def _expand(walk: Walk, search: Search, frame: Struct, descend: bool) -> None:
    """Find the children of a node that has just been projected."""
    if frame.length > 0 and not _shrink(search, frame):
        return
    hooks.find_children(search, frame)
    hooks.children_found(search, frame)
    if descend and not is_out_of_room(search):
        frame.is_taken_over = hooks.takes_over(search, frame)
        if not frame.is_taken_over:
            index_children(walk.occurrences, search, frame)


@kernel
def utility_of(search: Search, frame: Struct) -> int:
    utility = 0
    for index in range(frame.first_row, frame.row_stop):
        utility += best_utility(search.markers, search.rows[index].first, search.rows[index].stop)
    return utility


@kernel
def _is_worth_searching(search: Search, frame: Struct, child: Struct) -> bool:
    """For a child that has just been projected. One that had no utility yet is offered first."""
    utility, support = child.score, int(child.support)
    if is_out_of_room(search):
        return False
    if not child.scored:
        utility, support = utility_of(search, frame), frame.row_stop - frame.first_row
        offer(search, frame.length, utility, support)
    if frame.length >= search.cutoffs.max_length or is_out_of_room(search):
        return False
    return descendants_can_enter(search, frame.length, utility, support, hooks.bound_of(search, frame))


@kernel
def _explore(walk: Walk, search: Search, until: int) -> None:
    state, frames = search.state[0], search.frames
    while state.depth > 0 and state.records < until:
        parent = frames[state.depth]
        if parent.next_child == parent.child_stop:
            state.depth -= 1
            continue
        child, records, candidates = search.children[parent.next_child], state.records, state.candidates
        search.path[parent.length] = child.extension
        is_due = child.scored and not child.offered
        if is_due and not search.offers_late:
            offer_child(search, parent, child)
        enter = child.bound >= max(threshold_of(search), state.least_entered)
        if enter and child.scored:
            enter = descendants_can_enter(search, parent.length + 1, child.score, child.support, child.bound)
        if enter and parent.is_taken_over:
            frame = start_frame(search, parent, parent.length + 1)
            hooks.visit(search, frame)
            hooks.children_found(search, frame)
            state.candidates += 1
        elif enter:
            frame = start_frame(search, parent, parent.length + 1)
            project(walk.matcher, search, frame, child)
            state.candidates += child.scored != BUILT
            enter = _is_worth_searching(search, frame, child)
            if enter:
                _expand(walk, search, frame, True)
                is_due = is_due and not (frame.is_skipped and frame.row_stop - frame.first_row == child.support)
        if is_due and search.offers_late:
            offer_child(search, parent, child)
        if is_out_of_room(search):
            state.records, state.candidates = records, candidates  # the node is visited again, and counts then
            return
        parent.next_child += 1
        state.nodes += enter
        state.depth += enter
