"""Records as flat rows, and rows as text."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from tus.model.amounts import to_number
from tus.model.pattern import printable
from tus.storage import write_text
from tus.writers.csv import spreadsheet_text
from tus.writers.display import align

from .answers import Record

_MEASURES = (
    *("seconds", "load_seconds", "compile_seconds", "peak_mb", "nodes", "records", "patterns", "digest"),
    *("beside_other_jobs", "message"),
)


def flatten(records: Sequence[Record]) -> pd.DataFrame:
    """A row for each run. Runs that share a label are told apart by the settings in which they differ."""
    configs = [record["config"] for record in records]
    datasets = _distinct_labels([config["dataset"] for config in configs])
    algorithms = _distinct_labels([{**c["algorithm"], "threads": c["threads"], "ties": c["ties"]} for c in configs])
    return pd.DataFrame(
        {"dataset": dataset, "algorithm": algorithm, **_row(record)}
        for dataset, algorithm, record in zip(datasets, algorithms, records, strict=True)
    )


def _distinct_labels(configs: list[Record]) -> list[str]:
    seen: dict[tuple[str, str], set[str]] = {}
    for config in configs:
        for name, value in config.items():
            seen.setdefault((config["label"], name), set()).add(repr(value))
    return [
        printable(" ".join([c["label"], *(f"{name}={c[name]}" for name in c if len(seen[c["label"], name]) > 1)]))
        for c in configs
    ]


def _row(record: Record) -> Record:
    config, times, data = record["config"], record.get("times", []), record.get("data", {})
    threshold = record.get("threshold")
    return {
        "name": config["algorithm"]["name"],
        **{setting: config[setting] for setting in ("k", "ties", "time_limit")},
        "threads": record.get("threads"),
        "status": record["status"],
        **{measure: record.get(measure) for measure in _MEASURES},
        "fastest": min(times, default=None),
        "slowest": max(times, default=None),
        "repeats": len(times),
        "threshold": None if threshold is None else to_number(threshold, data["decimals"]),
        "data_sha256": data.get("sha256"),
        "code": record["code"]["sources"],
    }


def write_csv(records: Sequence[Record], path: Path) -> None:
    frame = flatten(records).map(lambda cell: spreadsheet_text(cell) if isinstance(cell, str) else cell)
    write_text(path, frame.to_csv(index=False, float_format="%.12g", lineterminator="\n"))


def figure(value: Any) -> str:
    """Three significant digits, or all the whole ones."""
    if pd.isna(value):
        return "-"
    return f"{value:,.0f}" if abs(value) >= 99.95 else f"{value:.3g}"


def outcome(row: Any) -> str:
    """A run's seconds, or why it has none."""
    if row.status == "ok":
        return figure(row.seconds) + "*" * bool(row.beside_other_jobs)
    return f"over {row.time_limit:g}" if row.status == "timeout" else str(row.status)


def progress_line(record: Record) -> str:
    row = flatten([record]).iloc[0]
    return f"{row.dataset}, {row.algorithm}, k = {row.k}: {outcome(row)}"


def sweep_table(records: Sequence[Record]) -> str:
    rows = [("data set", "algorithm", "k", "seconds", "spread", "nodes", "peak MB", "ξ*")]
    for row in flatten(records).itertuples():
        spread = f"{(row.slowest - row.fastest) / row.seconds:.0%}" if row.repeats > 1 else "-"
        threshold = "-" if pd.isna(row.threshold) else f"{row.threshold:.15g}"
        measures = (outcome(row), spread, figure(row.nodes), figure(row.peak_mb), threshold)
        rows.append((row.dataset, row.algorithm, str(row.k), *measures))
    crowded = any(record.get("beside_other_jobs") for record in records)
    return align(rows).rstrip() + "\n* timed beside other jobs" * crowded


def markdown(header: Iterable[Any], rows: Iterable[Iterable[Any]]) -> str:
    header = list(header)
    lines = [header, ["---"] * len(header), *rows]
    escapes = str.maketrans({"|": r"\|", "*": r"\*", "<": "&lt;"})
    return "".join(f"| {' | '.join(str(cell).translate(escapes) for cell in line)} |\n" for line in lines)


def pivot(frame: pd.DataFrame, index: list[str], columns: str, heading: str = "{}") -> str:
    """The runs' outcomes as a Markdown table, with rows and columns in the order of the runs."""
    cells: dict[tuple[Any, ...], dict[Any, str]] = {}
    for _, run in frame.iterrows():
        cells.setdefault(tuple(run[index]), {})[run[columns]] = outcome(run)
    names = frame[columns].unique()
    header = [*(name.replace("dataset", "Data set") for name in index), *map(heading.format, names)]
    return markdown(header, ([*key, *(row.get(name, "-") for name in names)] for key, row in cells.items()))
