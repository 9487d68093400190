"""Expands an experiment's plan into runs. Each part of a plan is a grid of overrides, or a list of grids."""

import math
from collections.abc import Iterator
from copy import deepcopy
from functools import cache, reduce
from itertools import product
from operator import getitem
from typing import Any

from hydra import compose
from omegaconf import OmegaConf

from tus import InputError

from ..answers import Record, Settings
from .runner import obtain
from .settings import check_known, is_missing_command, unknown

_REFERENCE_SECONDS, _LEAST_SECONDS = 3600, 10
_GROUPS = ("dataset", "algorithm")


@cache
def group_option(group: str, name: str) -> Any:
    return OmegaConf.to_container(compose("config", [f"{group}={name}"])[group], resolve=True)


def chosen_parts(config: Settings) -> list[str]:
    asked = config["parts"] or list(config["plan"])
    asked = asked if isinstance(asked, list) else [asked]
    for part in map(str, asked):
        if part not in config["plan"]:
            raise InputError(unknown("part", part, config["plan"]))
    return [part for part in config["plan"] if part in asked]


def joined(config: Settings, earlier: list[Record], made: list[Record]) -> list[Record]:
    """The new records, with the earlier ones of the parts that were not chosen, in the plan's order."""
    chosen = chosen_parts(config)
    return [
        record for part in config["plan"] for record in (made if part in chosen else earlier) if record["part"] == part
    ]


def _points(grids: Settings | list[Record]) -> Iterator[Settings]:
    for grid in grids if isinstance(grids, list) else [grids]:
        for values in product(*grid.values()):
            yield dict(zip(grid, values, strict=True))


def with_relative_limit(config: Settings) -> Settings:
    """A limit in terms of another run's time on the same data means the same on a slower machine."""
    if not (relative := config["relative_limit"]):
        return config
    reference = {"algorithm": group_option("algorithm", relative["algorithm"]), "k": relative["k"]}
    record = obtain(config | reference | {"time_limit": _REFERENCE_SECONDS})
    if record["status"] != "ok":
        return config
    return config | {"time_limit": max(math.ceil(relative["times"] * record["seconds"]), _LEAST_SECONDS)}


def expand(config: Settings) -> Iterator[tuple[str, Settings]]:
    """(part, config) for each run. A peer whose command was not given is left out."""
    for part in chosen_parts(config):
        for overrides in _points(config["plan"][part]):
            run: Settings = deepcopy({**config, "plan": None})
            for key, value in sorted(overrides.items(), key=lambda setting: "." in setting[0]):
                check_known(key, run)
                *parents, name = key.split(".")
                section = reduce(getitem, parents, run)
                section[name] = deepcopy(group_option(key, value)) if key in _GROUPS else value
            if not is_missing_command(run):
                yield part, run
