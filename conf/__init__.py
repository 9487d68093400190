"""Hydra configs, read as `pkg://tus.conf`."""

from hydra.core.config_store import ConfigStore

from tus.internal import CONSTRAINTS, READ_OPTIONS

# Hydra lets a setting be overridden only if it is declared.
ConfigStore.instance().store("constraints", dict.fromkeys(CONSTRAINTS))
_FOR_SHARDS = ("shards", "shard_dir", "client")  # every miner gets the data as one file
ConfigStore.instance().store(
    "log_options", {name: each for name, each in READ_OPTIONS.items() if name not in _FOR_SHARDS}
)
ConfigStore.instance().store("strategy_switches", {"without": None, "plus": None})  # strategies off, and on
