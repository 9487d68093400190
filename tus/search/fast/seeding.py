"""Seeding: raise the cut before the depth-first search, and offer all children of a node before entering any."""

from collections import deque
from functools import partial
from typing import NamedTuple

import numpy as np

from ...native import Record, kernel
from ..core.explorer import SLICE, Explorer
from ..core.largest import largest
from ..core.offer import offer_children
from ..core.problem import Problem
from ..core.run import Run
from ..core.state import Search
from ..core.tasks import Task
from ..paper.pre_insertion import PreInsertion
from . import recovery
from .one_pass import OnePass

# Shallow nodes cost most, so start with a narrow beam. Data that gets past them has long patterns, and repays it.
BEAM_WIDTHS = (4, 4, 4, 4, 8, 16, *[32] * 10)
LONG_SHOTS = 200


class Seeding(NamedTuple):
    has_scores: int  # of children that have not been built

    @kernel
    def children_found(self, search: Search, frame: Record) -> None:
        if self.has_scores:
            offer_children(search, frame)

    def before_search(self, run: Run) -> None:
        if run.problem.find(PreInsertion) is not None:
            _try_deletions(run)
        if run.problem.goal.rank and self.has_scores:
            _beam(run)


def _try_deletions(run: Run) -> None:
    """A rich sequence less one cheap item is rich too."""
    listed = run.top.found().patterns
    recovery.widen(run, int(listed["support"][listed["length"] > 1].max(initial=0)))
    recovery.advance_while_it_pays(run)
    run.note_cut()


def _beam(run: Run) -> None:
    """Visit the most valuable nodes level by level, for as long as they improve the list.

    These visits are part of the search: each leaves the task of searching below it.
    """
    level = [run.tasks.pop()]
    for width in BEAM_WIDTHS:
        level, chosen = _take_best(level, run.top.cut, width)
        run.tasks.extend(level)
        queue = deque(chosen)
        level = [task for tasks in run.in_parallel(partial(_probe, run, queue), run.explorers) for task in tasks]
        best = max((task.children["utility"].max() for task in level), default=0)
        if (
            run.stop.is_set()
            or not level
            or (best < run.top.cut and len(chosen[0].path) + 1 >= run.problem.rules.min_length)
        ):
            break
    run.tasks = deque(sorted([*run.tasks, *level], key=lambda task: -task.bound))


def _take_best(level: list[Task], cut: int, width: int) -> tuple[list[Task], list[Task]]:
    """Take the children of highest utility out of their tasks, each as a task of its own."""
    children = np.concatenate([task.children for task in level])
    owners = np.repeat(np.arange(len(level)), [len(task.children) for task in level])
    left = children["bound"] >= cut
    chosen = np.flatnonzero(left)
    chosen = chosen[largest(children["utility"][chosen], width)]
    left[chosen] = False
    taken = [Task(level[owners[index]].path, children[index : index + 1]) for index in chosen]
    rest = [Task(task.path, children[left & (owners == index)]) for index, task in enumerate(level)]
    return [task for task in rest if len(task.children)], taken


def _probe(run: Run, chosen: deque[Task], explorer: Explorer) -> list[Task]:
    tasks: list[Task] = []
    run.sync(explorer)
    while True:
        while run.run_errand(explorer, SLICE):
            pass
        try:
            task = chosen.popleft()
        except IndexError:
            return [task for task in tasks if len(task.children)]
        tasks.append(task if run.stop.is_set() else explorer.probe(np.append(task.path, task.children["step"])))
        run.sync(explorer)


def switch_on(problem: Problem) -> Problem:
    if problem.find(PreInsertion) is not None:
        problem = recovery.switch_on(problem.plus(PreInsertion(LONG_SHOTS)))
    return problem.plus(Seeding(has_scores=problem.find(OnePass) is not None))
