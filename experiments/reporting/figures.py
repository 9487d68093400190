"""Figures, drawn from records alone."""

import math
import textwrap
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import FuncFormatter, LogLocator, NullFormatter

from tus.internal import is_share, save_figure

from .rows import PLUS, STOPPED, clock_name, describe, setting_text, with_variants
from .styles import style as style
from .styles import style_of

_AXIS_LABELS = {
    "candidates": "candidates built",
    "nodes": "nodes visited",
    "peak_mb": "peak memory (MB)",
    "memory_mb": "peak memory less idle (MB)",
    "dataset.fraction": "fraction of the sequences",
    "dataset.D": "sequences (D)",
    "dataset.N": "items (N)",
}
_PERCENT = "min_utility (% of the whole)"
_UNFINISHED: dict[str, Any] = {"marker": "x", "markersize": 8, "markeredgewidth": 2, "linestyle": ""}


def save(figure: Figure, stem: Path) -> None:
    with rc_context({"pdf.fonttype": 42}):  # TrueType: publishers refuse the default, Type 3
        for ending in (".png", ".pdf"):
            save_figure(figure, stem.with_suffix(ending))


def panels(titles: Sequence[str], legend: bool = True) -> tuple[Figure, list[Axes]]:
    """A panel for each title, and one more for the legend."""
    cells = len(titles) + legend
    columns = min(cells, 3) if cells != 4 else 2
    rows = math.ceil(cells / columns)
    figure = Figure(figsize=(3.7 * columns, 3.0 * rows), layout="constrained")
    axes = [figure.add_subplot(rows, columns, place + 1) for place in range(cells)]
    for panel, title in zip(axes, titles, strict=False):
        panel.set_title(textwrap.fill(title, 36), fontsize=11, parse_math=False)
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
    handles = [Line2D([], [], label=textwrap.fill(label, 40), **drawn) for label, drawn in styles.items()]
    if unfinished:
        handles.append(Line2D([], [], label=unfinished, color="0.4", **_UNFINISHED))
    axes.set_axis_off()
    legend = axes.legend(handles, [""] * len(handles), loc="center", frameon=False)
    for text, handle in zip(legend.get_texts(), handles, strict=True):
        text.set_text(handle.get_label())  # only now, as a legend drops a label that starts with an underscore
        text.set_parse_math(False)


def _says_unavailable(axes: Axes, runs: pd.DataFrame) -> bool:
    missing = runs["message"][runs["status"] == "unavailable"]
    if len(missing):
        text = textwrap.fill(f"Not run: {missing.iloc[0]}", 42)
        axes.text(0.5, 0.5, text, ha="center", va="center", fontsize=8, parse_math=False)
        axes.set(xticks=[], yticks=[])
    return len(missing) > 0


def _series(frame: pd.DataFrame, variants: Sequence[str]) -> tuple[pd.Series, dict[str, dict[str, Any]]]:
    """The line that each run belongs to, and each line's style."""
    lines = with_variants(frame, "line" if PLUS in variants else "algorithm", variants)
    return lines, {line: style_of(line) for line in lines.unique()}


def is_numeric(values: pd.Series) -> bool:
    return all(isinstance(value, int | float) and not isinstance(value, bool) and pd.notna(value) for value in values)


def against(frame: pd.DataFrame, x: str, measure: str, others: Sequence[str] = ()) -> Figure:
    """`measure` against the column `x`. A cross marks a point whose median run was stopped.

    Of the `others` that vary, an algorithm's settings get a line each, and the rest a panel each, as data sets do.
    Runs that still share a point differ in their seed: it is their median, and its bar spans them and their repeats.
    """
    variants = [name for name in others if name.startswith("algorithm.")]
    apart = [name for name in others if name not in variants]
    titles = [", ".join([run["dataset"], *describe(run, apart)]) for _, run in frame.iterrows()]
    lines, styles = _series(frame, variants)
    if x == "min_utility" and frame[x].map(is_share).all():
        frame = frame.assign(
            **{(x := _PERCENT): frame["min_utility"].map(lambda share: float(share.removesuffix("%")))}
        )
    frame = frame.assign(line=lines, title=titles, value=frame[measure].astype(float))
    figure, axes = panels(frame["title"].unique())
    for panel, (_, runs) in zip(axes, frame.groupby("title", sort=False), strict=False):
        if _says_unavailable(panel, runs):
            continue
        runs = runs.assign(place=_lay_out(panel, runs[x]))
        if measure == "seconds" and (timed_out := runs["status"] == "timeout").any() and x != "time_limit":
            limit = runs["time_limit"][timed_out].min()  # a reused run may have had longer
            runs = runs.assign(value=runs["value"].mask(timed_out, limit))
            panel.axhline(limit, color="0.6", linewidth=0.8, zorder=2)
        for order, (line, drawn) in enumerate(styles.items()):
            # Crosses at one place are spread a little, or they would hide each other.
            nudge = 0.018 * (order - (len(styles) - 1) / 2) * (x != "algorithm")
            drawn = drawn | {"zorder": 3 + len(styles) - order} | ({} if is_numeric(runs[x]) else {"linestyle": ""})
            _draw_line(panel, runs[runs["line"] == line], measure, drawn, nudge)
        if runs["value"].gt(0).any():
            if measure.endswith("_mb"):  # it may vary little, and a tight axis would show only noise
                panel.set_ylim(0, 1.15 * runs["value"].max())
            else:
                log_axis(panel.yaxis)
        panel.set_xlabel(_AXIS_LABELS.get(x, x), parse_math=False)
        panel.set_ylabel(_AXIS_LABELS.get(measure) or f"seconds, {clock_name(frame)}")
    cross = "stopped at a limit" + (";\nharder runs skipped" if (frame["status"] == "skipped").any() else "")
    _legend(axes[-1], styles, cross if frame["status"].isin(STOPPED).any() else None)
    return figure


def _lay_out(panel: Axes, values: pd.Series) -> list[float]:
    """Set up the x-axis, and return each value's place on it."""
    if not is_numeric(values):
        texts = [setting_text(str(values.name), value) for value in values]
        names = list(dict.fromkeys(texts))
        slant: dict[str, Any] = {"rotation": 30, "ha": "right"} if len(names) * max(map(len, names)) > 32 else {}
        panel.set_xticks(range(len(names)), [textwrap.fill(name, 24) for name in names], parse_math=False, **slant)
        panel.set_xlim(-0.5, len(names) - 0.5)
        return [names.index(text) for text in texts]
    ticks = sorted(set(values))
    low, high = ticks[0], ticks[-1]
    marked = ticks[:: math.ceil(len(ticks) / 8)]
    if low > 0 and high >= 10 * low:
        margin = (high / low) ** 0.09
        panel.set_xlim(low / margin, high * margin)
        log_axis(panel.xaxis, marked)
    else:
        margin = 0.09 * (high - low) or 1
        panel.set_xticks(marked, [_short(tick) for tick in marked])
        panel.set_xlim(low - margin, high + margin)
    return list(map(float, values))


def _draw_line(panel: Axes, runs: pd.DataFrame, measure: str, drawn: dict[str, Any], nudge: float) -> None:
    """`nudge` moves the crosses, by that share of the axis."""
    runs = runs[runs["value"].gt(0) | (runs["value"].eq(0) & measure.endswith("_mb")) | (runs["status"] == "skipped")]
    # A seed that did not finish counts as the highest, since the median of the others alone would flatter.
    middle = runs["value"].where(runs["status"] == "ok", math.inf).groupby(runs["place"]).median()
    middle = middle[middle < math.inf]
    done = runs[runs["place"].isin(middle.index)]
    stopped = runs[runs["status"].isin(STOPPED) & ~runs["place"].isin(middle.index)].groupby("place")["value"].max()
    ends = done[["value", "fastest", "slowest"] if measure == "seconds" else ["value"]].astype(float)
    ends = ends.where(done["status"] == "ok", done["value"], axis=0)
    low, high = ends.min(axis=1).groupby(done["place"]).min(), ends.max(axis=1).groupby(done["place"]).max()
    if len(done):
        panel.errorbar(middle.index, middle, [middle - low, high - middle], elinewidth=0.8, capsize=2, **drawn)
    if len(stopped):
        scale = panel.xaxis.get_transform()
        shift = nudge * np.ptp(scale.transform(np.array(panel.get_xlim())))
        places = scale.inverted().transform(scale.transform(stopped.index.to_numpy(float)) + shift)
        panel.plot(places, stopped, color=drawn["color"], **_UNFINISHED)
        if len(done) and drawn["linestyle"]:
            nearest = np.abs(middle.index - places[0]).argmin()
            link = [middle.index[nearest], places[0]], [middle.iloc[nearest], stopped.iloc[0]]
            panel.plot(*link, color=drawn["color"], linestyle=":", linewidth=1)


def threshold_rise(frame: pd.DataFrame) -> Figure:
    """For each data set, at the largest k that most algorithms finished. `frame` has a column `rise`."""
    (_, styles), (figure, axes) = _series(frame, ()), panels(frame["dataset"].unique())
    for panel, (dataset, runs) in zip(axes, frame.groupby("dataset", sort=False), strict=False):
        if _says_unavailable(panel, runs):
            continue
        finished = runs[runs["status"] == "ok"].groupby("k").size()
        k = max(finished.index[2 * finished > len(styles)], default=runs["k"].min())
        runs = runs[runs["k"] == k]
        best = max((rise[-1][1] for rise in runs["rise"] if rise), default=0)
        for run in runs.itertuples():
            if best and run.rise:
                moments, thresholds = zip(*run.rise, strict=True)
                shares = [100 * threshold / best for threshold in (*thresholds, thresholds[-1])]
                drawn: Any = styles[run.algorithm] | ({} if run.status == "ok" else {"marker": "x", "markersize": 8})
                panel.step([*moments, max(run.seconds, moments[-1])], shares, where="post", markevery=[-1], **drawn)
        panel.set_title(f"{dataset}, k = {k:,}", fontsize=11, parse_math=False)
        panel.set(xlabel=f"seconds, {clock_name(frame)}", ylabel="threshold (% of highest)", ylim=(0, 105))
        if panel.lines:
            log_axis(panel.xaxis)
    _legend(axes[-1], styles, "stopped at a limit" if (frame["status"] == "timeout").any() else None)
    return figure
