"""The patterns that wait to be grown for one length limit, best first, and the batches that workers grow."""

import heapq
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from .....native import HUGE
from ....core.problem import Builder
from ....core.worker import Worker

_EXTENSION_BYTES = np.dtype(np.int32).itemsize


class Node(NamedTuple):
    extensions: bytes
    utility: int
    weight: int
    bound: int


class GrownBatch(NamedTuple):
    children: list[tuple[bytes, int, int, int]]  # as plain tuples, which are quicker to make and to send
    left: list[Node]
    grown: int
    records: int


class Batch(NamedTuple):
    """A side task: grow these nodes, until about so many records have been read."""

    builder: Builder  # of a feature with an `expansion`, and an entry point `grow`
    nodes: list[Node]
    level: int
    records: int

    def carry_out(self, worker: Worker) -> GrownBatch:
        kind = type(worker.admit(self.builder))
        nodes, children = self.nodes[::-1], list[tuple[bytes, int, int, int]]()
        grown, started = 0, worker.work.records
        while nodes and worker.work.records - started < self.records:
            node = nodes.pop()
            length = len(node.extensions) // _EXTENSION_BYTES
            worker.feature(kind).expansion.parent[:length] = np.frombuffer(node.extensions, np.int32)
            count = worker.call(kind.grow, length, node.utility, node.weight, self.level)
            expansion, size = worker.feature(kind).expansion, len(node.extensions) + _EXTENSION_BYTES
            extensions = expansion.extensions[: count * (length + 1)].tobytes()
            children += [
                (extensions[index * size : (index + 1) * size], utility, weight, bound)
                for index, (utility, weight, bound) in enumerate(expansion.children[:count].tolist())
            ]
            grown += 1
        worker.count_nodes(grown)
        return GrownBatch(children, nodes, grown, worker.work.records - started)


class Frontier:
    def __init__(self, level: int) -> None:
        self.level = level
        self._heap: list[tuple[int, bytes]] = []
        self._waiting: dict[bytes, tuple[int, int]] = {}  # weight and bound
        self._taken: set[bytes] = set()
        self.add([(b"", 0, HUGE, HUGE)], 0)

    def __len__(self) -> int:
        return len(self._heap)

    @property
    def size(self) -> int:
        """The patterns in memory."""
        return len(self._heap) + len(self._taken)

    def add(self, nodes: Iterable[tuple[bytes, int, int, int]], threshold: int) -> None:
        """A weight holds whichever parent it came from. A bound holds for one, and any may be the right one."""
        for extensions, utility, weight, bound in nodes:
            if bound < threshold or extensions in self._taken:
                continue
            if known := self._waiting.get(extensions):
                weight, bound = min(weight, known[0]), max(bound, known[1])
            else:
                heapq.heappush(self._heap, (-utility, extensions))
            self._waiting[extensions] = weight, bound

    def put_back(self, nodes: list[Node]) -> None:
        self._taken.difference_update(node.extensions for node in nodes)
        self.add(nodes, 0)

    def take(self, count: int, threshold: int) -> list[Node]:
        nodes: list[Node] = []
        while self._heap and len(nodes) < count:
            loss, extensions = heapq.heappop(self._heap)
            weight, bound = self._waiting.pop(extensions)
            if min(bound, (self.level - len(extensions) // _EXTENSION_BYTES) * weight - loss) >= threshold:
                nodes.append(Node(extensions, -loss, weight, bound))
                self._taken.add(extensions)
        return nodes
