"""A piece of the search that any worker can take, and the count of the work done."""

from typing import NamedTuple

from ...native import Array


class Task(NamedTuple):
    """The subtrees under some children of the pattern `path`."""

    path: Array
    children: Array

    @property
    def bound(self) -> int:
        """No pattern in the task is worth more."""
        return int(max(self.children["bound"].max(initial=0), self.children["utility"].max(initial=0)))

    @property
    def exact_up_to(self) -> int:
        """It holds no pattern this short that has yet to be offered."""
        return len(self.path) + bool((self.children["offered"] & self.children["scored"]).all())

    def halves(self) -> tuple["Task", "Task"]:
        """Dealt in turn, since neighbours in the order are of like size."""
        return Task(self.path, self.children[::2].copy()), Task(self.path, self.children[1::2].copy())


class Work(NamedTuple):
    nodes: int = 0
    candidates: int = 0
    records: int = 0

    def plus(self, other: "Work") -> "Work":
        return Work(*(mine + theirs for mine, theirs in zip(self, other, strict=True)))
