"""One worker's search: its buffers, and the subtree tasks that it takes on and gives away."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ..kernels import layout, search
from ..kernels.pairing import MOST_ROWS
from ..model.errors import InputError
from ..model.limits import MAX_EVENTS
from ..native import Array, bind
from .problem import Problem
from .top_list import TopList

SLICE = 400_000  # records between two returns to Python: about a millisecond
FIRST_STACK_SIZE = 1 << 14


class Task(NamedTuple):
    """The subtrees under some children of the pattern `path`."""

    path: Array
    children: Array

    @property
    def bound(self) -> int:
        """No pattern in the task is worth more."""
        return int(max(self.children["bound"].max(initial=0), self.children["utility"].max(initial=0)))

    def halves(self) -> tuple["Task", "Task"]:
        """Dealt in turn, since neighbours in the order are of like size."""
        return Task(self.path, self.children[::2].copy()), Task(self.path, self.children[1::2].copy())


class Work(NamedTuple):
    nodes: int = 0
    records: int = 0
    widest_skip: int = 0

    def plus(self, other: "Work") -> "Work":
        widest = max(self.widest_skip, other.widest_skip)
        return Work(self.nodes + other.nodes, self.records + other.records, widest)


class Explorer:
    def __init__(self, problem: Problem, top: TopList) -> None:
        self.problem, self.top = problem, top
        self._state = np.zeros(1, layout.STATE)
        self.state = self._state[0]
        self.stacks = layout.Stacks(*(np.empty(FIRST_STACK_SIZE, kind) for kind in layout.STACK_TYPES))
        longest, steps = problem.longest + 1, 2 * problem.items + 1
        self.scratch = layout.Scratch(
            frames=np.zeros(longest + 2, layout.FRAME),
            path=np.zeros(longest, np.int32),
            elements=np.empty(longest, layout.ELEMENT),
            remaining=np.empty(longest, np.int64),
            costs=np.empty(longest, np.int64),
            heap=np.empty(max(longest, steps, MOST_ROWS), layout.PAIR),
            tallies=np.zeros(steps, layout.TALLY),
            weights=np.zeros(problem.items, layout.WEIGHT),
            slots=np.zeros(problem.items, np.int32),
            allowed=np.zeros(problem.items, np.uint8),
            stamps=np.zeros(problem.items, np.int64),
            touched=np.empty(steps, np.int32),
        )
        self._bind()

    def _bind(self) -> None:
        self._listing = self.top.listing
        arguments = (self.problem.corpus, self.problem.rules, self._listing, self.stacks, self.scratch)
        self._step: Callable[[], int] = bind(search.search_step, layout.Search(*arguments, self._state))

    def run(self, command: int, argument: int = 0) -> int:
        """Carry out a command of `search_step`, growing whichever buffer it finds too small."""
        self.state["command"], self.state["argument"] = command, argument
        while True:
            if self._listing is not self.top.listing:
                self._bind()
            outcome = self._step()
            short = int(self.state["short"])
            if short == layout.NONE:
                return outcome
            if short == layout.LISTING:
                self.top.make_room(1, int(self.state["needed"]))
            else:
                self._grow(short, int(self.state["needed"]))

    def _grow(self, stack: int, needed: int) -> None:
        if needed > MAX_EVENTS:
            raise InputError(f"the search needs a buffer of more than {MAX_EVENTS:,} records: set max_length")
        old = self.stacks[stack]
        new = np.empty(min(2 * needed, MAX_EVENTS), old.dtype)
        new[: len(old)].view(np.uint8)[:] = old.view(np.uint8)  # far quicker than field by field
        self.stacks = self.stacks._replace(**{self.stacks._fields[stack]: new})
        self._bind()

    @property
    def busy(self) -> bool:
        return bool(self.state["depth"])

    @property
    def work(self) -> Work:
        return Work(int(self.state["nodes"]), int(self.state["records"]), int(self.state["widest_skip"]))

    def open(self, path: Array, command: int = search.OPEN) -> Array:
        """Make this pattern the first frame, and return a view of its children."""
        self.scratch.path[: len(path)] = path
        self.run(command, len(path))
        return self._pending(1)

    def probe(self, path: Array) -> Task:
        """Visit one node, and return the task of searching below it."""
        self.state["nodes"] += 1
        return Task(path, self.open(path, search.PROBE).copy())

    def start(self, task: Task) -> None:
        if task.bound < self.top.cut:
            return
        if len(task.path):  # the parent's projection is not shared, so build it again
            children = self.open(task.path)
            children = children[np.isin(children["step"], task.children["step"])]
        else:
            children = task.children
            self.scratch.frames[1:2] = np.zeros(1, layout.FRAME)
            self.scratch.frames[1]["in_corpus"] = 1
            if len(children) > len(self.stacks.children):
                self._grow(layout.CHILDREN, len(children))
        self.stacks.children[: len(children)] = children
        self.scratch.frames[1]["child_stop"] = len(children)
        self.state["depth"] = 1

    def advance(self, records: int) -> None:
        self.run(search.EXPLORE, int(self.state["records"]) + records)

    def recover(self, records: int) -> bool:
        """Spend about this much on recovery; true if none is left. The explorer must not be busy."""
        return bool(self.run(search.RECOVER, int(self.state["records"]) + records))

    def _pending(self, depth: int) -> Array:
        frame = self.scratch.frames[depth]
        return self.stacks.children[frame["next_child"] : frame["child_stop"]]

    def _task_at(self, depth: int) -> Task:
        children = self._pending(depth)
        children = children[np.maximum(children["bound"], children["utility"]) >= self.top.cut]
        return Task(self.scratch.path[: self.scratch.frames[depth]["length"]].copy(), children)

    def _open_depths(self) -> list[int]:
        frames = self.scratch.frames[1 : self.state["depth"] + 1]
        return list(np.flatnonzero(frames["next_child"] < frames["child_stop"]) + 1)

    def split(self) -> Task | None:
        """Give away half of the children that wait nearest the root."""
        for depth in self._open_depths():
            given, kept = self._task_at(depth).halves()
            frame = self.scratch.frames[depth]
            frame["next_child"] = frame["child_stop"] - len(kept.children)
            self._pending(depth)[:] = kept.children
            if len(given.children):
                return given
        return None

    def abandon(self) -> list[Task]:
        """Give away all that is left, deepest first."""
        tasks = [self._task_at(depth) for depth in reversed(self._open_depths())]
        self.state["depth"] = 0
        return [task for task in tasks if len(task.children)]
