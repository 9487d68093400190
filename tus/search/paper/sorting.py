"""Strategy 2, sorting: enter the children of highest SPU first, so that the threshold rises early."""

from typing import NamedTuple

from ...native import kernel
from ..core.strategy import Strategy
from ..state import Search


class Sorting(NamedTuple):
    @kernel
    def priority(self, search: Search, spu: int) -> int:
        return spu


STRATEGY = Strategy(lambda problem: problem.plus(Sorting()))
