"""The runtime history, and its plot."""

import re
from pathlib import Path

from matplotlib.figure import Figure

from tus.model.errors import InputError
from tus.storage import atomic_path
from tus.writers.plot import save_figure

from .. import records
from ..answers import Record
from ..reporting import figures

FORMAT_VERSION = 2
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


def plot(history: list[Record]) -> Figure:
    """Runtime by commit. Of several runs on one commit, the last is shown."""
    entries = list({entry["commit"]: entry for entry in history}.values())[-_COMMITS_SHOWN:]
    times = list(entries[-1]["seconds"])
    groups = list(dict.fromkeys(name.partition(" ")[0] for name in times))
    drawing, axes = figures.panels(groups, legend=False)
    drawing.set_size_inches(12, 7)
    for panel, group in zip(axes, groups, strict=True):
        for index, name in enumerate(name for name in times if name.startswith(group)):
            seconds = [entry["seconds"].get(name, float("nan")) for entry in entries]
            panel.plot(seconds, label=name.partition(" ")[2], **figures.style(index))
        for place in range(1, len(entries)):
            if entries[place].get("suite") != entries[place - 1].get("suite"):
                panel.axvline(place - 0.5, color="0.5", linestyle=":", label="new workloads")
        panel.set_xticks(range(len(entries)), [entry["commit"] for entry in entries], rotation=90, fontsize=7)
        panel.set(ylabel="seconds", ylim=(0, None))
        panel.legend(fontsize=7, frameon=False, loc="upper left", bbox_to_anchor=(1, 1))
    return drawing
