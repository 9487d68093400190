"""Hydra configs, read as `pkg://tus.conf`."""

from hydra.core.config_store import ConfigStore

from tus.database import read
from tus.model.signatures import options_of
from tus.search.constraints import CONSTRAINTS

# Hydra lets a setting be overridden only if it is declared.
ConfigStore.instance().store("constraints", dict.fromkeys(CONSTRAINTS))
ConfigStore.instance().store("log_options", {name: option.default for name, option in options_of(read).items()})
ConfigStore.instance().store("strategy_switches", {"without": None, "plus": None})  # strategies off, and on
