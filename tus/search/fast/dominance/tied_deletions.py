"""Under `ties="first"`, lists the first few of the deletions that can at best tie at the final threshold.

There can be millions, so they are merged lazily in the order of the list, and evaluated until it is full.
"""

import heapq
from collections.abc import Callable, Iterator
from itertools import groupby
from typing import NamedTuple

import numpy as np

from ....model.extensions import SPELLED_EXTENSION, extension_after_deletion
from ....model.limits import UNLIMITED
from ....native import Array
from ...core.run import Run
from ...toplist.ties import array_of
from .deletions import NOT_TIED

Ranker = Callable[[int, int], Array]  # `deletions.rank_tied_deletions`, for the pattern in the coordinator's path
Offer = Callable[[int, int], int]  # `offer.evaluate_and_offer`, likewise

_WIDTH = SPELLED_EXTENSION.itemsize
_LISTED = -UNLIMITED - 1  # sorts before any support


class _Candidate(NamedTuple):
    length: int
    spelling: bytes
    minus_support: int  # of its parent. The widest comes first, and speaks for the others.


def list_tied_deletions(run: Run, parents: Array, rank: Ranker, offer: Offer) -> bool:
    """`parents` are the listed patterns that have such deletions. False if the run was stopped first."""
    top = run.top
    patterns, extensions, threshold, _ = top.found()
    tied = patterns[patterns["score"] == threshold]
    wanted = run.problem.goal.rank - (len(patterns) - len(tied))
    listed = sorted(
        _Candidate(len(spelling) // _WIDTH, spelling, _LISTED) for spelling in array_of(tied, extensions).spellings()
    )
    candidates = heapq.merge(listed, _deletions_in_order(run, parents, extensions, rank))
    for _, alike in groupby(candidates, lambda candidate: candidate.spelling):
        if run.stop.is_set():
            return False
        length, spelling, minus_support = next(alike)
        serial = int(top.state["serial"])
        if minus_support != _LISTED:
            _write_path(run, spelling)
            offer(length, -minus_support)
        wanted -= minus_support == _LISTED or int(top.state["serial"]) > serial
        if wanted == 0:
            break
    return not run.stop.is_set()


def _write_path(run: Run, spelling: bytes) -> None:
    run.coordinator.search.path[: len(spelling) // _WIDTH] = np.frombuffer(spelling, SPELLED_EXTENSION)


def _deletions_in_order(run: Run, parents: Array, extensions: Array, rank: Ranker) -> Iterator[_Candidate]:
    """Longer parents are not looked at until the shorter ones are used up."""
    for length in np.unique(parents["length"]):
        group = parents[parents["length"] == length]
        rows = zip(
            array_of(group, extensions).spellings(), group["score"].tolist(), group["support"].tolist(), strict=True
        )
        yield from heapq.merge(*(_deletions_of(run, *row, rank) for row in rows))


def _deletions_of(run: Run, parent: bytes, utility: int, support: int, rank: Ranker) -> Iterator[_Candidate]:
    if run.stop.is_set():
        return
    extensions = np.frombuffer(parent, SPELLED_EXTENSION)
    _write_path(run, parent)
    ranks = rank(length := len(extensions), utility)
    tied = np.flatnonzero(ranks != NOT_TIED).astype(np.int32)
    tied = tied[ranks[tied].argsort(kind="stable")]
    for deleted in map(int, tied):
        spelling = parent[: _WIDTH * deleted]
        if deleted + 1 < length:
            extension = extension_after_deletion(int(extensions[deleted]), int(extensions[deleted + 1]))
            spelling += extension.to_bytes(_WIDTH, "big") + parent[_WIDTH * (deleted + 2) :]
        yield _Candidate(length - 1, spelling, -support)
