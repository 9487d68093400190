"""The runtime history, and its plot."""

import re
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from tus import InputError
from tus.internal import atomic_path, save_figure

from .. import records
from ..answers import Record
from ..reporting import figures
from .pairs import SLOWDOWN

FORMAT_VERSION = 2
COMMIT_DIGITS = 8
_COMMITS_SHOWN = 30


def append(path: Path, entry: Record) -> None:
    """Earlier lines stay as they are, even damaged ones."""
    path.parent.mkdir(parents=True, exist_ok=True)
    earlier = path.read_bytes().splitlines() if path.exists() else []
    with atomic_path(path) as draft:
        draft.write_bytes(b"\n".join([*earlier, records.to_line(entry, FORMAT_VERSION).encode()]))


def load(path: Path) -> list[Record]:
    return [_upgraded(entry) if entry["format"] == 1 else entry for entry in records.load(path, FORMAT_VERSION)]


def _upgraded(entry: Record) -> Record:
    """Format 1 kept times and peaks together, named as in `Mine.time_of('tus')` and `Mine.peakmem_of('tus')`."""

    def figures(field: str, kind: str) -> dict[str, float]:
        named = (
            (re.fullmatch(rf"(\w+)\.{kind}\('(.*)'\)", name), value) for name, value in entry.get(field, {}).items()
        )
        return {" ".join(parts.groups()): value for parts, value in named if parts}

    return {name: value for name, value in entry.items() if name not in ("figures", "base_figures")} | {
        "seconds": figures("figures", "time_of"),
        "base_seconds": figures("base_figures", "time_of"),
        "ratios": figures("ratios", "time_of"),
        "peak_bytes": figures("figures", "peakmem_of"),
        "base_peak_bytes": figures("base_figures", "peakmem_of"),
    }


def redraw(path: Path) -> None:
    history = load(path)
    if not history:
        raise InputError(f"{path} holds no runtime history")
    save_figure(plot(history), path.with_suffix(".png"))


def _last_runs(history: list[Record]) -> dict[str, Record]:
    """Of several runs on one commit, the last counts."""
    return {entry["commit"]: entry for entry in history}


def passed_commits(history: list[Record]) -> list[str]:
    """An entry that does not say whether it passed is judged by its ratios."""
    return [
        commit
        for commit, entry in _last_runs(history).items()
        if entry.get("passed", max(entry.get("ratios", {}).values(), default=1) <= SLOWDOWN)
    ]


def _base_of(entry: Record) -> str:
    return str(entry.get("base"))[:COMMIT_DIGITS]


def breaks_in(history: list[Record]) -> list[str]:
    """The commits, after the first, whose base was never measured. Nothing is known of the time across those."""
    runs = list(_last_runs(history).items())
    return [commit for place, (commit, entry) in enumerate(runs) if place and _base_of(entry) not in dict(runs[:place])]


def levels_of(history: list[Record]) -> dict[str, dict[str, float]]:
    """For each commit, each benchmark's time as a multiple of that at its chain's start: the product of the ratios.

    Each ratio comes from one runner, whereas seconds from different runners would hide a slow creep.
    """
    levels: dict[str, dict[str, float]] = {}
    for commit, entry in _last_runs(history).items():
        start, bases = levels.get(_base_of(entry), {}), entry.get("base_seconds", {})
        ratios = {name: seconds / bases.get(name, seconds) for name, seconds in entry["seconds"].items()}
        ratios |= entry.get("ratios", {})
        levels[commit] = start | {name: start.get(name, 1) * ratio for name, ratio in ratios.items()}
    return levels


def plot(history: list[Record]) -> Figure:
    levels = dict(list(levels_of(history).items())[-_COMMITS_SHOWN:])
    breaks = np.flatnonzero(np.isin(list(levels), breaks_in(history)))
    names = list(history[-1]["seconds"])
    groups = list(dict.fromkeys(name.partition(" ")[0] for name in names))
    drawing, axes = figures.panels(groups, legend=False)
    drawing.set_size_inches(14, 8)
    for panel, group in zip(axes, groups, strict=True):
        for index, name in enumerate(name for name in names if name.startswith(group)):
            times = [level.get(name, float("nan")) for level in levels.values()]
            gaps = (
                np.insert(np.arange(len(times), dtype=float), breaks, np.nan),
                np.insert(np.array(times, float), breaks, np.nan),
            )
            panel.plot(*gaps, label=name.partition(" ")[2], **figures.style(index))
        for place in breaks:
            panel.axvline(
                place - 0.5, color="0.4", linestyle="--", label="not measured" if place == breaks[0] else None
            )
        panel.set_xticks(range(len(levels)), list(levels), rotation=90, fontsize=7)
        panel.set(ylabel="time over that at the chain's start", ylim=(0, None))
        panel.legend(fontsize=7, frameon=False, loc="upper left", bbox_to_anchor=(1, 1))
    return drawing
