"""Figures, drawn from records alone."""

import math
import textwrap
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import FuncFormatter, LogLocator, NullFormatter

from tus.writers.plot import save_figure

from .answers import Record
from .tables import flatten

# Okabe and Ito's colours, which colour-blind readers can tell apart.
COLOURS = ("#D55E00", "#0072B2", "#009E73", "#CC79A7", "#E69F00", "#000000", "#56B4E9", "#777777")
MARKERS = "osD^vP<>"
_ORDER = ("TUS-Fast", "TUS", "TUSNaive+S", "TUSNaive+I", "TUSNaive+", "TUSNaive", "USpan (ξ*)")
_AXIS_LABELS = {"seconds": "runtime (s)", "nodes": "nodes visited", "peak_mb": "peak memory (MB)"}
_UNFINISHED: dict[str, Any] = {"marker": "x", "markersize": 8, "markeredgewidth": 2, "linestyle": ""}


def save(figure: Figure, stem: Path) -> None:
    for ending in (".png", ".pdf"):
        save_figure(figure, stem.with_suffix(ending))


def style(index: int) -> dict[str, Any]:
    marker = MARKERS[(index + index // len(MARKERS)) % len(MARKERS)]
    return {"color": COLOURS[index % len(COLOURS)], "marker": marker, "markersize": 4, "linewidth": 1.3}


def _styles(frame: pd.DataFrame) -> dict[str, dict[str, Any]]:
    """An algorithm looks the same in every figure."""
    present = list(frame["algorithm"].unique())
    known = _ORDER if set(present) <= set(_ORDER) else present
    return {
        label: style(index) | {"linestyle": "--" if "ξ*" in label else "-"}
        for index, label in enumerate(known)
        if label in present
    }


def panels(titles: Sequence[str], legend: bool = True) -> tuple[Figure, list[Axes]]:
    """A panel for each title, and one more for the legend."""
    cells = len(titles) + legend
    columns = min(cells, 3) if cells != 4 else 2
    rows = math.ceil(cells / columns)
    figure = Figure(figsize=(3.7 * columns, 3.0 * rows), layout="constrained")
    axes = [figure.add_subplot(rows, columns, place + 1) for place in range(cells)]
    for panel, title in zip(axes, titles, strict=False):
        panel.set_title(title, fontsize=11, parse_math=False)
        panel.grid(color="0.9", linewidth=0.6)
        panel.set_axisbelow(True)
        panel.tick_params(labelsize=9)
    return figure, axes


def log_axis(axis: Any, ticks: Sequence[float] | None = None) -> None:
    """Call once the data is drawn: a narrow range gets more ticks."""
    axis.axes.set(**{f"{axis.axis_name}scale": "log"})
    low, high = axis.get_view_interval()
    if ticks is None:
        steps = (1,) if high > 200 * low else (1, 2, 5) if high > 4 * low else (1, 1.2, 1.5, 2, 3, 4, 5, 6, 7, 8, 9)
        axis.set_major_locator(LogLocator(subs=steps))
    else:
        axis.set_ticks(ticks)
    axis.set_major_formatter(FuncFormatter(lambda value, _: _short(value)))
    axis.set_minor_formatter(NullFormatter())


def _short(value: float) -> str:
    return f"{value / 1e6:g}M" if value >= 1e6 else f"{value / 1e3:g}k" if value >= 1e3 else f"{value:g}"


def _legend(axes: Axes, styles: dict[str, dict[str, Any]], unfinished: str | None) -> None:
    handles = [Line2D([], [], label=label, **look) for label, look in styles.items()]
    if unfinished:
        handles.append(Line2D([], [], label=unfinished, color="0.4", **_UNFINISHED))
    axes.set_axis_off()
    for text in axes.legend(handles=handles, loc="center", frameon=False).get_texts():
        text.set_parse_math(False)


def _says_unavailable(axes: Axes, runs: pd.DataFrame) -> bool:
    missing = runs["message"][runs["status"] == "unavailable"]
    if len(missing):
        text = textwrap.fill(f"Not run: {missing.iloc[0]}", 42)
        axes.text(0.5, 0.5, text, ha="center", va="center", fontsize=8, parse_math=False)
        axes.set(xticks=[], yticks=[])
    return len(missing) > 0


def against_k(records: Sequence[Record], measure: str) -> Figure:
    """A panel for each data set. A cross marks where a run was stopped; bars span its repeats."""
    frame = flatten(records)
    styles, (figure, axes) = _styles(frame), panels(frame["dataset"].unique())
    stopped = frame["status"].isin(["timeout", "memory"])
    for panel, (_, runs) in zip(axes, frame.groupby("dataset", sort=False), strict=False):
        if _says_unavailable(panel, runs):
            continue
        for place, (label, look) in enumerate(styles.items()):
            series = runs[(runs["algorithm"] == label) & runs[measure].gt(0)].sort_values("k")
            done, cut_off = series[series["status"] == "ok"], series[stopped[series.index]]
            panel.plot(done["k"], done[measure], zorder=20 - place, **look)
            if measure == "seconds":
                panel.vlines(done["k"], done["fastest"], done["slowest"], look["color"], linewidth=0.8)
            # Crosses at one k are spread a little, or they would hide each other.
            ks = cut_off["k"] * (runs["k"].max() / runs["k"].min()) ** (0.018 * (place - (len(styles) - 1) / 2))
            panel.plot(ks, cut_off[measure], color=look["color"], **_UNFINISHED)
            link = [*done["k"][-1:], *ks[:1]], [*done[measure][-1:], *cut_off[measure][:1]]
            panel.plot(*link, color=look["color"], linestyle=":", linewidth=1)
        if any(np.size(line.get_xdata()) for line in panel.lines):
            log_axis(panel.xaxis, sorted(runs["k"].unique()))
            if measure == "peak_mb":  # it varies little, and a tight axis would show only noise
                panel.set_ylim(0, 1.15 * runs[measure].max())
            else:
                log_axis(panel.yaxis)
        panel.set(xlabel="k", ylabel=_AXIS_LABELS[measure])
    _legend(axes[-1], styles, "stopped at the limit;\nlarger k skipped" if stopped.any() else None)
    return figure


def threshold_rise(records: Sequence[Record]) -> Figure:
    """For each data set, at the largest k that most algorithms finished."""
    frame = flatten(records).assign(record=list(records))
    frame = frame[frame["name"] != "uspan"]
    styles, (figure, axes) = _styles(frame), panels(frame["dataset"].unique())
    for panel, (dataset, runs) in zip(axes, frame.groupby("dataset", sort=False), strict=False):
        if _says_unavailable(panel, runs):
            continue
        finished = runs[runs["status"] == "ok"].groupby("k").size()
        k = max(finished.index[2 * finished > len(styles)], default=runs["k"].min())
        runs = runs[runs["k"] == k]
        best = max((r["rise"][-1][1] for r in runs["record"] if r["status"] == "ok" and r["rise"]), default=0)
        for run in runs.itertuples():
            if best and run.record.get("rise"):
                moments, thresholds = zip(*run.record["rise"], strict=True)
                shares = [100 * threshold / best for threshold in (*thresholds, thresholds[-1])]
                look: Any = styles[run.algorithm] | ({} if run.status == "ok" else {"marker": "x", "markersize": 8})
                panel.step([*moments, max(run.seconds, moments[-1])], shares, where="post", markevery=[-1], **look)
        panel.set_title(f"{dataset}, k = {k:,}", fontsize=11, parse_math=False)
        panel.set(xlabel="time (s)", ylabel="threshold (% of final)", ylim=(0, 105))
        if panel.lines:
            log_axis(panel.xaxis)
    _legend(axes[-1], styles, "stopped at the limit" if (frame["status"] == "timeout").any() else None)
    return figure
