"""Times one of our algorithms in a process of its own: `python -m tus.experiments.worker JOB OUTPUT`."""

import json
import statistics
import sys
import time
from pathlib import Path

import tus
from tus.readers.spmf import parse_database
from tus.search.algorithms import ALGORITHMS

from .answers import Record, summarise_result


def warm_up() -> float:
    """Compile the kernels, or load them from the cache, and return the seconds taken."""
    started = time.perf_counter()
    tus.mine(parse_database(b"1[1] -1 2[1] -1 -2\n"), 1, threads=2)
    return time.perf_counter() - started


def repeats_again(times: list[float], config: Record) -> bool:
    return not times or (len(times) < config["max_repeats"] and sum(times) < config["repeat_seconds"])


def measure(config: Record, file: str, min_utility: int | None) -> Record:
    name, without = config["algorithm"]["name"], config["algorithm"].get("without")
    options = {
        "algorithm": set(ALGORITHMS[name]) - {without} if without else name,
        **({"k": config["k"]} if min_utility is None else {"min_utility": min_utility}),
        **{option: config[option] for option in ("ties", "threads", "time_limit")},
    }
    compiling, loads, times = warm_up(), [], list[float]()
    result = None
    while repeats_again(times, config) and (result is None or result.complete):
        db = result = None  # or two copies would count in the peak memory
        started = time.perf_counter()
        db = tus.read(file)
        loaded = time.perf_counter()
        result = tus.mine(db, **options)
        times.append(time.perf_counter() - loaded)
        loads.append(loaded - started)
    assert result is not None
    return {
        "status": "ok" if result.complete else "timeout",
        "times": times,
        "compile_seconds": compiling,
        "load_seconds": statistics.median(loads),
        "threads": result.stats.threads,
        "nodes": result.stats.nodes,
        "records": result.stats.records,
        "rise": _thinned(result.stats.threshold_rise),
        **(summarise_result(result) if result.complete else {}),
    }


def _thinned(rise: tuple[tuple[float, float], ...]) -> list[tuple[float, float]]:
    """Keep the steps that a plot can show: the last in each 10% of time."""
    kept: list[tuple[float, float]] = []
    for moment, threshold in reversed(rise):
        if not kept or moment < kept[-1][0] / 1.1:
            kept.append((round(moment, 5), threshold))
    return kept[::-1]


if __name__ == "__main__":
    Path(sys.argv[2]).write_text(json.dumps(measure(**json.loads(sys.argv[1]))))
