"""Times one of our algorithms or a Python miner in a process of its own, whose argument is the job's folder."""

import json
import pickle
import resource
import signal
import statistics
import sys
import time
import warnings
from collections.abc import Hashable
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

import tus
from tus import InputError
from tus.internal import (
    ALGORITHMS,
    DURATIONS,
    KernelError,
    database_in,
    each_item,
    holders_of,
    left_without,
    threads_of,
)

from ..answers import Record, Settings, UnreadableAnswerError, keep, patterns_of, summarise
from .isolation import peak_mb_of
from .questions import baseline_file, timed, with_items

JOB_FILE, REPORT_FILE = "job.pickle", "report.json"
_MOST_TRACED = 10_000  # patterns, to their sequences
FAST = {"label": "TUS-Fast", "name": "fast", "without": None, "plus": None}
_CHILDREN_AT_START = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss


class Job(NamedTuple):
    config: Settings
    question: Settings  # with numbered items, and a threshold in units
    file: Path
    items: dict[int, Hashable]
    facts: dict[str, Any]
    once: bool  # do only what a command-line miner does: start, read, mine and write


def mine_with(
    db: tus.Database, algorithm: Settings, question: Settings, threads: int | None, limit: float | None
) -> tus.Result:
    name = algorithm.get("strategies_of") or algorithm["name"]
    without, plus = (list(each_item(algorithm.get(each))) for each in ("without", "plus"))
    if name == "printed":
        from .printed import mine_as_printed

        return mine_as_printed(db, question["k"], question["ties"], limit)
    # What `plus` names is asked for even if it lacks what it needs, and so is refused.
    strategies: Any = name
    if without or plus:
        strategies = left_without(ALGORITHMS[name], without)
        strategies += [each for each in plus if each not in without]
        strategies = strategies if without else list(strategies)  # only an ablation may leave none that runs
    workers = threads_of(threads, use_all_cores=name == "fast")  # by name, so both sides of an ablation get the same
    try:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "the strategy")  # the record names those that ran
            # The advice to an endless run would search beside it.
            return tus.mine(db, algorithm=strategies, threads=workers, time_limit=limit, progress=False, **question)
    except KernelError as error:  # in a strategy of the user's own
        raise InputError(str(error)) from error


def warm_up(algorithm: Settings = FAST, question: Settings | None = None) -> float:
    """Compile the kernels that this run needs, or load them from the cache, and return the seconds taken."""
    started = time.perf_counter()
    db = database_in(b"1[1] -1 2[1] -1 3[1] -1 4[1] -1 -2\n")
    question = question or {"k": 1}
    # Only which constraints are given matters here, so they get items and durations that this database has.
    question = with_items(question, lambda _: 1) | {name: 1 for name in DURATIONS if name in question}
    question |= {"against": db} if baseline_file(question) else {"outcome": 4} if "outcome" in question else {}
    mine_with(db, algorithm, question | {"exclude": None}, 2, None)
    return time.perf_counter() - started


def repeats_again(times: list[float], config: Settings) -> bool:
    return not times or (len(times) < config["max_repeats"] and sum(times) < config["repeat_seconds"])


def _measure_ours(job: Job, folder: Path) -> Record:
    config, loads, times = job.config, [], list[float]()
    compiling = 0 if job.once else warm_up(config["algorithm"], job.question)
    result, idle_mb = None, peak_mb_of(resource.getrusage(resource.RUSAGE_SELF))
    while result is None or (result.complete and not job.once and repeats_again(times, config)):
        db = result = None  # or two copies would count in the peak memory
        started = time.perf_counter()
        db = timed(tus.read(job.file), job.question, job.file)
        question = job.question
        if file := baseline_file(question):
            question = question | {"against": timed(tus.read(file), question, Path(file))}
        loaded = time.perf_counter()
        result = mine_with(db, config["algorithm"], question, config["threads"], config["time_limit"])
        times.append(time.perf_counter() - loaded)
        loads.append(loaded - started)
    report = {
        "status": "ok" if result.complete else "timeout",
        "times": times,
        "compile_seconds": compiling,
        "idle_mb": idle_mb,
        "load_seconds": statistics.median(loads),
        **{counter: getattr(result.stats, counter) for counter in ("threads", "nodes", "candidates", "records")},
        "strategies": list(result.stats.strategies),
        "rise": _thinned(result.stats.threshold_rise),
        # The compiler is a child process, and the only one that the library starts.
        "compiled": resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss > _CHILDREN_AT_START,
    }
    if result.complete:
        keep(patterns := patterns_of(result), folder)
        report |= summarise(patterns)
    if result.complete and len(result) and config["algorithm"]["name"] == "fast" and not job.once:
        report["shape"] = _shape_of(result)
    return report


def _shape_of(result: tus.Result) -> Record:
    """The least, median and most support and length, and how many patterns one sequence alone holds."""
    supports, lengths = (result.columns[name].values for name in ("support", "length"))
    private = result.patterns.take(np.flatnonzero(supports == 1)[:_MOST_TRACED])
    shape: Record = {
        name: np.quantile(values, [0, 0.5, 1], method="lower").tolist()
        for name, values in {"support": supports, "length": lengths}.items()
    }
    shape["private"] = int((supports == 1).sum())
    if 0 < len(private) == shape["private"] and result.settings.keys() <= {"k", "ties"}:
        shape["of_one_sequence"] = int(np.bincount(holders_of(result.db, private)).max())
    return shape


def _measure_python(job: Job, folder: Path) -> Record:
    from .python_miner import PythonMiner, load

    miner = PythonMiner(load(job.config["miner"]), job.question, job.items, job.facts["decimals"])
    loads, times, idle_mb = [], list[float](), peak_mb_of(resource.getrusage(resource.RUSAGE_SELF))
    while not times or (not job.once and repeats_again(times, job.config)):
        sequences = answer = []  # or two copies would count in the peak memory
        started = time.perf_counter()
        sequences = miner.sequences(tus.read(job.file))  # anew, since a miner may change them
        signal.setitimer(signal.ITIMER_REAL, job.config["time_limit"])  # ends the process, even inside native code
        loaded = time.perf_counter()
        answer = miner.mine(sequences)
        times.append(time.perf_counter() - loaded)
        signal.setitimer(signal.ITIMER_REAL, 0)
        loads.append(loaded - started)
    (folder / "answer").write_text("".join(f"{pair!r}\n" for pair in answer), "utf-8")
    keep(patterns := miner.patterns(answer), folder)
    report = {"status": "ok", "times": times, "load_seconds": statistics.median(loads), "idle_mb": idle_mb}
    return report | summarise(patterns)


def _thinned(rise: tuple[tuple[float, float], ...]) -> list[tuple[float, float]]:
    """Keep the steps that a plot can show: the last in each 10% of time."""
    kept: list[tuple[float, float]] = []
    for moment, threshold in reversed(rise):
        if not kept or moment < kept[-1][0] / 1.1:
            kept.append((round(moment, 5), threshold))
    return kept[::-1]


def _main(folder: Path) -> None:
    job = Job(*pickle.loads((folder / JOB_FILE).read_bytes()))
    try:
        report = (_measure_python if "python" in job.config["algorithm"] else _measure_ours)(job, folder)
    except InputError as error:
        report = {"refused": str(error)}
    except UnreadableAnswerError as error:
        sys.exit(str(error))
    (folder / REPORT_FILE).write_text(json.dumps(report))


if __name__ == "__main__":
    _main(Path(sys.argv[1]))
