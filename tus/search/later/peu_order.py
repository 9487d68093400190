"""Of TKUS: build and list all of a node's candidates, and then enter those of highest PEU first."""

from typing import NamedTuple

from ...native import Struct, kernel
from ..core import hooks
from ..core.occurrences import Index, index_children
from ..core.offer import offer_child
from ..core.projection import project, start_frame
from ..core.scored_children import Ranks, sort_children
from ..core.strategy import Strategy
from ..core.walk import utility_of
from ..matching.matcher import Matcher
from ..state import BUILT, Search, is_out_of_room, threshold_of


class PeuOrder(NamedTuple):
    matcher: Matcher = Matcher()
    occurrences: Index = Index()
    ranks: Ranks = Ranks()

    @kernel
    def children_found(self, search: Search, frame: Struct) -> None:
        if is_out_of_room(search):
            return
        occurrence_stop = frame.occurrence_stop
        index_children(self.occurrences, search, frame)
        for index in range(frame.next_child, frame.child_stop):
            child = search.children[index]
            if child.bound >= threshold_of(search) and not is_out_of_room(search):
                _build(self.matcher, search, frame, child)
        frame.occurrence_stop = occurrence_stop  # the walk lists them anew, for the children that it enters
        sort_children(self.ranks, search, frame, True)


@kernel
def _build(matcher: Matcher, search: Search, parent: Struct, child: Struct) -> None:
    search.path[parent.length] = child.extension
    frame = start_frame(search, parent, parent.length + 1)
    project(matcher, search, frame, child)
    if not is_out_of_room(search):
        child.score, child.support, child.scored = utility_of(search, frame), frame.row_stop - frame.first_row, BUILT
        child.bound = hooks.bound_of(search, frame) if frame.length < search.cutoffs.max_length else 0
        search.state[0].candidates += 1
        offer_child(search, parent, child)
        child.offered = True


STRATEGY = Strategy(lambda problem: problem.plus(PeuOrder()), label="PEU order")
