"""Rows as text: for the terminal, as CSV, as Markdown and as LaTeX."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd

from tus.internal import align, spreadsheet_text, write_text

from ..answers import Record
from .latex import latex_table
from .rows import COUNTERS, PLUS, SEED, STOPPED, clock_name, describe, flatten, setting_text, swept


class Table(NamedTuple):
    caption: str
    header: Sequence[Any]
    rows: Sequence[Sequence[Any]]

    def latex(self, name: str) -> str:
        return latex_table(name, self.caption, [[str(cell) for cell in line] for line in (self.header, *self.rows)])

    def text(self) -> str:
        return f"{align([self.header, *self.rows]).rstrip()}\n{self.caption}"

    def publish(self, out: Path, name: str) -> str:
        """Write the LaTeX to `out`/tables/, and return the Markdown."""
        (out / "tables").mkdir(exist_ok=True)
        write_text(out / "tables" / f"{name}.tex", self.latex(name))
        return f"{self.caption}\n\n{markdown(self.header, self.rows)}"


def write_csv(records: Sequence[Record], path: Path, clock: str | None = None) -> None:
    frame = flatten(records, clock)
    if (is_stopped := frame["status"].isin(STOPPED)).any():  # how far it got is no result
        for name in COUNTERS:
            frame[name], frame[f"{name}_until_stopped"] = frame[name].mask(is_stopped), frame[name].where(is_stopped)
    for name in frame.select_dtypes(exclude=["number", "bool"]):
        cells = [spreadsheet_text(cell) if isinstance(cell, str) else cell for cell in frame[name]]
        frame[name] = pd.Series(cells, dtype=object)
    write_text(path, frame.to_csv(index=False, float_format="%.12g", lineterminator="\n"))


def figure(value: Any) -> str:
    """Three significant digits, or all the whole ones."""
    if pd.isna(value):
        return "-"
    return f"{value:,.0f}" if abs(value) >= 99.95 else f"{value:.3g}"


def with_range(values: pd.Series) -> str:
    """The median, and the least and the most if there are several."""
    spread = f" ({figure(values.min())} to {figure(values.max())})" if values.count() > 1 else ""
    return figure(values.median()) + spread if values.count() else "-"


def outcome(row: Any) -> str:
    """A run's seconds, or why it has none."""
    if row.status == "ok":
        return "not timed" if pd.isna(row.seconds) else figure(row.seconds) + _crowded([row.beside_other_jobs])
    return f"over {row.time_limit:g}" if row.status == "timeout" else str(row.status)


def joint_outcome(runs: pd.DataFrame) -> str:
    """Of runs that differ only in their seed."""
    if (runs["status"] == "ok").all() and runs["seconds"].notna().all():
        return with_range(runs["seconds"]) + _crowded(runs["beside_other_jobs"])
    each = [outcome(run) for run in runs.itertuples()]
    return each[0] if len(set(each)) == 1 else " / ".join(each)


def _crowded(flags: Iterable[Any]) -> str:
    return "*" if any(pd.notna(flag) and flag for flag in flags) else ""


def progress_line(record: Record) -> str:
    optional = ("k", "min_utility", SEED, "dataset.fraction", "algorithm.without")
    run = flatten([record], settings=optional).iloc[0]
    settings = describe(run, [name for name in optional if pd.notna(run[name])])
    return f"{', '.join([run.dataset, run.line, *settings])}: {outcome(run)}" + (" (reused)" if run.reused else "")


def _measured(frame: pd.DataFrame, name: str) -> pd.Series:
    """A stopped run's figure says only how far it got."""
    return frame[name].mask(frame["status"].isin(STOPPED)).map(figure)


def sweep_runs(records: Sequence[Record]) -> Table:
    frame = flatten(records)
    asked = [name for name in ("k", "min_utility") if frame[name].notna().any()]
    columns = {
        "data set": frame["dataset"],
        "algorithm": frame["line"],
        **{
            name: [setting_text(name, value) for value in frame[name]]
            for name in (*asked, *swept(records))
            if name != PLUS
        },
        "seconds": [outcome(run) for run in frame.itertuples()],
        "spread": [
            f"{(run.slowest - run.fastest) / run.seconds:.0%}" if run.repeats > 1 else "-" for run in frame.itertuples()
        ],
        **{name: _measured(frame, name) for name in ("candidates", "nodes", "patterns")},
        "peak MB": _measured(frame, "peak_mb"),
        "less idle": _measured(frame, "memory_mb"),
        "ξ*" if frame["k"].notna().all() else "lowest": [
            "-" if pd.isna(threshold) else f"{threshold:.15g}" for threshold in frame["threshold"]
        ],
    }
    if frame["lost"].notna().any():
        columns["lost"] = frame["lost"].map(figure)
    if frame["reused"].any():
        columns["run"] = frame["reused"].map({True: "reused", False: "new"})
    caption = f"Seconds are for {clock_name(frame)}."
    if _crowded(frame["beside_other_jobs"]):
        caption += " A * marks a run timed beside other jobs."
    return Table(caption, list(columns), list(zip(*columns.values(), strict=True)))


def markdown(header: Iterable[Any], rows: Iterable[Iterable[Any]]) -> str:
    header = list(header)
    lines = [header, ["---"] * len(header), *rows]
    escapes = str.maketrans({"|": r"\|", "*": r"\*", "<": "&lt;"})
    return "".join(f"| {' | '.join(str(cell).translate(escapes) for cell in line)} |\n" for line in lines)


def pivot(frame: pd.DataFrame, index: list[str], columns: str, heading: str = "{}", remark: str = "") -> Table:
    """The runs' outcomes, with rows and columns in the order of the runs."""
    cells: dict[tuple[Any, ...], dict[Any, str]] = {}
    for (*key, name), runs in frame.groupby([*index, columns], sort=False):
        cells.setdefault(tuple(key), {})[name] = joint_outcome(runs)
    names = frame[columns].unique()
    return Table(
        f"Seconds for {clock_name(frame)}{remark}.",
        [*(name.replace("dataset", "Data set") for name in index), *map(heading.format, names)],
        [[*key, *(row.get(name, "-") for name in names)] for key, row in cells.items()],
    )
