"""Strategy 2, sorting: enter the children of highest SPU first, so that the threshold rises early."""

from typing import NamedTuple

from ...native import kernel
from ..core.problem import Problem
from ..state import Search


class Sorting(NamedTuple):
    @kernel
    def priority(self, search: Search, spu: int) -> int:
        return spu


def switch_on(problem: Problem) -> Problem:
    return problem.plus(Sorting())
