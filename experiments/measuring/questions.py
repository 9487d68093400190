"""What a run asks of a miner: k or a threshold, the rule for ties, and the constraints."""

import pickle
from collections.abc import Callable
from dataclasses import replace
from decimal import Decimal
from pathlib import Path
from typing import Any

import tus
from tus.internal import BASELINES, CONSTRAINTS, DURATIONS, REST, Constraints

from ..answers import Settings

COUNTS = ("support", "occasions")  # the measures whose scores are no amounts
BASELINE_KEYWORDS = ("against", "outcome", "seed", "alpha", "productive", "paired")


def constraints_of(config: Settings) -> Settings:
    """Those that are set, with whatever else changes the question: a measure, a baseline, or `diverse`."""
    others = {name: config[name] for name in BASELINE_KEYWORDS if config.get(name) is not None}
    others |= {} if config.get("rank_by") in (None, "utility") else {"rank_by": config["rank_by"]}
    return Constraints(config).values | others | ({"diverse": True} if config.get("diverse") else {})


def baseline_file(question: Settings) -> str | None:
    against = question.get("against")
    return None if against is None or (against in BASELINES and against != REST) else str(against)


def with_goal(config: Settings) -> Settings:
    """By support and with no other goal, `min_support` is the threshold."""
    least = config.get("min_support")
    if config.get("rank_by") != "support" or config["k"] or config["min_utility"] is not None or least is None:
        return config
    Constraints(config)
    return config | {"min_support": None, "min_utility": f"{Decimal(str(least)):%}" if least < 1 else least}


def score_name(question: Settings) -> Any:
    return "excess" if question.keys() & {"against", "outcome"} else question.get("rank_by")


def score_decimals(question: Settings, facts: Settings) -> int:
    is_count = question.get("rank_by") in COUNTS or question.get("outcome") is not None
    return 0 if is_count else int(facts["decimals"])


def whole_of(question: Settings, facts: Settings) -> int:
    """What a threshold can be a share of."""
    return int(facts["sequences" if question.get("rank_by") == "support" else "total_utility"])


def question_of(config: Settings) -> Settings:
    """As keywords of `tus.mine`."""
    question = {"k": config.get("k"), "ties": config["ties"], **constraints_of(config)}
    return question if config.get("min_utility") is None else at_threshold(question, config["min_utility"])


def with_items(question: Settings, translate: Callable[[Any], Any]) -> Settings:
    given = Constraints(question).values
    return question | {name: CONSTRAINTS[name].value.with_items(value, translate) for name, value in given.items()}


def timed(db: tus.Database, question: Settings, file: Path) -> tus.Database:
    """An SPMF file has no times, so they lie beside it for the questions that need them."""
    if question.keys().isdisjoint(DURATIONS) or not (times := file.with_suffix(".times")).exists():
        return db
    return replace(db, times=pickle.loads(times.read_bytes()))


def at_threshold(question: Settings, least: Any) -> Settings:
    """Every pattern that reaches it is listed, so ties are kept."""
    return {"min_utility": least} | {name: value for name, value in question.items() if name != "k"} | {"ties": "keep"}


def demands(question: Settings) -> list[str]:
    """What a miner must be told beyond k, or it would answer another question."""
    return [name for name in question if name not in ("k", "ties")]


def describe(question: Settings) -> str:
    return ", ".join(f"{name} = {value}" for name, value in question.items())
