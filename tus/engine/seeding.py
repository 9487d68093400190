"""Raises the cut before the depth-first search: pre-insertion, then a beam."""

from collections import deque
from concurrent.futures import Executor
from functools import partial

import numpy as np

from ..kernels import search
from ..native import Array
from .explorer import Explorer, Task
from .run import Run

# The first levels are the dearest. Data that gets past them has long patterns, and repays a wide beam.
BEAM_WIDTHS = (4, 4, 4, 4, 8, 16, *[32] * 10)
LONG_SHOTS = 200


def open_root(run: Run) -> None:
    run.tasks.append(run.keeper.probe(np.empty(0, np.int32)))
    run.note_cut()


def pre_insert(run: Run, thorough: bool) -> None:
    """Strategy 1: list the 1-sequences, and the richest whole sequences at their true utilities.

    When `thorough`, also try some that lie below the cut, since other sequences may hold them too,
    and the cheapest deletions from all that were listed.
    """
    run.keeper.run(search.OFFER_CHILDREN)
    gains, on_trust = run.problem.gains, LONG_SHOTS if thorough else 0
    # Twice the list's size leaves room for sequences that spell the same pattern.
    for place, sequence in enumerate(_largest(gains, max(2 * run.problem.goal.rank, on_trust))):
        if (gains[sequence] < run.top.cut and place >= on_trust) or run.stop.is_set():
            break
        run.keeper.run(search.OFFER_SEQUENCE, sequence)
    run.note_cut()
    if thorough:
        listed = run.top.found().patterns
        run.recovery.widen(listed["support"][listed["length"] > 1].max(initial=0))
        run.recovery.advance_while_it_pays()
        run.note_cut()


def _largest(values: Array, count: int) -> Array:
    """The places of the largest values, largest first, and in one order on every machine."""
    least = np.partition(values, -count)[-count] if count < len(values) else values.min(initial=0)
    places = np.flatnonzero(values >= least)
    return places[np.argsort(-values[places], kind="stable")[:count]]


def beam(run: Run, threads: Executor) -> None:
    """Visit the most valuable nodes level by level, for as long as they improve the list.

    These visits are part of the search: each leaves the task of searching below it.
    """
    level = [run.tasks.pop()]
    for width in BEAM_WIDTHS:
        level, paths = _take_best(level, run.top.cut, width)
        run.tasks.extend(level)
        queue = deque(paths)
        level = [task for tasks in threads.map(partial(_probe, run, queue), run.explorers) for task in tasks]
        best = max((task.children["utility"].max() for task in level), default=0)
        if run.stop.is_set() or not level or (best < run.top.cut and len(paths[0]) >= run.problem.rules.min_length):
            break
    run.tasks = deque(sorted([*run.tasks, *level], key=lambda task: -task.bound))


def _take_best(level: list[Task], cut: int, width: int) -> tuple[list[Task], list[Array]]:
    """Take the children of highest utility out of their tasks."""
    children = np.concatenate([task.children for task in level])
    owners = np.repeat(np.arange(len(level)), [len(task.children) for task in level])
    left = children["bound"] >= cut
    chosen = np.flatnonzero(left)
    chosen = chosen[_largest(children["utility"][chosen], width)]
    left[chosen] = False
    paths = [np.append(level[owners[index]].path, children["step"][index]) for index in chosen]
    rest = [Task(task.path, children[left & (owners == index)]) for index, task in enumerate(level)]
    return [task for task in rest if len(task.children)], paths


def _probe(run: Run, paths: deque[Array], explorer: Explorer) -> list[Task]:
    tasks: list[Task] = []
    run.sync(explorer)
    while True:
        try:
            path = paths.popleft()
        except IndexError:
            return [task for task in tasks if len(task.children)]
        tasks.append(explorer.probe(path))
        run.sync(explorer)
