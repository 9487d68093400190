"""Reads the overrides on the command line of `tus-bench`, and explains those that are wrong."""

from collections.abc import Iterable
from contextlib import suppress
from typing import Any

from hydra import compose
from hydra.core.global_hydra import GlobalHydra
from hydra.core.override_parser.overrides_parser import OverridesParser
from hydra.core.override_parser.types import Override
from hydra.errors import HydraException, MissingConfigException
from omegaconf import DictConfig, OmegaConf
from omegaconf.errors import ConfigAttributeError, ConfigKeyError

from tus import InputError

from ..answers import Settings
from .settings import check_known, names_in, unknown


def _parse(lines: Iterable[str]) -> list[Override]:
    loader = GlobalHydra.instance().config_loader() if GlobalHydra.instance().is_initialized() else None
    return OverridesParser.create(loader).parse_overrides(list(lines))


def check(job: Any, config: Settings) -> None:
    """Refuse what Hydra accepts but the run would ignore."""
    given = [override for override in _parse(job.overrides.task) if override.key_or_group not in job.runtime.choices]
    added = [override for override in given if override.is_add() or override.is_force_add()]
    if added:
        others = [line for line in job.overrides.task if line not in {override.input_line for override in added}]
        declared: Any = OmegaConf.to_container(compose("config", others))
        if "command" in config["algorithm"]:  # it may be the command itself that was added
            declared["algorithm"].setdefault("command", None)
        for override in added:
            for name in _names_set(override.key_or_group, override.value()):
                check_known(name, declared)
    named = {override.key_or_group for override in given}
    if "k" in named and config["k"] is not None and config["min_utility"] is not None:
        raise InputError("give either k or min_utility")


def _names_set(name: str, value: Any) -> list[str]:
    inner = value.items() if isinstance(value, dict) else ()
    return [name, *(each for key, part in inner for each in _names_set(f"{name}.{key}", part))]


def sweeps_a_command(config: DictConfig) -> bool:
    for override in _parse(config.hydra.overrides.task):
        if override.key_or_group == "algorithm" and override.is_sweep_override():
            with suppress(HydraException):  # the sweep itself reports a wrong name
                options = (compose("config", [f"algorithm={name}"]) for name in override.sweep_string_iterator())
                return any("command" in option.algorithm.keys() for option in options)  # noqa: SIM118
    return False


def explain(error: HydraException) -> str:
    if isinstance(error, MissingConfigException) and error.options and error.missing_cfg_file:
        group, _, name = error.missing_cfg_file.rpartition("/")
        return unknown(group, name, error.options)
    cause = error.__cause__
    if isinstance(cause, ConfigAttributeError | ConfigKeyError) and cause.parent_node is not None:
        declared: Any = OmegaConf.to_container(cause.parent_node._get_root())
        name = str(error).split("'")[1] if "'" in str(error) else str(cause.full_key)
        if not name.startswith("hydra."):
            declared.pop("hydra", None)
        if name not in (known := names_in(declared)):
            return unknown("setting", name, [*known, "experiment"])
    return str(error)
