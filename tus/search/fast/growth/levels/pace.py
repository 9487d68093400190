"""Forecasts what growth has left to do, and divides the time between it and the walk. Work is counted in records."""

import math
import time

from .....model.limits import UNLIMITED
from ....core.forecast import Forecast
from ....core.problem import Problem
from ....core.run import Run
from ....core.worker import Worker
from ....tuning import LEAST_LEVEL_GROWTH, LONG_WALK, LONGEST_GROWN_ALONE, TOO_LARGE_TO_WALK


def is_too_large_to_walk(problem: Problem) -> bool:
    """Each thread of the walk would copy much of a large, dense database, and growth nearly always wins there."""
    data = problem.data
    return (
        len(data.entries) > TOO_LARGE_TO_WALK
        and bool(data.has_long_sequences)
        and problem.cutoffs.max_length <= LONGEST_GROWN_ALONE
    )


class Pause:
    """A side task that keeps a worker from walking until there are more patterns to grow."""

    def carry_out(self, worker: Worker) -> None:
        time.sleep(0.001)


def share_of_growth(forecast: Forecast, run: Run, walked: int, growth_left: float) -> float:
    """The records that growth gets for each one of the walk."""
    if walked < forecast.head_start:
        return 0
    walk_left = forecast.walk_left(walked)
    if 2 * growth_left < walk_left:
        return 15
    # If the run will probably be stopped, prove what can be.
    if growth_left < walk_left or 2 * run.seconds > run.time_limit:
        return 1
    if run.problem.cutoffs.max_length != UNLIMITED:  # enough to improve the forecast
        return 1 / 7
    return 1 / 15 if walked > LONG_WALK and walk_left > 10 * walked else 0


def growth_left(level_costs: list[int], spent: int, from_last: int, to_go: int, most_growth: float) -> float:
    """From the levels done, what this one has cost so far, and how many items lie between the levels."""
    earlier, _, last = [1, 1, 1, *level_costs][-3:]
    growth = min(max(math.sqrt(last / earlier), LEAST_LEVEL_GROWTH), most_growth)
    return max(last * growth**from_last - spent, spent / 2) * growth ** min(to_go, 100)
