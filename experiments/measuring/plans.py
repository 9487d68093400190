"""Expands an experiment's plan into runs. Each part of a plan is a grid of overrides."""

from collections.abc import Iterator
from copy import deepcopy
from functools import cache, reduce
from itertools import product
from operator import getitem
from typing import Any

from hydra import compose
from omegaconf import OmegaConf

from ..answers import Record
from .settings import check_known, is_missing_command

_GROUPS = ("dataset", "algorithm")


@cache
def group_option(group: str, name: str) -> Any:
    return OmegaConf.to_container(compose("config", [f"{group}={name}"])[group], resolve=True)


def expand(config: Record) -> Iterator[tuple[str, Record]]:
    """(part, config) for each run. A peer whose command was not given is left out."""
    for part, grid in config["plan"].items():
        for values in product(*grid.values()):
            run: Record = deepcopy({**config, "plan": None})
            for key, value in sorted(zip(grid, values, strict=True), key=lambda setting: "." in setting[0]):
                check_known(key, run)
                *parents, name = key.split(".")
                section = reduce(getitem, parents, run)
                section[name] = deepcopy(group_option(key, value)) if key in _GROUPS else value
            if not is_missing_command(run):
                yield part, run
