"""Gets the record of one run: from disk if it has been made, or else by making it."""

import json
from datetime import UTC, datetime
from decimal import Decimal
from pathlib import Path
from tempfile import mkdtemp
from typing import Any

from tus import DatasetUnavailableError, InputError
from tus.internal import as_amount, each_item, is_share, units_reaching

from .. import records
from ..answers import Record, Settings, kept
from ..fingerprint import fingerprint
from ..provenance import code_version, commit, detect_concurrent_jobs, machine
from . import command_miner, settings
from .data import materialise, write_baseline, write_outcome
from .measure import compile_for, measure
from .miner_code import code_fingerprint
from .python_miner import locate
from .questions import (
    at_threshold,
    baseline_file,
    constraints_of,
    describe,
    question_of,
    score_decimals,
    score_name,
    whole_of,
    with_goal,
    with_items,
)
from .worker import FAST, repeats_again

_SERIES = ("dataset", "algorithm", "ties", "threads")
_GOAL = ("k", "min_utility")
_EFFORT = ("time_limit", "memory_limit", "repeat_seconds", "max_repeats")


def obtain(config: Settings, in_parallel: bool = False) -> Record:
    """A record that was timed beside other jobs is reused only by a run that is `in_parallel` itself."""
    settings.check(config := with_goal(config))
    runs, algorithm = Path(config["runs"]), config["algorithm"]
    record: Record = {"config": _stored_form(config), "code": code_version(), "machine": machine(), **_code_of(config)}
    record |= {"plus_labels": labels} if (labels := settings.strategy_labels(algorithm)) else {}
    try:
        data = materialise(config["dataset"], runs)
    except DatasetUnavailableError as error:
        return {**record, "status": "unavailable", "message": str(error)}
    record["data"] = data.facts
    question = with_items(question_of(config), data.number_of)
    if file := baseline_file(question):
        baseline, question["paired"] = write_baseline(config["dataset"], file, config["paired"], runs)
        question["against"], record["baseline"] = str(baseline.file), baseline.facts
    if "outcome" in question:
        question["outcome"], record["baseline"] = write_outcome(config["dataset"], question["outcome"], data, runs)
    if "min_utility" in question:
        question["min_utility"] = _in_units(question, data.facts)
    if "command" in algorithm:
        command_miner.check_takes(algorithm, question)

    path = _path_of(record, runs)
    if not config["fresh"]:
        for earlier in records.load(path):
            if _still_holds(earlier, config) and (in_parallel or not earlier["beside_other_jobs"]):
                return {**earlier, "reused": True}
    if config["skip_after_limit"] and (reason := _limit_reached_on_easier(config, path)):
        return {**record, "status": "skipped", "message": reason}
    if algorithm.get("needs_threshold") and "k" in question:
        if (threshold := _true_answer(config).get("threshold")) is None:
            return {**record, "status": "skipped", "message": "top-k found no threshold"}
        question = at_threshold(question, threshold)
    compile_for(algorithm, question)

    (runs / "outputs").mkdir(exist_ok=True)
    folder = Path(mkdtemp(prefix=f"{path.stem}-", dir=runs / "outputs"))  # a new one, so no job overwrites another's
    record |= {"started": datetime.now(UTC).isoformat(timespec="seconds"), "output": f"outputs/{folder.name}"}
    record["commit"] = commit()  # not in the record's name, so that a commit of other files keeps it in use
    with detect_concurrent_jobs(runs) as overlap:
        record |= measure(config, question, data, folder)
    record |= overlap
    if algorithm.get("inexact") and "digest" in record and (truth := _true_answer(config))["status"] == "ok":
        lost = set(kept(runs / truth["output"])) - set(kept(folder))
        record |= {"lost": len(lost), "true_patterns": truth["patterns"]}
    records.save(path, [record])
    return record


def _in_units(question: Settings, facts: Settings) -> Any:
    """The threshold. An average or an excess may lie between two units."""
    decimals = score_decimals(question, facts)
    if is_share(question["min_utility"]) and (question.get("rank_by") == "occasions" or "outcome" in question):
        raise InputError("min_utility cannot be a share of occasions or of an outcome: give a number")
    least = as_amount(question["min_utility"], whole_of(question, facts), decimals)
    whole_units = units_reaching(least, decimals)  # which also checks it
    return f"{Decimal(str(least)).scaleb(decimals):f}" if score_name(question) in ("average", "excess") else whole_units


def _true_answer(config: Settings) -> Record:
    return obtain({**config, "algorithm": FAST, "fresh": False, "whole_process": False}, in_parallel=True)


def _code_of(config: Settings) -> Record:
    if "command" in config["algorithm"]:
        return {"miner_code": code_fingerprint(command_miner.words_of(config["algorithm"]), config["miner_files"])}
    if "python" in config["algorithm"]:
        return {"miner_code": code_fingerprint([str(locate(config["miner"])[0])], config["miner_files"])}
    files = [str(Path(file).expanduser()) for file in settings.own_files(config)]
    return {"miner_code": code_fingerprint(files, config["miner_files"])} if files else {}


def _stored_form(config: Settings) -> Settings:
    """Records get published, so they hold no path of this machine."""
    chosen = {name: config[name] for name in (*_SERIES, *_EFFORT)} | dict.fromkeys(_GOAL) | question_of(config)
    stored = json.loads(json.dumps(chosen))
    if "command" in stored["algorithm"]:
        stored["algorithm"]["command"] = fingerprint(stored["algorithm"]["command"])
    if "python" in stored["algorithm"]:
        stored["algorithm"]["miner"] = Path(str(config["miner"])).name
    if settings.strategy_files(algorithm := stored["algorithm"]):
        names = [
            path.name if path.is_absolute() else path.as_posix() for path in map(Path, each_item(algorithm["plus"]))
        ]
        algorithm["plus"] = names if len(names) > 1 else names[0]
    for name in ("rank_by", "outcome"):
        if name in stored and Path(str(stored[name])).expanduser().is_file():
            stored[name] = Path(stored[name]).name
    if file := baseline_file(stored):
        stored["against"] = Path(file).name
    if isinstance(price := (dataset := stored["dataset"]).get("price"), str) and Path(price).is_absolute():
        dataset["price"] = Path(price).name
    if dataset.get("sql"):
        dataset["sql"] = fingerprint(dataset["sql"])
    elif "sql" in dataset and dataset["file"]:
        dataset["file"] = dataset["label"] = Path(dataset["file"]).name
    return stored


def _path_of(record: Record, runs: Path) -> Path:
    """Runs that differ only in k, or only in the threshold, are a series, and their names start alike."""
    config = record["config"]
    series = fingerprint({**record, "config": {name: config[name] for name in _SERIES} | constraints_of(config)})
    goal = f"k-{config['k']}" if config["k"] else f"u-{fingerprint(config['min_utility'])}"
    return runs / "records" / f"{series}-{goal}.json"


def _limit_reached_on_easier(config: Settings, path: Path) -> str | None:
    goal = "k" if config["min_utility"] is None else "min_utility"
    for file in path.parent.glob(f"{path.name.rpartition('-')[0]}-*.json"):
        for other in records.load(file):
            if is_share(other["config"][goal]) != is_share(config[goal]):
                continue
            theirs, ours = (float(str(each[goal]).removesuffix("%")) for each in (other["config"], config))
            is_easier = theirs < ours if goal == "k" else theirs > ours
            if is_easier and other["status"] != "ok" and _still_holds(other, config):
                return f"{other['status']} at {describe({goal: other['config'][goal]})}"
    return None


def _still_holds(record: Record, config: Settings) -> bool:
    """Whether running it again, with these limits, would tell nothing new."""
    limit = {"timeout": "time_limit", "memory": "memory_limit"}.get(record["status"])
    if limit:
        return bool(record["config"][limit] >= config[limit])
    return (
        record["status"] == "ok"
        and not repeats_again(record["times"], config)
        and ("process_seconds" in record or not config["whole_process"])
        and Path(config["runs"], record["output"]).is_dir()
    )
