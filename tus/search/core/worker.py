"""One worker's search: its buffers, and the subtree tasks that it takes on and gives away."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from ...model.limits import UNLIMITED
from ...native import Array, Features, address_of, check_features
from ..state import UNBOUNDED, Search
from ..structures.buffers import allocate
from ..toplist.top_list import TopList
from ..workspace import Workspace
from . import walk
from .problem import Builder, Problem


class Round(NamedTuple):
    """How far a trial round goes. It walks the top of the tree, to raise the threshold before the whole walk."""

    least: int = 0  # the bound that a child needs to be entered
    longest: int = UNLIMITED  # of the patterns looked for
    offered_up_to: int = 0  # the length up to which earlier rounds have offered every pattern


class Task(NamedTuple):
    """A piece of the search that any worker can take: the subtrees under some children of the pattern `path`."""

    path: Array
    children: Array
    round: Round = Round()

    @property
    def bound(self) -> int:
        """No pattern in the task is worth more."""
        return int(max(self.children["bound"].max(initial=0), self.children["score"].max(initial=0)))

    @property
    def exact_up_to(self) -> int:
        """It holds no pattern this short that has yet to be offered."""
        return len(self.path) + bool((self.children["offered"] & self.children["scored"]).all())

    def halves(self) -> tuple[Task, Task]:
        """Dealt in turn, since neighbours in the order are of like size."""
        return self._replace(children=self.children[::2].copy()), self._replace(children=self.children[1::2].copy())


class Work(NamedTuple):
    nodes: int = 0
    candidates: int = 0
    records: int = 0

    def plus(self, other: Work) -> Work:
        return Work(*(mine + theirs for mine, theirs in zip(self, other, strict=True)))


class Worker(Workspace):
    def __init__(self, problem: Problem, top: TopList) -> None:
        self.problem, self.top = problem, top
        self._admitted: dict[Builder, Any] = {}
        features, keeps_latest = Features(problem.features), problem.scoring.keeps_latest
        offers_late = problem.bars_twinned and bool(problem.scoring.features)
        search = Search(problem.data, problem.limits, problem.cutoffs, top.buffers, features, keeps_latest, offers_late)
        super().__init__(walk.Walk(), search, problem.sizes)
        if problem.scoring.features:
            self.state["largest_gain"] = UNBOUNDED
        self._begin(Round())

    def _begin(self, round: Round) -> None:
        self._round = round
        self.state["least_entered"], self.state["longest"], self.state["offered_up_to"] = round

    def admit(self, builder: Builder) -> Any:
        """Take on a feature in the middle of a search. Returns it as it was built."""
        if builder not in self._admitted:
            self._admitted[builder] = built = self.problem.built.feature(builder, self.problem)
            features = Features((*self.search.features, allocate(built, self.problem.sizes)))
            self.search = self.search._replace(features=features)
            self._bind()
        return self._admitted[builder]

    def _bind(self) -> None:
        check_features(self.search.features)
        self.search = self.search._replace(top=self.top.buffers)
        super()._bind()

    def call(self, method: Callable[..., Any], *integers: int) -> int:
        if self.search.top is not self.top.buffers:
            self._bind()
        return super().call(method, *integers)

    def _grow(self, address: int, needed: int) -> None:
        if address == address_of(self.top.buffers.extensions):
            self.top.make_room(1, needed)
            self._bind()
        else:
            super()._grow(address, needed)

    def reports(self) -> list[Any]:
        """One for each planner."""
        return [planner.report(self) for planner in self.problem.planners]

    @property
    def busy(self) -> bool:
        return bool(self.state["depth"])

    @property
    def work(self) -> Work:
        return Work(*(int(self.state[counter]) for counter in Work._fields))

    def open(self, path: Array, command: int = walk.INDEX_CHILDREN) -> Array:
        """Make this pattern the first frame, and return a view of its children."""
        self.search.path[: len(path)] = path
        self.call(walk.Walk.carry_out, command, len(path))
        return self._pending(1)

    def probe(self, path: Array) -> Task:
        """Visit one node, and return the task of searching below it."""
        self.state["nodes"] += 1
        self.state["candidates"] += len(path) > 0
        return Task(path, self.open(path, walk.FIND_CHILDREN).copy())

    def count_nodes(self, count: int) -> None:
        """Of a side task, which builds the matches of no other pattern."""
        self.state["nodes"] += count
        self.state["candidates"] += count

    def start(self, task: Task) -> None:
        if task.bound < self.top.threshold:
            return
        self._begin(task.round)
        if len(task.path):  # the parent's projection is not shared, so build it again
            children = self.open(task.path)
            children = children[np.isin(children["extension"], task.children["extension"])]
        else:
            children = task.children
            self.open(task.path, walk.PROJECT)
            self.reserve(self.search.children, len(children))
        self.search.children[: len(children)] = children
        self.search.frames[1]["child_stop"] = len(children)
        self.state["depth"] = 1

    def advance(self, records: int) -> None:
        self.call(walk.Walk.carry_out, walk.EXPLORE, int(self.state["records"]) + records)

    def _pending(self, depth: int) -> Array:
        frame = self.search.frames[depth]
        return self.search.children[frame["next_child"] : frame["child_stop"]]

    def _task_at(self, depth: int) -> Task:
        children = self._pending(depth)
        children = children[
            np.maximum(children["bound"], children["score"]) >= max(self.top.threshold, self._round.least)
        ]
        return Task(self.search.path[: self.search.frames[depth]["length"]].copy(), children, self._round)

    def _open_depths(self) -> list[int]:
        frames = self.search.frames[1 : self.state["depth"] + 1]
        return list(np.flatnonzero(frames["next_child"] < frames["child_stop"]) + 1)

    def split(self) -> Task | None:
        """Give away half of the children that wait nearest the root."""
        for depth in self._open_depths():
            given, kept = self._task_at(depth).halves()
            frame = self.search.frames[depth]
            frame["next_child"] = frame["child_stop"] - len(kept.children)
            self._pending(depth)[:] = kept.children
            if len(given.children):
                return given
        return None

    def waiting(self) -> list[Task]:
        """All that is left, deepest first."""
        tasks = [self._task_at(depth) for depth in reversed(self._open_depths())]
        return [task for task in tasks if len(task.children)]

    def abandon(self) -> list[Task]:
        tasks = self.waiting()
        self.state["depth"] = 0
        return tasks
