"""The depth-first search that every algorithm shares. It keeps its own stack and can pause at any node."""

from ..native import Record, kernel
from .blacklist import apply_blacklist
from .children import find_children, index_children
from .dominance import is_dominated
from .layout import HUGE, NONE, Search, is_short
from .offer import offer, offer_sequence
from .projection import project, project_path, start_frame
from .pruning import prune_markers
from .recovery import recover

EXPLORE, OPEN, PROBE, LOCATE, OFFER_CHILDREN, OFFER_SEQUENCE, RECOVER = range(7)


@kernel
def _is_dead_end(search: Search, frame: Record, test_dominance: bool) -> bool:
    if frame.row_stop - frame.first_row < search.rules.min_support or is_short(search.state):
        return True
    return test_dominance and (is_dominated(search, frame) or is_short(search.state))


@kernel
def _shrink(search: Search, frame: Record) -> bool:
    """Cut a fresh projection down. False if no descendant is left to look for."""
    dominance = search.rules.dominance != 0
    prune_markers(search, frame, HUGE)
    if _is_dead_end(search, frame, dominance):
        return False
    lost_markers = search.rules.blacklist != 0 and apply_blacklist(search, frame)
    return not _is_dead_end(search, frame, dominance and lost_markers)


@kernel
def _offer_child(search: Search, frame: Record, child: Record) -> None:
    search.scratch.path[frame.length] = child.step
    offer(search, frame.length + 1, child.utility, child.support)


@kernel
def _offer_children(search: Search, frame: Record) -> None:
    for index in range(frame.next_child, frame.child_stop):
        _offer_child(search, frame, search.stacks.children[index])


@kernel
def _expand(search: Search, frame: Record, descend: bool) -> None:
    """Find the children of a node that has just been projected."""
    if frame.length > 0 and not _shrink(search, frame):
        return
    find_children(search, frame)
    if search.rules.offer_early:
        _offer_children(search, frame)
    if descend and not is_short(search.state):
        index_children(search, frame)


@kernel
def _explore(search: Search, until: int) -> None:
    state, frames = search.state[0], search.scratch.frames
    while state.depth > 0 and state.records < until:
        parent = frames[state.depth]
        if parent.next_child == parent.child_stop:
            state.depth -= 1
            continue
        child, records = search.stacks.children[parent.next_child], state.records
        search.scratch.path[parent.length] = child.step
        if not search.rules.offer_early:
            _offer_child(search, parent, child)
        enter = child.bound >= search.listing.state[0].cut
        if enter:
            frame = frames[state.depth + 1]
            start_frame(frame, parent)
            project(search, frame, child)
            _expand(search, frame, True)
        if is_short(search.state):
            state.records = records  # the node is visited again, and counts then
            return
        parent.next_child += 1
        state.nodes += enter
        state.depth += enter


@kernel
def search_step(search: Search) -> int:
    """Carry out `state.command`. A single entry point is compiled and loaded once."""
    state, first = search.state[0], search.scratch.frames[1]
    command, argument = state.command, state.argument
    state.short = NONE
    if command == EXPLORE:
        _explore(search, argument)
    elif command == RECOVER:
        return recover(search, argument)
    elif command == OFFER_SEQUENCE:
        offer_sequence(search, argument)
    elif command == OFFER_CHILDREN:
        _offer_children(search, first)
    else:  # start from the first `argument` steps of the path
        start_frame(first, search.scratch.frames[0])
        first.length, first.in_corpus = argument, 1
        if argument > 0:
            project_path(search, first)
        if command != LOCATE:
            _expand(search, first, command == OPEN)
    return 0
