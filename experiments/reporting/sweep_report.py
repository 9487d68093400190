"""What a sweep ends with: its table, as text, CSV and LaTeX, and plots against what was swept."""

from collections.abc import Sequence
from pathlib import Path

from matplotlib.figure import Figure

from tus.internal import is_share, write_text

from ..answers import Record
from . import figures, tables
from .rows import SEED, flatten, swept
from .speed_ups import speed_ups

_PLOTTED = {"runtime": "seconds", "memory": "memory_mb", "candidates": "candidates"}


def publish(records: Sequence[Record], folder: Path) -> str:
    """Write the files to `folder`, and return the tables."""
    tables.write_csv(records, folder / "runs.csv")
    made = {"runs": tables.sweep_runs(records)} | ({"speed_ups": table} if (table := speed_ups(records)) else {})
    for name, table in made.items():
        write_text(folder / f"{name}.tex", table.latex(name))
    frame = flatten(records)
    for name, measure in _PLOTTED.items():
        if name == "runtime" or frame[measure].notna().any():
            figures.save(swept_figure(records, measure), folder / name)
    return "\n\n".join(table.text() for table in made.values())


def swept_figure(records: Sequence[Record], measure: str = "seconds") -> Figure:
    """The x-axis is a swept number if there is one, and the setting with most values. With none, it is the miner."""
    frame, names = flatten(records), [name for name in swept(records) if name != SEED]

    def merit(name: str) -> tuple[bool, int, bool]:
        return (
            figures.is_numeric(frame[name]) or frame[name].map(is_share).all(),
            frame[name].nunique(dropna=False),
            name in ("k", "min_utility"),
        )

    x = max(names, key=merit, default="algorithm")
    return figures.against(frame, x, measure, [name for name in names if name != x])
