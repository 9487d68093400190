"""One worker's search: its buffers, and the subtree tasks that it takes on and gives away."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ...model.errors import InputError
from ...model.limits import MAX_EVENTS
from ...native import Array, Features, address_of, bind_all, is_kernel
from . import hooks, walk
from .buffers import allocate, enlarge
from .problem import Builder, Feature, Problem
from .state import Search
from .tasks import Task, Work
from .top_list import TopList

SLICE = 400_000  # records between two returns to Python: about a millisecond


class Explorer:
    def __init__(self, problem: Problem, top: TopList) -> None:
        self.problem, self.top = problem, top
        search = Search(problem.corpus, problem.rules, top.listing, Features(problem.features))
        self._walk, self.search = allocate((walk.Walk(), search), problem.sizes)
        self.state = self.search.state[0]
        self._admitted: set[Builder] = set()
        self._bind()

    def admit(self, builder: Builder) -> None:
        """Take on a feature in the middle of a search."""
        if builder not in self._admitted:
            self._admitted.add(builder)
            feature = allocate(self.problem.built.feature(builder, self.problem), self.problem.sizes)
            self.search = self.search._replace(features=Features((*self.search.features, feature)))
            self._bind()

    def _bind(self) -> None:
        self.search = self.search._replace(listing=self.top.listing)
        calls: list[Any] = [(walk.take_step, (self._walk, self.search))]
        calls += [
            (method, (feature, self.search))
            for feature in self.search.features
            for name, method in vars(type(feature)).items()
            if is_kernel(method) and not hasattr(hooks, name)
        ]
        self._bound = {kernel: bound for (kernel, _), bound in zip(calls, bind_all(calls), strict=True)}

    def call(self, kernel: Callable[..., Any], *integers: int) -> int:
        """Run a feature's kernel method, growing whichever buffer it finds too small."""
        while True:
            if self.search.listing is not self.top.listing:
                self._bind()
            self.state["full_buffer"] = 0
            outcome = self._bound[kernel](*integers)
            full_buffer = int(self.state["full_buffer"])
            if not full_buffer:
                return outcome
            if full_buffer == address_of(self.top.listing.steps):
                self.top.make_room(1, int(self.state["needed"]))
            else:
                self._grow(full_buffer, int(self.state["needed"]))

    def reserve(self, buffer: Array, needed: int) -> None:
        """Afterwards, get the buffer anew from `search` or `feature`."""
        if needed > len(buffer):
            self._grow(address_of(buffer), needed)

    def _grow(self, address: int, needed: int) -> None:
        if needed > MAX_EVENTS:
            raise InputError(f"the search needs a buffer of more than {MAX_EVENTS:,} records: set max_length")
        self._walk, self.search = enlarge((self._walk, self.search), address, min(2 * needed, MAX_EVENTS))
        self._bind()

    def feature(self, kind: type[Feature]) -> Feature:
        """This worker's copy. Its growing buffers are good until the next `call`."""
        return next(feature for feature in self.search.features if type(feature) is kind)

    def reports(self) -> dict[type, Any]:
        return {type(feature): feature.report() for feature in self.search.features if hasattr(feature, "report")}

    @property
    def busy(self) -> bool:
        return bool(self.state["depth"])

    @property
    def work(self) -> Work:
        return Work(*(int(self.state[counter]) for counter in Work._fields))

    def open(self, path: Array, command: int = walk.INDEX_CHILDREN) -> Array:
        """Make this pattern the first frame, and return a view of its children."""
        self.search.path[: len(path)] = path
        self.call(walk.take_step, command, len(path))
        return self._pending(1)

    def probe(self, path: Array) -> Task:
        """Visit one node, and return the task of searching below it."""
        self.state["nodes"] += 1
        return Task(path, self.open(path, walk.FIND_CHILDREN).copy())

    def start(self, task: Task) -> None:
        if task.bound < self.top.cut:
            return
        if len(task.path):  # the parent's projection is not shared, so build it again
            children = self.open(task.path)
            children = children[np.isin(children["step"], task.children["step"])]
        else:
            children = task.children
            self.open(task.path, walk.PROJECT)
            self.reserve(self.search.children, len(children))
        self.search.children[: len(children)] = children
        self.search.frames[1]["child_stop"] = len(children)
        self.state["depth"] = 1

    def advance(self, records: int) -> None:
        self.call(walk.take_step, walk.EXPLORE, int(self.state["records"]) + records)

    def _pending(self, depth: int) -> Array:
        frame = self.search.frames[depth]
        return self.search.children[frame["next_child"] : frame["child_stop"]]

    def _task_at(self, depth: int) -> Task:
        children = self._pending(depth)
        children = children[np.maximum(children["bound"], children["utility"]) >= self.top.cut]
        return Task(self.search.path[: self.search.frames[depth]["length"]].copy(), children)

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
