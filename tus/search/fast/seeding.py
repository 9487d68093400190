"""Seeding: raise the threshold before the depth-first search, and offer all children of a node before entering any."""

from collections import deque
from functools import partial
from typing import NamedTuple

import numpy as np

from ...native import Struct, kernel
from ..core.offer import offer_children
from ..core.problem import Problem
from ..core.run import Planner, Run
from ..core.strategy import Strategy
from ..core.worker import Task, Worker
from ..paper.pre_insertion import PreInsertion
from ..state import Search
from ..structures.heap import largest
from ..tuning import BEAM_WIDTHS, LONG_SHOTS, SLICE
from .dominance import recovery


class EarlyOffers(NamedTuple):
    @kernel
    def children_found(self, search: Search, frame: Struct) -> None:
        offer_children(search, frame)


class Deleter(Planner):
    def before_search(self, run: Run) -> None:
        """A rich sequence less one cheap item is rich too."""
        listed = run.top.found().patterns
        recovery.widen(run, int(listed["support"][listed["length"] > 1].max(initial=0)))
        recovery.advance_while_it_pays(run)
        run.note_threshold()


class Beam(Planner):
    def before_search(self, run: Run) -> None:
        """Visit the most valuable nodes level by level, for as long as they improve the list.

        These visits are part of the search: each leaves the task of searching below it.
        """
        level = [run.tasks.pop()]
        for width in BEAM_WIDTHS:
            level, chosen = _take_best(level, run.top.threshold, width)
            run.tasks.extend(level)
            queue = deque(chosen)
            level = [task for tasks in run.in_parallel(partial(_probe, run, queue), run.workers) for task in tasks]
            best = max((task.children["score"].max() for task in level), default=0)
            if (
                run.stop.is_set()
                or not level
                or (best < run.top.threshold and len(chosen[0].path) + 1 >= run.problem.cutoffs.min_length)
            ):
                break
        run.tasks = deque(sorted([*run.tasks, *level], key=lambda task: -task.bound))


def _take_best(level: list[Task], threshold: int, width: int) -> tuple[list[Task], list[Task]]:
    """Take the children of highest utility out of their tasks, each as a task of its own."""
    children = np.concatenate([task.children for task in level])
    owners = np.repeat(np.arange(len(level)), [len(task.children) for task in level])
    left = children["bound"] >= threshold
    chosen = np.flatnonzero(left)
    chosen = chosen[largest(children["score"][chosen], width)]
    left[chosen] = False
    taken = [Task(level[owners[index]].path, children[index : index + 1]) for index in chosen]
    rest = [Task(task.path, children[left & (owners == index)]) for index, task in enumerate(level)]
    return [task for task in rest if len(task.children)], taken


def _probe(run: Run, chosen: deque[Task], worker: Worker) -> list[Task]:
    tasks: list[Task] = []
    run.sync(worker)
    while True:
        while run.run_side_task(worker, SLICE):
            pass
        try:
            task = chosen.popleft()
        except IndexError:
            return [task for task in tasks if len(task.children)]
        tasks.append(task if run.stop.is_set() else worker.probe(np.append(task.path, task.children["extension"])))
        run.sync(worker)


def _with_long_shots(problem: Problem) -> Problem:
    return recovery.switch_on(problem.plus(PreInsertion(LONG_SHOTS))).planned_by(Deleter)


def _with_beam(problem: Problem) -> Problem:
    problem = problem.plus(EarlyOffers())
    return problem.planned_by(Beam) if problem.goal.rank else problem


# Without one-pass scoring, a child has no utility until it is built.
STRATEGY = Strategy(beside={"pre_insertion": _with_long_shots, "one_pass": _with_beam})
