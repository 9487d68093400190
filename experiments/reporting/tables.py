"""Rows as text: for the terminal, as CSV, as Markdown and as LaTeX."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd

from tus.storage import write_text
from tus.writers.csv import spreadsheet_text
from tus.writers.display import align

from ..answers import Record
from .latex import latex_tables
from .rows import SEED, clock_name, describe, flatten, setting_text, swept


class Table(NamedTuple):
    caption: str
    header: Sequence[Any]
    rows: Sequence[Sequence[Any]]

    def latex(self, name: str) -> str:
        return latex_tables(name, self.caption, [[str(cell) for cell in line] for line in (self.header, *self.rows)])

    def publish(self, out: Path, name: str) -> str:
        """Write the LaTeX to `out`/tables/, and return the Markdown."""
        (out / "tables").mkdir(exist_ok=True)
        write_text(out / "tables" / f"{name}.tex", self.latex(name))
        return f"{self.caption}\n\n{markdown(self.header, self.rows)}"


def write_csv(records: Sequence[Record], path: Path, clock: str | None = None) -> None:
    frame = flatten(records, clock)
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
    optional = ("k", "min_utility", SEED, "dataset.fraction", "algorithm.without", "algorithm.plus")
    run = flatten([record], settings=optional).iloc[0]
    settings = describe(run, [name for name in optional if pd.notna(run[name])])
    return f"{', '.join([run.dataset, run.algorithm, *settings])}: {outcome(run)}" + (" (reused)" if run.reused else "")


def sweep_runs(records: Sequence[Record]) -> Table:
    frame = flatten(records)
    asked = [name for name in ("k", "min_utility") if frame[name].notna().any()]
    columns = {
        "data set": frame["dataset"],
        "algorithm": frame["algorithm"],
        **{name: [setting_text(name, value) for value in frame[name]] for name in (*asked, *swept(records))},
        "seconds": [outcome(run) for run in frame.itertuples()],
        "spread": [
            f"{(run.slowest - run.fastest) / run.seconds:.0%}" if run.repeats > 1 else "-" for run in frame.itertuples()
        ],
        **{name: frame[name].map(figure) for name in ("candidates", "nodes", "patterns")},
        "peak MB": frame["peak_mb"].map(figure),
        "less idle": frame["memory_mb"].map(figure),
        "ξ*": ["-" if pd.isna(threshold) else f"{threshold:.15g}" for threshold in frame["threshold"]],
    }
    if frame["lost"].notna().any():
        columns["lost"] = frame["lost"].map(figure)
    if frame["reused"].any():
        columns["run"] = frame["reused"].map({True: "reused", False: "new"})
    caption = f"Seconds are for {clock_name(frame)}."
    if _crowded(frame["beside_other_jobs"]):
        caption += " A * marks a run timed beside other jobs."
    return Table(caption, list(columns), list(zip(*columns.values(), strict=True)))


def sweep_table(records: Sequence[Record]) -> str:
    table = sweep_runs(records)
    return f"{align([table.header, *table.rows]).rstrip()}\n{table.caption}"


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
