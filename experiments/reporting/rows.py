"""Records as flat rows, on one clock, with a column for each setting that was swept."""

from collections.abc import Sequence
from typing import Any

import pandas as pd

from tus.internal import ALGORITHMS, each_item, left_without, printable

from ..answers import Record, Settings, label_in
from ..measuring.questions import score_decimals

SEED, PLUS = "dataset.seed", "algorithm.plus"
_HANDED_THRESHOLD = " (ξ*)"
CLOCKS = {"mining": "mining alone", "process": "the whole process"}
COUNTERS = ("candidates", "nodes", "records")
STOPPED = ("timeout", "memory")
_GROUPS = ("dataset", "algorithm")
_ALWAYS_SHOWN = ("k", "min_utility", "ties", "time_limit", "threads")
_EFFORT = ("time_limit", "memory_limit", "repeat_seconds", "max_repeats")
_MEASURES = (
    *(
        "load_seconds",
        "compile_seconds",
        "peak_mb",
        "idle_mb",
        *COUNTERS,
        "patterns",
        "lost",
        "true_patterns",
        "digest",
    ),
    *("beside_other_jobs", "message"),
)


def flatten(records: Sequence[Record], clock: str | None = None, settings: Sequence[str] = ()) -> pd.DataFrame:
    """A row for each run, with `settings` as columns even if they do not vary.

    `seconds` is on `clock`, by default the one that all the miners have. It is missing for a run not timed on it.
    """
    clock = clock or ("process" if "process" in map(_clock_of, records) else "mining")
    names = list(dict.fromkeys([*_ALWAYS_SHOWN, *swept(records), *settings]))
    configs = [_settings(record["config"]) for record in records]
    labels = pd.DataFrame({group: [printable(str(c[f"{group}.label"])) for c in configs] for group in _GROUPS})
    labels["algorithm"] = list(map(_label_for, configs, labels["algorithm"], strict=True))
    # As objects, or a setting that is sometimes unset would turn into floats.
    values = pd.DataFrame([[config.get(name) for name in names] for config in configs], columns=names, dtype=object)
    return pd.concat([labels, values, pd.DataFrame(_measures(record, clock) for record in records)], axis=1)


def _label_for(config: Settings, label: str) -> str:
    """A threshold that the user gave is not ξ*."""
    return label if config.get("min_utility") is None else label.replace(_HANDED_THRESHOLD, "")


def swept(records: Sequence[Record]) -> list[str]:
    """The settings that vary, by their names on the command line."""
    configs = [_settings(record["config"]) for record in records]

    def varies(name: str) -> bool:
        owner = f"{name.partition('.')[0]}.label"  # DS1 and DS2 differ in D, but nobody swept it
        return len({(c.get(owner), c.get(name)) for c in configs}) > len({c.get(owner) for c in configs})

    names = list(filter(varies, dict.fromkeys(name for config in configs for name in config)))
    # A reused record keeps the limits of its own day, so they count only where nothing else tells two runs apart.
    asked = [name for name in names if name not in _EFFORT]
    questions = {tuple(map(config.get, ("dataset.label", "algorithm.label", *asked))) for config in configs}
    return asked if len(questions) == len(configs) else names


def without_duplicates(records: Sequence[Record]) -> list[Record]:
    """One record for a run that a plan names twice. A run that happened beats one that was skipped."""
    kept: dict[frozenset[tuple[str, Any]], Record] = {}
    for record in records:
        question = frozenset(item for item in _settings(record["config"]).items() if item[0] not in _EFFORT)
        if question not in kept or kept[question]["status"] == "skipped":
            kept[question] = record
    return list(kept.values())


def setting_text(name: str, value: Any) -> str:
    if pd.isna(value):
        return "all" if name == "threads" else "none"
    return f"{value:.15g}" if isinstance(value, float) else str(value)


def describe(run: pd.Series, names: Sequence[str]) -> list[str]:
    return [f"{name.removeprefix('dataset.')} = {setting_text(name, run[name])}" for name in names]


def with_variants(frame: pd.DataFrame, label: str, variants: Sequence[str]) -> pd.Series:
    """Each run's text in the column `label`, and those of these settings of its algorithm that it has."""
    names = [
        ", ".join([run[label], *describe(run, [name for name in variants if name != PLUS and pd.notna(run[name])])])
        for _, run in frame.iterrows()
    ]
    return pd.Series(names, frame.index).str.replace(", algorithm.", ", ", regex=False)


def clock_name(frame: pd.DataFrame) -> str:
    return CLOCKS[frame["clock"].iloc[0]]


def _settings(config: Settings, prefix: str = "") -> Settings:
    flat: Settings = {}
    config = config | {"without": gone(config)} if "without" in config else config
    for name, value in config.items():
        if isinstance(value, dict):
            flat |= _settings(value, f"{prefix}{name}.")
        else:
            flat[prefix + name] = printable(str(value)) if isinstance(value, str | list) else value
    return flat


def _clock_of(record: Record) -> str:
    return str(record.get("clock") or ("process" if "command" in record["config"]["algorithm"] else "mining"))


def _in_own_unit(units: int | float, decimals: int) -> int | float:
    return units / 10**decimals if decimals else units


def gone(algorithm: Settings) -> str | None:
    """The strategies that `without` switches off: those that it names, and those that need them."""
    if not (off := list(each_item(algorithm.get("without")))):
        return None
    own = ALGORITHMS.get(algorithm["name"], ())
    left = left_without(own, off)
    return ", ".join(dict.fromkeys([*off, *(name for name in own if name not in left)]))


def _measures(record: Record, clock: str) -> Record:
    data, threshold = record.get("data", {}), record.get("threshold")
    seconds = {"mining": None, "process": record.get("process_seconds"), _clock_of(record): record.get("seconds")}
    times = record.get("times" if _clock_of(record) == clock else f"{clock}_times", [])
    return {
        "name": record["config"]["algorithm"]["name"],
        "line": printable(_label_for(record["config"], label_in(record))),  # with the strategies that it was given
        "status": record["status"],
        "clock": clock,
        "seconds": record.get("seconds") if record["status"] in STOPPED else seconds[clock],
        **{f"{name}_seconds": value for name, value in seconds.items()},
        "fastest": min(times, default=None),
        "slowest": max(times, default=None),
        "repeats": len(times),
        "reused": bool(record.get("reused")),
        "threads_used": record.get("threads"),
        **{measure: record.get(measure) for measure in _MEASURES},
        "memory_mb": max(record["peak_mb"] - record["idle_mb"], 0) if record.get("idle_mb") else None,
        "threshold": None if threshold is None else _in_own_unit(threshold, score_decimals(record["config"], data)),
        "data_sha256": data.get("sha256"),
        "code": record["code"]["sources"],
    }
