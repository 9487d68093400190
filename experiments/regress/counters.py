"""Work counters and answers of single-threaded runs, which are exact, against the committed baseline."""

import json
from pathlib import Path
from typing import Any

import tus
from tus.internal import ALGORITHMS, write_text

from ..answers import summarise_result
from . import workloads
from .trees import git

Counts = dict[str, dict[str, Any]]  # by run: its counters, and its answer's digest
BASELINE = Path(__file__).with_name("baseline.json")
TOLERANCE = 1.05
COUNTERS = ("nodes", "candidates", "records")
_TIME_LIMIT = 30  # a lost pruning step can make a run endless
_CONSTRAINED: dict[str, dict[str, Any]] = {
    "max_length": {"max_length": 3},
    "max_gap": {"max_gap": 2},
    "min_support": {"min_support": 5, "min_length": 3},
    "closed": {"closed": True},
    "include": {"include": [7], "exclude": [9]},
    "within": {"within": 3, "max_wait": 2},
    "shape": {"min_itemsets": 2, "max_copies": 1},
    "confidence": {"min_confidence": 0.5},
    "against": {"against": "order", "max_length": 3, "alpha": 1, "productive": False},
}
_DENSE: dict[str, dict[str, Any]] = {
    "gap": {"max_gap": 1, "max_length": 6},
    "wait": {"max_wait": 3, "max_length": 5},
    "window": {"within": 10, "max_length": 5},
    "diverse": {"diverse": True, "k": 8, "max_length": 4, "ties": "first"},
    "order": {"against": "order", "max_length": 3, "alpha": 1},
}


def count() -> Counts:
    baskets = workloads.baskets()
    threshold = tus.mine(baskets, workloads.K, ties=workloads.TIES).threshold
    runs: dict[str, tuple[tus.Database, dict[str, Any]]] = {
        name: (baskets, {"algorithm": name, **workloads.goal(name, threshold)}) for name in ALGORITHMS
    }
    runs |= {f"fast {name}": (baskets, {"k": workloads.K, **options}) for name, options in _CONSTRAINED.items()}
    runs["fast near copies"] = workloads.near_copies(), {"k": 1000}
    runs["fast long rows"] = workloads.long_rows(), {"k": 100}
    runs["fast findings"] = workloads.near_copies(), {"k": 20, "against": "order", "max_length": 4, "alpha": 1}
    runs["fast groceries"] = (groceries := workloads.groceries()), {"k": 100, "max_length": 5}
    runs |= {f"fast groceries {name}": (groceries, {"k": 20, **options}) for name, options in _DENSE.items()}
    runs["fast wholesalers"] = workloads.wholesalers(), {"k": 10, "min_support": 2}
    runs["fast diverse"] = baskets, {"k": 10, "diverse": True, "ties": "first"}
    shared: dict[str, Any] = {"threads": 1, "time_limit": _TIME_LIMIT, "ties": workloads.TIES}
    results = {name: tus.mine(db, **shared | options) for name, (db, options) in runs.items()}
    return {
        name: {counter: getattr(r.stats, counter) for counter in COUNTERS} | {"answer": summarise_result(r)["digest"]}
        for name, r in results.items()
    }


def accept() -> None:
    write_text(BASELINE, json.dumps(count(), indent=2) + "\n")


def accepted() -> Counts:
    return json.loads(BASELINE.read_text())


def accepted_at(repository: Path, commit: str | None) -> Counts:
    text = commit and git(repository, "show", f"{commit}:experiments/regress/{BASELINE.name}")
    return json.loads(text or "{}")


def accepted_growth(now: Counts, then: Counts) -> dict[str, float]:
    """For each run whose accepted work has grown between two baselines, by what factor. Work is the counters' sum."""
    growths = {}
    for name in now.keys() & then.keys():
        shared = now[name].keys() & then[name].keys() & set(COUNTERS)  # a counter that one lacks says nothing
        growths[name] = sum(now[name][each] for each in shared) / max(sum(then[name][each] for each in shared), 1)
    return {name: growth for name, growth in growths.items() if growth > 1}


def compare(counts: Counts, baseline: Counts) -> list[str]:
    """One line for each failure."""
    failures = [f"{name}: not in both the runs and the baseline" for name in sorted(counts.keys() ^ baseline.keys())]
    for name in (name for name in counts if name in baseline):
        now, then = counts[name], baseline[name]
        if now["answer"] != then["answer"]:
            failures.append(f"{name}: the answer changed")
        for counter in COUNTERS:
            if counter not in then:
                failures.append(f"{name}: the baseline has no {counter}")
            elif now[counter] > TOLERANCE * then[counter]:
                failures.append(f"{name}: {now[counter]:,} {counter}, up from {then[counter]:,}")
    return failures
