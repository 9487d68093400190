"""Makes one run, of whichever kind of miner, and gives its measurements."""

import json
import pickle
import statistics
import sys
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import tus
from tus import InputError
from tus.internal import check_kernel_cache

from ..answers import Record, Settings, UnreadableAnswerError, keep, reported_candidates, summarise
from . import command_miner, worker
from .data import Data, write
from .isolation import EndedProcess, run_isolated
from .settings import is_outside

_GRACE_SECONDS = 60  # to load and to report; the worker keeps to the time limit by itself


def compile_for(algorithm: Settings, question: Settings) -> None:
    """So that no run pays for compiling, in time or in memory. It also has `tus.mine` check the constraints."""
    goal = {name: 1 for name in ("k", "min_utility") if name in question}  # its value changes no kernel
    _compile_once(json.dumps([worker.FAST if is_outside(algorithm) else algorithm, question | goal]))


@cache
def _compile_once(run: str) -> None:
    worker.warm_up(*json.loads(run))


def measure(config: Settings, question: Settings, data: Data, folder: Path) -> Record:
    """What the miner writes and prints stays in `folder`."""
    if "command" in config["algorithm"]:
        found = {"clock": "process", **_run_command(config, question, data, folder)}
    else:
        found = {"clock": "mining", **_run_worker(config, question, data, folder)}
    found["seconds"] = statistics.median(found["times"])
    if found["status"] == "ok" and found["clock"] == "process":
        found["process_seconds"] = found["seconds"]
    elif found["status"] == "ok" and config["whole_process"]:
        found |= _time_whole_process(config, question, data)
    return found


def _start_worker(
    config: Settings, question: Settings, data: Data, folder: Path, once: bool
) -> tuple[EndedProcess, Record]:
    items = data.items if "python" in config["algorithm"] else {}
    job, report = folder / worker.JOB_FILE, folder / worker.REPORT_FILE
    job.write_bytes(pickle.dumps(tuple(worker.Job(config, question, data.file, items, data.facts, once))))
    seconds = config["time_limit"] + config["repeat_seconds"] + _GRACE_SECONDS
    command = [sys.executable, "-P", "-m", worker.__name__, str(folder)]
    ended = run_isolated(command, seconds, config["memory_limit"], folder)
    job.unlink()
    if ended.status != "ok":
        return ended, _unfinished(ended)
    if not report.exists():
        return ended, _failed(ended, "the miner ended the process without an answer")
    found = json.loads(report.read_text())
    report.unlink()
    if "refused" in found:
        raise InputError(found["refused"])
    return ended, reported_candidates(ended.output, config["algorithm"]) | found | {"peak_mb": ended.peak_mb}


def _run_worker(config: Settings, question: Settings, data: Data, folder: Path) -> Record:
    _, found = _start_worker(config, question, data, folder, once=False)
    if found.pop("compiled", False):  # this data needed a kernel that the warm-up did not; now it is cached
        _, found = _start_worker(config, question, data, folder, once=False)
        if found.pop("compiled", False):
            _check_cache()
    return found


def _check_cache() -> None:
    """Otherwise the compiler's time and memory would go into a record, which later sweeps would reuse."""
    try:
        check_kernel_cache()
    except OSError as error:
        raise InputError(
            f"cannot cache kernels in {error.filename} ({error.strerror}), so compiling would be measured too: "
            "set TUS_CACHE_DIR to a writable folder"
        ) from error


def _time_whole_process(config: Settings, question: Settings, data: Data) -> Record:
    times = list[float]()
    with TemporaryDirectory() as folder:
        while worker.repeats_again(times, config):
            ended, found = _start_worker(config, question, data, Path(folder), once=True)
            if found["status"] != "ok":
                return {"status": found["status"], "message": found.get("message", "")}
            times.append(ended.seconds)
    return {"process_seconds": statistics.median(times), "process_times": times}


def _run_command(config: Settings, question: Settings, data: Data, folder: Path) -> Record:
    algorithm, times, peak, has_compiled = config["algorithm"], list[float](), 0.0, False
    while worker.repeats_again(times, config):
        ended = command_miner.run(config, question, data, folder)
        if ended.status != "ok":
            return _unfinished(ended)
        if not has_compiled and "tus: compiling" in ended.output:  # a kernel that the warm-up did not need
            has_compiled = True
            continue
        times.append(ended.seconds)
        peak = max(peak, ended.peak_mb)
    try:
        answer = command_miner.read_answer(algorithm, question, data, ended, folder)
    except UnreadableAnswerError as error:
        return _failed(ended, str(error))
    found = {"status": "ok", "times": times, "peak_mb": peak, "idle_mb": _idle_mb(config, question)}
    found |= reported_candidates(ended.output, algorithm)
    if isinstance(answer, int):
        return {**found, "patterns": answer, "threshold": question.get("min_utility")}
    keep(answer, folder)
    return {**found, **summarise(answer, command_miner.runs_items_together(algorithm))}


def _idle_mb(config: Settings, question: Settings) -> float | None:
    """The command's peak memory on a database of one event."""
    with TemporaryDirectory() as folder:
        data = write(tus.Database.from_sequences([[{1: 1}]]), Path(folder))
        ended = command_miner.run(config, question, data, Path(folder))
    return ended.peak_mb if ended.status == "ok" else None


def _unfinished(ended: EndedProcess) -> Record:
    return {
        "status": ended.status,
        "times": [ended.seconds],
        "peak_mb": ended.peak_mb,
        "message": ended.failure,
    }


def _failed(ended: EndedProcess, message: str) -> Record:
    return {**_unfinished(ended), "status": "failed", "message": message}
