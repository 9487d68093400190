"""Raises the cut before the depth-first search: pre-insertion, then a beam."""

from collections import deque
from concurrent.futures import Executor
from functools import partial

import numpy as np

from ..kernels import search
from .explorer import Explorer, Task
from .run import Run

BEAM_WIDTH = 32


def open_root(run: Run) -> None:
    run.tasks.append(run.keeper.probe(np.empty(0, np.int32)))
    run.note_cut()


def pre_insert(run: Run, with_deletions: bool) -> None:
    """Strategy 1: list the 1-sequences, and the richest whole sequences at their true utilities."""
    run.keeper.run(search.OFFER_CHILDREN)
    gains = run.problem.gains
    rich = np.flatnonzero(gains >= run.top.cut)
    # Twice the list's size leaves room for sequences that spell the same pattern.
    for place, sequence in enumerate(
        rich[np.argsort(-gains[rich], kind="stable")[: 2 * run.problem.goal.rank]]
    ):
        if gains[sequence] < run.top.cut or run.stop.is_set():
            break
        support = run.keeper.run(search.OFFER_SEQUENCE, sequence)
        if with_deletions and place == 0:
            run.widen(support)
            run.recover_all()
    run.note_cut()


def beam(run: Run, threads: Executor) -> None:
    """Visit the most valuable nodes level by level, for as long as they improve the list.

    These visits are part of the search: each leaves the task of searching below it.
    """
    level = [run.tasks.pop()]
    while not run.stop.is_set():
        level, paths = _take_best(level, run.top.cut)
        run.tasks.extend(level)
        queue = deque(paths)
        level = [task for tasks in threads.map(partial(_probe, run, queue), run.explorers) for task in tasks]
        best = max((task.children["utility"].max() for task in level), default=0)
        if not level or (best < run.top.cut and len(paths[0]) >= run.problem.rules.min_length):
            break
    run.tasks = deque(sorted([*run.tasks, *level], key=lambda task: -task.bound))
    run.recover_all()


def _take_best(level: list[Task], cut: int) -> tuple[list[Task], list[np.ndarray]]:
    """Take the children of highest utility out of their tasks."""
    children = np.concatenate([task.children for task in level])
    owners = np.repeat(np.arange(len(level)), [len(task.children) for task in level])
    left = children["bound"] >= cut
    chosen = np.flatnonzero(left)
    chosen = chosen[np.argsort(-children["utility"][chosen], kind="stable")[:BEAM_WIDTH]]
    left[chosen] = False
    paths = [np.append(level[owners[index]].path, children["step"][index]) for index in chosen]
    rest = [Task(task.path, children[left & (owners == index)]) for index, task in enumerate(level)]
    return [task for task in rest if len(task.children)], paths


def _probe(run: Run, paths: deque[np.ndarray], explorer: Explorer) -> list[Task]:
    tasks = []
    run.sync(explorer)
    while True:
        try:
            path = paths.popleft()
        except IndexError:
            return [task for task in tasks if len(task.children)]
        tasks.append(explorer.probe(path))
        run.sync(explorer)
