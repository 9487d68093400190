"""Gets the record of one run: from disk if it has been made, or else by making it."""

import json
import shlex
import statistics
import sys
from datetime import UTC, datetime
from pathlib import Path
from tempfile import TemporaryDirectory

from tus.model.checks import check_ties, count_of, seconds_of
from tus.model.errors import DatasetUnavailableError, InputError

from . import records
from .answers import Record, summarise
from .data import materialise
from .fingerprint import fingerprint
from .isolation import Outcome, run_isolated
from .provenance import code_version, machine, watching_for_company
from .worker import repeats_again, warm_up

_QUESTION = ("dataset", "algorithm", "k", "ties", "threads")
_EFFORT = ("time_limit", "memory_limit", "repeat_seconds", "max_repeats")
_GRACE_SECONDS = 60  # to load and to report; the worker keeps to the time limit by itself
_THRESHOLD_FINDER = {"label": "TUS-Fast", "name": "fast", "without": None}


def is_missing_command(config: Record) -> bool:
    return "command" in config["algorithm"] and not config["algorithm"]["command"]


def obtain(config: Record, in_parallel: bool = False) -> Record:
    """A record that was timed beside other jobs is reused only by a run that is `in_parallel` itself."""
    _check(config)
    runs, stored = Path(config["runs"]), _stored_form(config)
    record: Record = {"config": stored, "code": code_version(), "machine": machine()}
    try:
        file, record["data"] = materialise(config["dataset"], runs)
    except DatasetUnavailableError as error:
        return {**record, "status": "unavailable", "message": str(error)}
    series = fingerprint({**record, "config": {name: stored[name] for name in _QUESTION if name != "k"}})
    path = runs / "records" / f"{series}-k{config['k']}.json"
    for earlier in records.load(path):
        if _still_holds(earlier, config) and (in_parallel or not earlier["beside_other_jobs"]):
            return earlier
    for smaller in (r for other in path.parent.glob(f"{series}-k*.json") for r in records.load(other)):
        if smaller["config"]["k"] < config["k"] and smaller["status"] != "ok" and _still_holds(smaller, config):
            return {**record, "status": "skipped", "message": f"{smaller['status']} at k = {smaller['config']['k']}"}
    threshold = None
    if config["algorithm"].get("needs_threshold"):
        threshold = obtain({**config, "algorithm": _THRESHOLD_FINDER}, True).get("threshold")
        if threshold is None:
            return {**record, "status": "skipped", "message": "top-k found no threshold"}
    warm_up()  # so that no run pays for compiling, in time or in memory
    record["started"] = datetime.now(UTC).isoformat(timespec="seconds")
    with watching_for_company(runs) as company, TemporaryDirectory() as folder:
        if "command" in config["algorithm"]:
            record |= _run_command(config, file, threshold, record["data"]["total_utility"], Path(folder))
        else:
            record |= _run_worker(config, file, threshold, Path(folder))
    record |= {**company, "seconds": statistics.median(record["times"])}
    records.save(path, [record])
    return record


def _check(config: Record) -> None:
    algorithm = config["algorithm"]
    for name in ("k", "max_repeats", "memory_limit"):
        count_of(name, config[name] or 0)
    check_ties(config["ties"])
    count_of("threads", config["threads"])
    seconds_of(config["time_limit"] or 0)
    if is_missing_command(config):
        raise InputError(f"{algorithm['label']} needs a command: see conf/algorithm/{algorithm['name']}.yaml")
    if algorithm.get("ties", config["ties"]) != config["ties"]:
        raise InputError(f"{algorithm['label']} needs ties={algorithm['ties']}")


def _stored_form(config: Record) -> Record:
    """Records get published, so they hold no path of this machine."""
    stored = json.loads(json.dumps({name: config[name] for name in (*_QUESTION, *_EFFORT)}))
    if "command" in stored["algorithm"]:
        stored["algorithm"]["command"] = fingerprint(stored["algorithm"]["command"])
    if "path" in stored["dataset"]:
        stored["dataset"]["path"] = stored["dataset"]["label"] = Path(stored["dataset"]["path"]).name
    return stored


def _still_holds(record: Record, config: Record) -> bool:
    """Whether running it again, with these limits, would tell nothing new."""
    limit = {"timeout": "time_limit", "memory": "memory_limit"}.get(record["status"])
    if limit:
        return bool(record["config"][limit] >= config[limit])
    return record["status"] == "ok" and not repeats_again(record["times"], config)


def _run_worker(config: Record, file: Path, threshold: int | None, folder: Path) -> Record:
    job, answer = (json.dumps({"config": config, "file": str(file), "min_utility": threshold}), folder / "answer")
    command = [sys.executable, "-P", "-m", f"{__package__}.worker", job, str(answer)]
    seconds = config["time_limit"] + config["repeat_seconds"] + _GRACE_SECONDS
    outcome = run_isolated(command, seconds, config["memory_limit"], folder)
    if outcome.status == "ok":
        return {**json.loads(answer.read_text()), "peak_mb": outcome.peak_mb}
    return _unfinished(outcome)


def _run_command(config: Record, file: Path, threshold: int | None, total: int, folder: Path) -> Record:
    answer = folder / "answer"
    values = {"python": sys.executable, "input": file, "output": answer, "k": config["k"], "ties": config["ties"]}
    if threshold is not None:  # half a unit more, for miners that round the share times the total down
        values |= {"min_utility": threshold, "share": f"{(threshold + 0.5) / total:.17f}"}
    try:
        command = [word.format(**values) for word in shlex.split(config["algorithm"]["command"])]
    except (KeyError, IndexError, ValueError) as error:
        raise InputError(f"cannot fill in the command ({error}); it may use {', '.join(values)}") from error
    times, peak = list[float](), 0.0
    while repeats_again(times, config):
        outcome = run_isolated(command, config["time_limit"], config["memory_limit"], folder)
        if outcome.status != "ok":
            return _unfinished(outcome)
        times.append(outcome.seconds)
        peak = max(peak, outcome.peak_mb)
    listing = answer.read_text(errors="replace") if answer.exists() else outcome.output
    found = summarise(listing, outcome.output, config["algorithm"]["answer"])
    return {"status": "ok", "times": times, "peak_mb": peak, "threshold": threshold, **found}


def _unfinished(outcome: Outcome) -> Record:
    last_line = outcome.output.strip().rpartition("\n")[2] if outcome.status == "failed" else ""
    return {"status": outcome.status, "times": [outcome.seconds], "peak_mb": outcome.peak_mb, "message": last_line}
