"""Checks the arguments of `mine`, and puts them in the engine's terms."""

import os
import warnings
from collections.abc import Hashable, Iterable
from typing import Any

from .engine.problem import Constraints, Goal
from .kernels.layout import UNLIMITED
from .model.amounts import units_reaching
from .model.checks import check_ties, count_of
from .model.database import QDatabase
from .model.errors import InputError
from .strategies import ALGORITHMS, Strategies

MAX_THREADS = 1024


def strategies_of(algorithm: str | Strategies, k: int | None) -> Strategies:
    if isinstance(algorithm, Strategies):
        return algorithm
    if algorithm not in ALGORITHMS:
        raise InputError(f"unknown algorithm {algorithm!r}: choose from {', '.join(ALGORITHMS)}")
    if algorithm == "uspan" and k is not None:
        raise InputError("uspan runs at a fixed threshold: give min_utility in place of k")
    return ALGORITHMS[algorithm]


def goal_of(db: QDatabase, k: int | None, min_utility: Any, ties: str) -> Goal:
    check_ties(ties)
    if (k is None) == (min_utility is None):
        raise InputError("give either k or min_utility")
    if k is not None:
        margin = int(ties == "drop")  # Definition 2 asks for more than the utility in place k + 1
        return Goal(rank=count_of("k", k) + margin, margin=margin)
    return Goal(cut=units_reaching(min_utility, db.decimals))


def threads_of(threads: int | None, algorithm: str | Strategies) -> int:
    """The paper's algorithms are single-threaded unless asked otherwise."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min(count_of("threads", threads, cores if algorithm == "fast" else 1), MAX_THREADS)


def constraints_of(db: QDatabase, include: Any, exclude: Any, closed: bool, **limits: int | None) -> Constraints:
    defaults = Constraints._field_defaults
    counts = {name: count_of(name, value, defaults[name]) for name, value in limits.items()}
    if counts["min_length"] > counts["max_length"]:
        raise InputError(f"min_length {counts['min_length']} is above max_length {counts['max_length']}")
    included, excluded = _codes_of(db, "include", include), _codes_of(db, "exclude", exclude)
    for code in included & excluded - {None}:
        raise InputError(f"item {db.items[code]!r} is both included and excluded")
    if None in included:
        counts["min_support"] = UNLIMITED  # no sequence holds such a pattern
    return Constraints(
        include=tuple(included - {None}), exclude=tuple(excluded - {None}), closed=bool(closed), **counts
    )


def _codes_of(db: QDatabase, name: str, items: Hashable | Iterable[Hashable] | None) -> set[Any]:
    """None stands for the items that the database lacks."""
    if items is None:
        return set()
    codes = set()
    for item in items if isinstance(items, Iterable) and not isinstance(items, str) else [items]:
        codes.add(code := db.code_of(item))
        if code is None:
            warnings.warn(f"{name}: the database has no item {item!r}", stacklevel=4)
    return codes
