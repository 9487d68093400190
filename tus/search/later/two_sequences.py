"""Of TKUS: list the patterns of two items before the search. With pre-insertion, that is its strategy SUR."""

from typing import NamedTuple

from ...model.extensions import S_CONCATENATION, make_extension
from ...native import entry_point
from ..core.bounds import swu
from ..core.children import UTILITIES, Tallies, push_children, tally_children
from ..core.offer import offer_children
from ..core.projection import project_path, start_frame
from ..core.run import Planner, Run
from ..core.strategy import Strategy
from ..matching.matcher import Matcher
from ..paper import pre_insertion
from ..state import Search, is_out_of_room, threshold_of


class TwoSequences(NamedTuple):
    matcher: Matcher = Matcher()
    tallies: Tallies = Tallies()

    @entry_point
    def offer_2_sequences(self, search: Search, item: int) -> None:
        """Those that start with this item."""
        search.path[0], search.frames[0].in_database = make_extension(item, S_CONCATENATION), True
        frame, item_swu = start_frame(search, search.frames[0], 1), 0
        project_path(self.matcher, search, frame)
        for index in range(frame.first_row, frame.row_stop):
            item_swu += swu(search.data, search.rows[index].sequence)
        if item_swu >= threshold_of(search) and not is_out_of_room(search):
            push_children(self.tallies, search, frame, tally_children(self.tallies, search, frame, UTILITIES), True)
            offer_children(search, frame)


class TwoSequenceInserter(Planner):
    def before_search(self, run: Run) -> None:
        for item in range(len(run.problem.data.occurrence_start) - 1):
            if run.stop.is_set():
                break
            run.coordinator.call(TwoSequences.offer_2_sequences, item)
        run.note_threshold()


STRATEGY = Strategy(
    lambda problem: problem.plus(TwoSequences()).planned_by(TwoSequenceInserter),
    why_idle=pre_insertion.STRATEGY.why_idle,
    label="2-sequences",
)
