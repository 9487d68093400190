"""Runs a command-line miner once, and reads its answer."""

import re
import shlex
import sys
from pathlib import Path
from string import Formatter
from typing import Any

import tus
from tus import InputError
from tus.internal import flag, write_text

from ..answers import Patterns, Settings, parse, parse_count, spmf_form
from ..fingerprint import fingerprint
from .data import Data
from .isolation import EndedProcess, run_isolated
from .questions import demands, score_name, whole_of

_ANSWER_FILE = "answer"


def words_of(algorithm: Settings) -> list[str]:
    try:
        return shlex.split(str(algorithm["command"]))
    except ValueError as error:
        raise InputError(f"cannot read the command of {algorithm['label']}: {error}") from error


def check_takes(algorithm: Settings, question: Settings) -> None:
    try:
        fields = {field for _, field, _, _ in Formatter().parse(str(algorithm["command"]))}
    except ValueError as error:
        raise InputError(f"cannot fill in the command ({error})") from error
    fields |= {"min_utility"} if fields & {"share", "unrounded_share"} else set()
    for name, value in algorithm.get("fixed", {}).items():
        if question.get(name) != value:
            raise InputError(f"{algorithm['label']} needs {name}={value}")
        fields.add(name)
    if "flags" not in fields and (lacking := [name for name in demands(question) if name not in fields]):
        raise InputError(f"{algorithm['label']} cannot take {lacking[0]}: its command has no {{{lacking[0]}}}")


def run(config: Settings, question: Settings, data: Data, folder: Path) -> EndedProcess:
    (answer := folder / _ANSWER_FILE).unlink(missing_ok=True)
    values = {name: ",".join(map(str, value)) if isinstance(value, list) else value for name, value in question.items()}
    file = _input_for(config["algorithm"], data.file)
    values |= {"python": sys.executable, "input": file, "input_folder": file.parent, "input_stem": file.stem}
    values["output"] = answer
    if config["min_utility"] is None:
        values.setdefault("k", config["k"])  # a miner that is given ξ* may want k too
    if "min_utility" in question:  # half a unit off, so that no rounding moves the threshold
        for name, half in {"share": 0.5, "unrounded_share": -0.5}.items():
            values[name] = f"{(float(question['min_utility']) + half) / (whole_of(question, data.facts) or 1):.17f}"
    flags = [word for name, value in {**question, "threads": config["threads"]}.items() for word in _flag(name, value)]
    command = []
    for word in words_of(config["algorithm"]):
        try:
            command += flags if word == "{flags}" else [word.format(**values)]
        except (LookupError, ValueError, AttributeError) as error:
            raise InputError(f"cannot fill in the command ({error}); it may use flags, {', '.join(values)}") from error
    return run_isolated(command, config["time_limit"], config["memory_limit"], folder)


def _input_for(algorithm: Settings, file: Path) -> Path:
    """Some miners read the SPMF format with a spelling of their own."""
    changes = [(re.escape(old), new.replace("\\", r"\\")) for old, new in algorithm.get("respell", ())]
    if not (changes := [*changes, *algorithm.get("rewrite", ())]):
        return file
    if not (own := file.with_stem(f"{file.stem}-{fingerprint(changes)}")).exists():
        text = file.read_text()
        for written, wanted in changes:
            text = re.sub(written, wanted, text, flags=re.MULTILINE)
        write_text(own, text)
    return own


def _flag(name: str, value: Any) -> list[str]:
    """As `tus mine` takes it."""
    if value is None:
        return []
    if isinstance(value, bool):
        return [flag(name if value else f"no_{name}")]
    return [flag(name), *map(str, value if isinstance(value, list) else [value])]


def runs_items_together(algorithm: Settings) -> bool:
    return bool(algorithm.get("answer", {}).get("items_run_together"))


def read_answer(
    algorithm: Settings, question: Settings, data: Data, ended: EndedProcess, folder: Path
) -> Patterns | int:
    """The patterns, or their count if the miner prints only that."""
    how, answer = spmf_form(score_name(question)) | algorithm.get("answer", {}), folder / _ANSWER_FILE
    if "count" in how:
        count, of_one_item = parse_count(ended.output, how["count"]), question.copy()
        of_one_item["max_length"] = 1
        return count + (len(tus.mine(tus.read(data.file), **of_one_item)) if how.get("without_single_items") else 0)
    return parse(answer.read_text(errors="replace") if answer.exists() else ended.output, how)
