"""What `make sensitivity` writes: each verdict again, with one of our choices made otherwise."""

from pathlib import Path

import pandas as pd

from tus import InputError
from tus.internal import write_text

from .. import records as stored
from ..answers import Record
from . import claims, figures, tables
from .origin import origin_of
from .reproduction import plain_runs
from .rows import SEED
from .tables import Table, pivot

_METHOD = (
    "The paper leaves the utilities of DS1 and DS2 unsaid, and how FoodMart is read. Each row puts another choice "
    "in the place of ours, keeps the other three data sets of the [main run](../report.md), "
    "and judges the claims anew. "
    "The choices are those of `conf/experiment/sensitivity.yaml`, and all are shown. Each has one seed, and a run is "
    "skipped once a smaller k has reached the limit.\n\n"
    "With no prices, an event is worth 1 to 10. With wider prices, their logarithm has twice the spread. FoodMart by "
    "units sold takes those for the utility, and by product class takes that for the item.\n"
)


def publish(records: list[Record], out: Path) -> str:
    if not (main := stored.load(out.parent / "records.jsonl")):
        raise InputError(f"there are no records in {out.parent}: run `make reproduce` first")
    tables.write_csv(records, out / "runs.csv", "mining")
    ours, others = plain_runs(main), plain_runs(records)
    choices = {"Our choices": ours}
    for label, runs in others.groupby("dataset", sort=False):
        choices[str(label)] = pd.concat(
            [ours[ours["dataset"] != str(label).partition(",")[0]], runs], ignore_index=True
        )
    sections, lines = (
        ["# How far the verdicts rest on our choices\n", _METHOD, origin_of(records, "make sensitivity")],
        [],
    )
    for measure, words in claims.MEASURES.items():
        verdicts = {label: claims.judge(runs, measure, with_fragility=False) for label, runs in choices.items()}
        lines.append(f"By {words}: {_turned(verdicts)}")
        rows = [(label, *map(_cell, each, [label] * len(each), strict=True)) for label, each in verdicts.items()]
        caption = f"The verdicts by {words}. In brackets: the tests won on the changed data set, of those decided."
        table = Table(caption, ("Choice", *(f"Claim {number}" for number in range(1, len(rows[0])))), rows)
        sections += [f"## By {words}\n", f"{lines[-1]}\n", table.publish(out, f"by_{measure}")]
    figures.save(figures.against(others, "k", "seconds"), out / "runtime")
    runtime = pivot(others.drop(columns=SEED), ["dataset", "k"], "algorithm").publish(out, "runtime")
    write_text(out / "report.md", "\n".join([*sections, "## Runtime\n\n![Runtime](runtime.png)\n", runtime]))
    return "\n".join(lines)


def _cell(verdict: claims.Verdict, label: str) -> str:
    outcomes = verdict.tests["outcome"][verdict.tests["dataset"] == label].dropna()
    return verdict.verdict + (f" ({(outcomes == claims.WON).sum()} of {len(outcomes)})" if len(outcomes) else "")


def _turned(verdicts: dict[str, list[claims.Verdict]]) -> str:
    turned = [
        f"claim {number} by {count} of {len(others)}"
        for number, (ours, *others) in enumerate(zip(*verdicts.values(), strict=True), 1)
        if (count := sum(other.verdict != ours.verdict for other in others))
    ]
    return f"the other choices turn {claims.listed(turned)}." if turned else "no other choice turns a verdict."
