"""What a run asks of a miner: k or a threshold, the rule for ties, and the constraints."""

import pickle
from collections.abc import Callable, Hashable, Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any, get_origin

import tus
from tus.model.signatures import options_of, types_of
from tus.search.core.named_items import each_item
from tus.search.request import CONSTRAINTS, DURATIONS

from ..answers import Record

ITEM_CONSTRAINTS = [name for name in CONSTRAINTS if get_origin(types_of(options_of(tus.mine)[name])[0]) is Iterable]
ONE_ITEM_CONSTRAINTS = [name for name in CONSTRAINTS if types_of(options_of(tus.mine)[name]) == [Hashable]]


def constraints_of(config: Record) -> Record:
    """Those that are set."""
    given = {name: config.get(name) for name in CONSTRAINTS}
    given |= {name: list(each_item(given[name])) or None for name in ITEM_CONSTRAINTS}
    return {name: value for name, value in given.items() if value is not None and value is not False}


def question_of(config: Record) -> Record:
    """As keywords of `tus.mine`."""
    goal = "k" if config.get("min_utility") is None else "min_utility"
    return {goal: config[goal], "ties": config["ties"], **constraints_of(config)}


def with_items(question: Record, translate: Callable[[Any], Any]) -> Record:
    question = question | {name: translate(question[name]) for name in ONE_ITEM_CONSTRAINTS if name in question}
    return question | {name: list(map(translate, question[name])) for name in ITEM_CONSTRAINTS if name in question}


def timed(db: tus.Database, question: Record, facts: Record, file: Path) -> tus.Database:
    """An SPMF file has no times, so they lie beside it for the questions that need them."""
    if "times" not in facts or question.keys().isdisjoint(DURATIONS):
        return db
    return replace(db, times=pickle.loads(file.with_name(f"{facts['times']}.pickle").read_bytes()))


def at_threshold(question: Record, units: int) -> Record:
    return {name: value for name, value in question.items() if name != "k"} | {"min_utility": units}


def demands(question: Record) -> list[str]:
    """What a miner must be told beyond k, or it would answer another question."""
    return [name for name in question if name not in ("k", "ties")]


def describe(question: Record) -> str:
    return ", ".join(f"{name} = {value}" for name, value in question.items())
