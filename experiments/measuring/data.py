"""Turns a data set's config into the SPMF file that every miner reads."""

import hashlib
import json
import os
import pickle
from collections.abc import Hashable
from dataclasses import replace
from functools import cache
from inspect import signature
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from hydra.errors import InstantiationException
from hydra.utils import get_object, instantiate

from tus import Database, DatasetUnavailableError, InputError, read
from tus.internal import REST, atomic_path, baseline_for, database_text, nearest, outcomes_of, rest_of, write_text

from ..answers import Settings
from ..fingerprint import fingerprint


def build(dataset: Settings) -> Database:
    """`seed` draws the sample, and also the data if that is generated."""
    options = {name: value for name, value in dataset.items() if name not in ("label", "fraction")}
    fraction, seed = dataset.get("fraction"), dataset.get("seed")
    is_generated = "seed" in signature(get_object(dataset["_target_"])).parameters
    if not is_generated and options.pop("seed", None) is not None and fraction is None:
        raise InputError(f"{dataset['label']} is real data, so dataset.seed goes with dataset.fraction")
    try:
        db = instantiate(options)
    except InstantiationException as error:
        if isinstance(error.__cause__, InputError):
            raise error.__cause__ from None
        raise InputError(str(error)) from error
    return db if fraction is None else _sample(db, fraction, seed or 0)


def _sample(db: Database, fraction: Any, seed: Any) -> Database:
    """Of the sequences, in their order. With one seed, a larger sample holds every smaller one."""
    if isinstance(fraction, bool) or not isinstance(fraction, int | float) or not 0 < fraction <= 1:
        raise InputError(f"dataset.fraction must be above 0 and at most 1, not {fraction!r}")
    if not isinstance(seed, int) or seed < 0:
        raise InputError(f"dataset.seed must be a whole number that is not negative, not {seed!r}")
    names = db.sequence_names
    chosen = np.random.default_rng(seed).permutation(len(names))[: max(round(fraction * len(names)), 1)]
    return db.select([names[place] for place in np.sort(chosen)])


def from_data_dir(file: str, **options: Any) -> Database:
    """A data set that has no checked address to download it from."""
    folder = os.environ.get("TUS_DATA_DIR")
    if not folder or not Path(folder, file).is_file():
        raise DatasetUnavailableError(f"{file} is not in TUS_DATA_DIR: docs/data.md says how to make it")
    return read(Path(folder, file), **options)


class Data(NamedTuple):
    """A data set as the miners get it. Outside miners read only whole numbers, so items are numbered."""

    file: Path
    facts: dict[str, Any]  # what a record keeps
    items: dict[int, Hashable]  # the user's item for each number

    def number_of(self, item: Hashable) -> int:
        """An item may be given as it prints, since a command line has only text."""
        for number, known in self.items.items():
            if str(known) == str(item):
                return number
        raise InputError(f"the data set has no item {item!r}{nearest(item, self.items.values())}")


def materialise(dataset: Settings, runs: Path) -> Data:
    data = _materialise(json.dumps(dataset), runs)
    if isinstance(data, str):
        raise DatasetUnavailableError(data)
    return data


@cache
def _materialise(dataset: str, runs: Path) -> Data | str:
    """Why a data set cannot be had is returned, so that it is cached and a download is tried only once."""
    try:
        return write(build(json.loads(dataset)), runs)
    except DatasetUnavailableError as error:
        return str(error)


def write(db: Database, runs: Path) -> Data:
    text = "".join(database_text(plain := replace(db, decimals=0, items=list(db.spmf_ids), item_ids=None)))
    items = dict(zip(map(int, db.spmf_ids), db.items, strict=True))
    names = {number: str(item) for number, item in items.items()}
    facts = {"sha256": hashlib.sha256(text.encode()).hexdigest(), "names": fingerprint(names), "bytes": len(text)}
    if db.times is not None:
        facts["times"] = db.checksum[:16]
    file, names_file = _files(facts, runs)
    file.parent.mkdir(parents=True, exist_ok=True)
    if db.times is not None:
        with atomic_path(file.with_suffix(".times")) as draft:
            draft.write_bytes(pickle.dumps(db.times))
    write_text(file, text)
    write_text(names_file, json.dumps(names))
    return Data(file, {**facts, "decimals": db.decimals, **plain.describe()}, items)


def write_baseline(dataset: Settings, file: str, paired: bool | None, runs: Path) -> tuple[Data, bool]:
    """In the data's item numbers and units. Paired sequences are put in its order, since the files name none."""
    if dataset.get("fraction") is not None:
        raise InputError("dataset.fraction would sample the data and not its baseline: give baskets, items or order")
    db = build(dataset)
    if file == REST:
        other = rest_of(db)
    elif "sql" in dataset:  # the user's own log, whose options apply
        other = build(dataset | {"file": file, "sql": None})
    else:
        other = read(file)
    baseline, is_paired = baseline_for(db, other, paired)
    return write(baseline, runs), is_paired


def write_outcome(dataset: Settings, outcome: Any, data: Data, runs: Path) -> tuple[Any, Any]:
    """As miners get it: an item's number, or a file that goes by the sequences' numbers. And as a record keeps it."""
    outcomes = outcomes_of(build(dataset), outcome)
    if not isinstance(outcomes.stored, dict):
        return data.number_of(outcomes.stored), str(outcomes.stored)
    rows = (f"{number},{int(answer)}\n" for number, answer in enumerate(outcomes.has_outcome.tolist(), 1))
    write_text(file := runs / "data" / f"{outcomes.stored['sha256'][:16]}.csv", "".join(["sequence,outcome\n", *rows]))
    return str(file), outcomes.stored


def reopen(facts: dict[str, Any], runs: Path) -> Data:
    """The data behind a record, with its items as they print."""
    file, names_file = _files(facts, runs)
    return Data(file, facts, {int(number): name for number, name in json.loads(names_file.read_text()).items()})


def _files(facts: dict[str, Any], runs: Path) -> tuple[Path, Path]:
    name = facts["sha256"][:16] + facts.get("times", "")
    return runs / "data" / f"{name}.txt", runs / "data" / f"{facts['names']}.json"
