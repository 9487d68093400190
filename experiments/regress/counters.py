"""Work counters and answers of single-threaded runs, which are exact, against the committed baseline."""

import json
from pathlib import Path
from typing import Any

import tus
from tus.search.algorithms import ALGORITHMS
from tus.storage import write_text

from ..answers import Record, summarise_result
from . import workloads

BASELINE = Path(__file__).with_name("baseline.json")
TOLERANCE = 1.05
_TIME_LIMIT = 30  # a lost pruning step can make a run endless
_CONSTRAINED: dict[str, dict[str, Any]] = {
    "max_length": {"max_length": 3},
    "max_gap": {"max_gap": 2},
    "min_support": {"min_support": 5, "min_length": 3},
    "closed": {"closed": True},
    "include": {"include": [7], "exclude": [9]},
}


def count() -> dict[str, Record]:
    baskets = workloads.baskets()
    threshold = tus.mine(baskets, workloads.K).threshold
    runs: dict[str, tuple[tus.Database, dict[str, Any]]] = {
        name: (baskets, {"algorithm": name, **workloads.goal(name, threshold)}) for name in ALGORITHMS
    }
    runs |= {f"fast {name}": (baskets, {"k": workloads.K, **options}) for name, options in _CONSTRAINED.items()}
    runs["fast near copies"] = workloads.near_copies(), {"k": 1000}
    runs["fast long rows"] = workloads.long_rows(), {"k": 100}
    results = {name: tus.mine(db, threads=1, time_limit=_TIME_LIMIT, **options) for name, (db, options) in runs.items()}
    return {
        name: {"nodes": r.stats.nodes, "records": r.stats.records, "answer": summarise_result(r)["digest"]}
        for name, r in results.items()
    }


def accept() -> None:
    write_text(BASELINE, json.dumps(count(), indent=2) + "\n")


def compare(counts: dict[str, Record], baseline: dict[str, Record]) -> list[str]:
    """One line for each failure."""
    failures = [f"{name}: not in both the runs and the baseline" for name in sorted(counts.keys() ^ baseline.keys())]
    for name in (name for name in counts if name in baseline):
        now, then = counts[name], baseline[name]
        if now["answer"] != then["answer"]:
            failures.append(f"{name}: the answer changed")
        for counter in ("nodes", "records"):
            if now[counter] > TOLERANCE * then[counter]:
                failures.append(f"{name}: {now[counter]:,} {counter}, up from {then[counter]:,}")
    return failures
