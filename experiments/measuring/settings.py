"""Checks the settings of one run."""

import inspect
from collections.abc import Iterable, Iterator
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from hydra.utils import get_object

from tus import InputError
from tus.internal import (
    RANK_BY,
    STRATEGIES,
    check_ties,
    count_of,
    each_item,
    is_file_name,
    label_of,
    measure_of,
    seconds_of,
)

from ..answers import Settings, label_with
from .questions import COUNTS, demands, question_of

# A config of a command-line miner may leave these out.
_COMMAND_FIELDS = (
    *("needs_threshold", "ties", "inexact", "known_miscounts", "fixed", "respell", "rewrite", "answer"),
    *(
        "answer.line",
        "answer.between_itemsets",
        "answer.items_run_together",
        "answer.count",
        "answer.of",
        "answer.without_single_items",
        "answer.candidates",
        "answer.unbuilt",
    ),
)


def is_missing_command(config: Settings) -> bool:
    return "command" in config["algorithm"] and not config["algorithm"]["command"]


def is_outside(algorithm: Settings) -> bool:
    return "command" in algorithm or "python" in algorithm


def strategy_files(algorithm: Settings) -> list[str]:
    return list(filter(is_file_name, each_item(algorithm.get("plus"))))


def full_label(algorithm: Settings) -> str:
    """With the strategies that are switched on beside its own."""
    return label_with(algorithm, strategy_labels(algorithm))


def strategy_labels(algorithm: Settings) -> list[str]:
    return [
        Path(label).name if is_file_name(label := label_of(name)) else label
        for name in each_item(algorithm.get("plus"))
    ]


def own_files(config: Settings) -> list[str]:
    """The user's strategies and measure."""
    return [*strategy_files(config["algorithm"]), *filter(is_file_name, [str(config.get("rank_by"))])]


def check(config: Settings) -> None:
    algorithm, question = config["algorithm"], question_of(config)
    label = algorithm["label"]
    if "k" in question:
        count_of("k", config["k"] or 0)
    for name in ("max_repeats", "memory_limit", "check_cases"):
        count_of(name, config[name] or 0)
    if config["check_medium"] != 0:
        count_of("check_medium", config["check_medium"] or 0)
    for name in ("fresh", "skip_after_limit", "whole_process", "check_signed"):
        if not isinstance(config[name], bool):
            raise InputError(f"{name} must be true or false, not {config[name]!r}")
    check_ties(config["ties"])
    count_of("threads", config["threads"])
    seconds_of(config["time_limit"] or 0)
    if is_missing_command(config):
        raise InputError(f"{label} needs a command: see conf/algorithm/{algorithm['name']}.yaml")
    if "k" in question and algorithm.get("ties", config["ties"]) != config["ties"]:
        raise InputError(f"{label} needs ties={algorithm['ties']}")
    for switch in ("without", "plus"):
        for name in each_item(algorithm.get(switch)):
            if name not in STRATEGIES and not (switch == "plus" and is_file_name(name)):
                raise InputError(unknown("strategy", name, STRATEGIES))
    if "seed" in question and "against" not in question:
        raise InputError("seed goes with against; a generated data set has dataset.seed")
    measure_of(rank_by := question.get("rank_by", "utility"))
    others: list[str] = [name for name in ("against", "outcome", "diverse") if name in question]
    if config["check"] and (others or rank_by not in RANK_BY):
        raise InputError(f"check=true has no enumeration for {others[0] if others else rank_by}")
    others += [] if rank_by in ("utility", *COUNTS) else [f"rank_by={rank_by}"]
    if others and algorithm.get("needs_threshold") and "k" in question:
        raise InputError(
            f"{label} is handed the least score of the top k as a whole number, and cannot take {others[0]}"
        )
    if algorithm["name"] == "printed" and demands(question):
        raise InputError(f"{label} cannot take {', '.join(demands(question))}")


def check_known(name: str, config: Settings) -> None:
    if name not in (known := names_in(config)) and not name.startswith("plan."):
        raise InputError(unknown("setting", name, known))


def names_in(config: Settings) -> list[str]:
    """The dotted name of every setting that has an effect."""
    optional = _COMMAND_FIELDS if "command" in config.get("algorithm", ()) else ()
    return [*_dotted(config), *(f"algorithm.{field}" for field in optional)]


def _dotted(section: Any) -> Iterator[str]:
    if isinstance(section, dict):
        if "_target_" in section:
            yield from inspect.signature(get_object(section["_target_"])).parameters
        for name, value in section.items():
            yield str(name)
            yield from (f"{name}.{inner}" for inner in _dotted(value))


def unknown(kind: str, name: Any, known: Iterable[str]) -> str:
    """A name that is right but for its section or its case, as `D` for `dataset.D`, counts as the nearest."""
    known, last = list(known), str(name).rpartition(".")[2].lower()
    misplaced = [each for each in known if each.rpartition(".")[2].lower() == last]
    return f"unknown {kind} {name!r}: the nearest is {get_close_matches(str(name), misplaced or known, 1, 0)[0]!r}"
