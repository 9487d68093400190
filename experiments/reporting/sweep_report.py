"""What a sweep ends with: its table, as text, CSV and LaTeX, and a plot against what was swept."""

from collections.abc import Sequence
from pathlib import Path

from matplotlib.figure import Figure

from tus.storage import write_text

from ..answers import Record
from . import figures, tables
from .rows import SEED, flatten, swept


def publish(records: Sequence[Record], folder: Path) -> str:
    """Write the files to `folder`, and return the table."""
    tables.write_csv(records, folder / "runs.csv")
    write_text(folder / "runs.tex", tables.sweep_runs(records).latex())
    figures.save(runtime_figure(records), folder / "runtime")
    return tables.sweep_table(records)


def runtime_figure(records: Sequence[Record]) -> Figure:
    """The x-axis is a swept number if there is one, and the setting with most values. With none, it is the miner."""
    frame, names = flatten(records), [name for name in swept(records) if name != SEED]

    def merit(name: str) -> tuple[bool, int, bool]:
        return figures.is_numeric(frame[name]), frame[name].nunique(dropna=False), name in ("k", "min_utility")

    x = max(names, key=merit, default="algorithm")
    return figures.against(frame, x, "seconds", [name for name in names if name != x])
