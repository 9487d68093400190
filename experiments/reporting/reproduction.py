"""What `make reproduce` writes: the paper's figure and tables, and a verdict on each of its claims."""

from pathlib import Path

import pandas as pd

import tus
from tus.internal import ALGORITHMS, write_text

from ..answers import Record
from . import claims, explanations, figures, tables, verdict_text
from .comparisons import compare, with_spans
from .origin import origin_of
from .rows import PLUS, SEED, flatten, without_duplicates
from .tables import Table, figure, joint_outcome, pivot, with_range

_OURS = [*ALGORITHMS, "uspan_sru"]
_WORK = {"candidates": "candidates", "nodes": "nodes", "memory": "peak_mb"}
_REALISED = ("sequences", "itemsets_per_sequence", "items_per_itemset", "items_per_sequence", "distinct_items")
_SEEDS = "; over several seeds, the median and the range"


def publish(records: list[Record], out: Path) -> str:
    """Write everything to `out`, and return the verdicts."""
    records = _by_rising_k(without_duplicates(records))
    tables.write_csv(records, out / "runs.csv", "mining")
    frame, plain = _runs_in(records), plain_runs(records)
    one_pass, printed = frame[frame[PLUS] == "one_pass"], frame[frame["name"] == "printed"]
    verdicts, by_records = (claims.judge(plain, measure) for measure in claims.MEASURES)
    warning = verdict_text.lack_of_evidence(plain)
    sections = [
        "# Reproduction report\n",
        *([f"**{warning}**\n"] if warning else []),
        "\n".join(verdict_text.opening(verdicts, by_records, plain, printed)) + "\n",
        verdict_text.TERMS,
        origin_of(records, "make reproduce"),
        "DS3 and DS4 are our reading of the paper, and the utilities of DS1 and DS2 are our choice. "
        "`make sensitivity` shows how far the verdicts rest on that, "
        "and `make long-run` gives claim 6 a longer limit.\n",
        *(f"**Left out:** {message}\n" for message in frame["message"][frame["status"] == "unavailable"].unique()),
        "## The paper's claims\n",
        verdict_text.verdict_table(verdicts, by_records).publish(out, "claims"),
        verdict_text.figures_table(verdicts, "seconds").publish(out, "claim_figures"),
        verdict_text.figures_table(by_records, "records").publish(out, "claim_records"),
        verdict_text.crossings_table(plain).publish(out, "crossings"),
        verdict_text.method(plain),
        *_runtime("Figure 2: runtime", plain[claims.on_paper_data(plain)], out, "figure2"),
        *explanations.sections(plain[claims.on_paper_data(plain)], frame[frame["min_support"].notna()], out),
        *_ratios(plain, one_pass, out),
        *_runtime("Runtime with one-pass scoring", one_pass[claims.on_paper_data(one_pass)], out, "one_pass"),
        *_printed(printed, plain[plain["name"] == "tus"], out),
        *_apart(pd.concat([plain, one_pass]), out),
        *_outside(records, frame, out),
        *_work(plain, out),
        f"## Table II\n\n{_table_ii().publish(out, 'table2')}",
        f"## Table III\n\n{_table_iii(records).publish(out, 'table3')}",
    ]
    write_text(out / "report.md", "\n".join(sections))
    lines = [
        f"{number}. {each.words} (by records: {other.verdict}): {each.claim}. {each.reason}"
        for number, (each, other) in enumerate(zip(verdicts, by_records, strict=True), 1)
    ]
    return "\n".join([*lines, *filter(None, [warning])])


def _runs_in(records: list[Record]) -> pd.DataFrame:
    frame = flatten(records, "mining", [SEED, PLUS, "min_support"])
    return frame.assign(**{name: [record.get(name) for record in records] for name in ("rise", "shape")})


def plain_runs(records: list[Record]) -> pd.DataFrame:
    """Those of our own algorithms as they are, on the question that the paper asks."""
    frame = _runs_in(_by_rising_k(without_duplicates(records)))
    return frame[frame["name"].isin(_OURS) & frame[PLUS].isna() & frame["min_support"].isna()]


def _by_rising_k(records: list[Record]) -> list[Record]:
    """Within each data set, whatever the order of the runs was."""
    labels = list(dict.fromkeys(record["config"]["dataset"]["label"] for record in records))
    return sorted(records, key=lambda r: (labels.index(r["config"]["dataset"]["label"]), r["config"]["k"] or 0))


def _picture(drawing: figures.Figure, out: Path, name: str, title: str) -> str:
    figures.save(drawing, out / name)
    return f"## {title}\n\n![{title}]({name}.png)\n"


def _runtime(title: str, runs: pd.DataFrame, out: Path, name: str) -> list[str]:
    if runs.empty:
        return []
    table = pivot(runs, ["dataset", "k"], "algorithm", remark=_SEEDS if runs[SEED].nunique() > 1 else "")
    return [_picture(figures.against(runs, "k", "seconds"), out, name, title), table.publish(out, name)]


def _apart(ours: pd.DataFrame, out: Path) -> list[str]:
    runs = ours[~claims.on_paper_data(ours)]
    runs = runs.assign(dataset=runs["dataset"].where(runs[PLUS].isna(), runs["dataset"] + ", one pass"))
    return _runtime("Data that the paper did not use", runs, out, "other_data")


def _outside(records: list[Record], frame: pd.DataFrame, out: Path) -> list[str]:
    """Apart from Figure 2, as a command-line miner puts all beside it on the clock of the whole process."""
    outside = ~frame["name"].isin([*_OURS, "printed"])
    if not outside.any():
        return []
    shown = outside | (frame["name"].isin(["fast", "tus"]) & frame[PLUS].isna() & frame["min_support"].isna())
    runs = flatten([records[place] for place in frame.index[shown]], settings=[SEED])
    return _runtime("Outside miners", runs, out, "outside")


def _work(plain: pd.DataFrame, out: Path) -> list[str]:
    sections = [
        _picture(figures.against(plain, "k", measure), out, name, name.capitalize())
        for name, measure in (_WORK | ({"memory": "memory_mb"} if plain["memory_mb"].notna().any() else {})).items()
        if plain[measure].notna().any()
    ]
    rising = plain[~plain["name"].str.startswith("uspan")].drop_duplicates(["dataset", "name", "k"])  # the first seed
    if len(rising):
        sections.append(_picture(figures.threshold_rise(rising), out, "threshold", "The threshold's rise"))
    return sections


def _ratios(plain: pd.DataFrame, one_pass: pd.DataFrame, out: Path) -> list[str]:
    """What the paper's strategies buy on its own baseline, and on a modern one."""
    ways = {way: with_spans(runs) for way, runs in {"": plain, ", one pass": one_pass}.items() if len(runs)}
    measures = {"Time": "seconds", "Candidates": "candidates", "Records": "records"}
    sections = []
    for name, label in {"tus": "TUS", "naive_sru": "TUSNaive+"}.items():
        compared = [compare(runs, "naive", name) for runs in ways.values()]
        rows = []
        for dataset, k in plain[["dataset", "k"]].drop_duplicates().values:
            cases = [ratios[(ratios["dataset"] == dataset) & (ratios["k"] == k)] for ratios in compared]
            rows.append([dataset, k, *(_ratio_text(case, measure) for case in cases for measure in measures.values())])
        caption = f"TUSNaive over {label}, for mining alone{_SEEDS}. A dash means that a limit hides the ratio."
        header = ["Data set", "k", *(heading + way for way in ways for heading in measures)]
        sections.append(Table(caption, header, rows).publish(out, f"naive_over_{name}"))
    both_ways = (
        "The paper's baseline keeps a candidate by its SWU and builds it to learn its utility. With *one pass*, "
        "both algorithms score all of a node's children before they build any, which is a later technique. "
        "That is run on the first seed.\n"
    )
    return ["## What the paper's strategies buy\n", *([both_ways] if len(ways) > 1 else []), *sections]


def _ratio_text(seeds: pd.DataFrame, measure: str) -> str:
    if seeds["finished"].all():
        return with_range(seeds[measure])
    return f"over {figure(seeds['low'].min())}" if measure == "seconds" and seeds["low"].min() > 0 else "-"


def _printed(printed: pd.DataFrame, exact: pd.DataFrame, out: Path) -> list[str]:
    if printed.empty:
        return []
    rows = []
    for (dataset, k), runs in printed.groupby(["dataset", "k"], sort=False):
        beside = exact[(exact["dataset"] == dataset) & (exact["k"] == k)]
        losses = (
            "-" if pd.isna(run.lost) else f"{run.lost:,.0f} of {run.true_patterns:,.0f}" for run in runs.itertuples()
        )
        rows.append(
            (dataset, k, joint_outcome(beside) if len(beside) else "-", joint_outcome(runs), " / ".join(losses))
        )
    header = ("Data set", "k", "TUS", "TUS as printed", "Lost or misvalued, by seed")
    return [
        "## TUS as printed\n",
        "The paper prunes with SPU and SRU, which are not upper bounds, and pre-inserts each sequence "
        "at its own utility, which other sequences may add to. So it can lose a pattern, or misvalue it. "
        "Our TUS is exact.\n",
        Table(f"Seconds for mining alone{_SEEDS}.", header, rows).publish(out, "printed"),
    ]


def _table_ii() -> Table:
    result = tus.mine(tus.datasets.load("paper"), 7, algorithm="tus", ties="drop")
    rows = [(number, pattern, pattern.utility) for number, pattern in enumerate(result, 1)]
    return Table("The top 7 of Table I.", ("ID", "Pattern", "Utility"), rows)


def _table_iii(records: list[Record]) -> Table:
    datasets: dict[str, Record] = {}
    for record in records:
        if "data" in record:
            datasets.setdefault(record["config"]["dataset"]["label"], record)
    rows = [[name, *(r["config"]["dataset"].get(name, "") for r in datasets.values())] for name in "CTSIDN"]
    rows += [[name.replace("_", " "), *(f"{r['data'][name]:,}" for r in datasets.values())] for name in _REALISED]
    return Table("The data sets, as set and as realised with the first seed.", ("", *datasets), rows)
