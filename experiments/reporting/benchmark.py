"""What `make benchmark` writes: the comparison with peers, the dense logs, the ablation and the scaling."""

from collections import defaultdict
from pathlib import Path
from statistics import geometric_mean

import pandas as pd

from tus import InputError
from tus.internal import write_text

from ..answers import Record, Settings
from ..measuring.questions import constraints_of, describe
from ..provenance import describe_machine
from . import figures, ideas, tables
from .origin import origin_of
from .rows import flatten, gone
from .styles import style_of
from .tables import Table, figure, markdown, outcome, pivot

_NO_PEER = "No peer finished a case that we did, or no peer's command was given.\n"
_ASKED = (
    " at k = 20. within is 30 days and max_wait 7, or 10 and 3 itemsets where there are no times. "
    "ends_with names the tenth best item"
)
_BESIDE_PEERS = {
    "peers": "",
    "contiguous": ", with max_gap = 1",
    "rules": ", for rules with max_copies = 1 and min_confidence = 0.6",
    "frequent": ", for every pattern with at least that support",
    "most_frequent": ", by support",
}
_CASE = ["part", "dataset", "goal"]
_SWITCHED_OFF = ", on one thread, with one strategy switched off, and those that need it"


def publish(records: list[Record], out: Path) -> str:
    """Write the report, its tables and the figure to `out`, and return the ratios to the peers."""
    tables.write_csv(records, out / "runs.csv", "mining")
    usable = [record for record in records if record["status"] != "unavailable"]
    if not usable:
        raise InputError(f"the benchmark has no data set at hand: see {out / 'runs.csv'}")
    sections: dict[str, list[str]] = defaultdict(list)
    summary = _NO_PEER

    def add(section: str, name: str, table: Table) -> None:
        sections[section].append(table.publish(out, name))

    if (processes := _part(usable, *_BESIDE_PEERS, clock="process")) is not None:
        processes = processes[processes["name"] != "fast"]  # `tus mine` stands for it
        ratios = _ratios(processes)
        summary = markdown(ratios.header, ratios.rows) if ratios.rows else _NO_PEER
        sections["Against the peers"].append(ratios.publish(out, "peer_ratios") if ratios.rows else _NO_PEER)
        for part, runs in processes.groupby("part", sort=False):
            add("Against the peers", part, _cases(runs, _BESIDE_PEERS[part]))
    if (runs := _part(usable, "peers")) is not None:
        add("Against the peers", "warm", _warm(runs))
    if (runs := _part(usable, "large_k")) is not None:
        add("Large k", "large_k", pivot(runs, ["dataset"], "k", "k = {:,}"))
    for name, section in {"dense": "Dense retail logs", "measures": "Other measures", "findings": "Findings"}.items():
        if (runs := _part(usable, name)) is not None:
            add(section, name, _dense(runs))
    if (runs := _part(usable, "questions")) is not None:
        add("The questions that people ask", "questions", pivot(runs, ["Question"], "dataset", remark=_ASKED))
    for name, case in {"ablation": ["dataset", "k"], "dense_ablation": ["dataset", "k", "Constraints"]}.items():
        if (runs := _part(usable, name)) is not None:
            add("What each strategy buys", name, pivot(runs, case, "without", "without {}", _SWITCHED_OFF))
    if (runs := _part(usable, "ideas")) is not None and len(ideas.gains(runs)):
        figures.save(ideas.drawing(runs), out / "ideas")
        sections["From 2012 to today"].append("![What each idea buys on one engine](ideas.png)\n")
        add("From 2012 to today", "ideas", ideas.table(runs))
    if (runs := _part(usable, "candidates")) is not None and (counts := ideas.candidates_table(runs)).rows:
        add("From 2012 to today", "candidates", counts)
        sections["From 2012 to today"].append(ideas.gaps(runs))
    sizes, threads = _part(usable, "size"), _part(usable, "threads", "whole_year")
    if sizes is not None and threads is not None:
        figures.save(_scaling_figure(sizes, threads), out / "scaling")
        sections["Scaling"].append("![Scaling over D and threads](scaling.png)\n")
    if sizes is not None:
        add("Scaling", "size", _sizes(sizes))
    if threads is not None:
        add("Scaling", "threads", pivot(threads, ["dataset", "k"], "threads", "threads: {}"))
    if left_out := dict.fromkeys(r["config"]["dataset"]["label"] for r in records if r["status"] == "unavailable"):
        sections["Left out"].append(f"These data sets were not at hand: {', '.join(left_out)}.\n")
    body = (text for name, texts in sections.items() for text in (f"## {name}\n", *texts))
    write_text(out / "report.md", "\n".join(["# Benchmark\n", _origins(usable), *body]))
    return summary


def _part(records: list[Record], *names: str, clock: str = "mining") -> pd.DataFrame | None:
    chosen = [record for record in records if record["part"] in names]
    if not chosen:
        return None
    frame = flatten(chosen, clock)
    return frame.assign(
        cell=[outcome(row) for row in frame.itertuples()],
        part=[record["part"] for record in chosen],
        goal=[record["config"]["k"] or record["config"]["min_utility"] for record in chosen],
        without=[gone(record["config"]["algorithm"]) or "nothing" for record in chosen],
        plus=[record["config"]["algorithm"].get("plus") for record in chosen],
        Constraints=[describe(constraints_of(record["config"])) or "none" for record in chosen],
        Question=[_question(record["config"]) for record in chosen],
        **{fact: [record["data"][fact] for record in chosen] for fact in ("sequences", "bytes")},
    )


def _question(config: Settings) -> str:
    """Without the values that depend on the data set."""
    own = ("within", "max_wait", "ends_with", "closed", "diverse")
    parts = (name if name in own else describe({name: value}) for name, value in constraints_of(config).items())
    return ", ".join(sorted(parts, key=lambda part: part.startswith("max_length"))) or "none"


def _origins(records: list[Record]) -> str:
    """The machine, or which code and machine each part measured if they are not all the same."""
    parts: dict[tuple[str, str, str], dict[str, None]] = defaultdict(dict)
    for record in records:
        code = record["code"]
        parts[code["tus-mining"], code["sources"], describe_machine(record["machine"])][record["part"]] = None
    if len(parts) == 1:
        return origin_of(records, "make benchmark")
    rows = [(", ".join(names), *origin) for origin, names in parts.items()]
    table = markdown(("Parts", "Version", "Hash of the sources", "Machine"), rows)
    return f"Written by `make benchmark`. Its parts differ in the code or the machine that they measured.\n\n{table}"


def _dense(runs: pd.DataFrame) -> Table:
    rows = [
        (run.dataset, run.goal, run.Constraints, run.cell, figure(run.peak_mb), figure(run.nodes))
        for run in runs.itertuples()
    ]
    header = (
        "Data set",
        "k" if runs["k"].notna().all() else "k or threshold",
        "Constraints",
        "Seconds",
        "Peak MB",
        "Nodes",
    )
    return Table("Seconds for mining alone, on all cores.", header, rows)


def _ratios(processes: pd.DataFrame) -> Table:
    finished, rows = processes[processes["status"] == "ok"], []
    ours = finished[finished["name"] == "cli"].set_index(_CASE)
    peers = finished[finished["name"] != "cli"]
    fastest = peers[peers["part"] == "frequent"].sort_values("seconds").drop_duplicates(_CASE)
    peers = pd.concat([peers, fastest.assign(algorithm="The fastest miner of frequent patterns in each case")])
    for _, runs in peers.groupby("algorithm", sort=False):
        peer = runs.set_index(_CASE)
        for what, measure in {"seconds": "seconds", "peak memory": "peak_mb"}.items():
            ratio = (peer[measure] / ours[measure]).dropna()
            if len(ratio):
                spread = (geometric_mean(ratio), ratio.min(), ratio.max())
                rows.append((peer["algorithm"].iloc[0], what, len(ratio), *map(figure, spread)))
    header = ("Peer", "Its figure over ours for", "Cases", "Geometric mean", "Least", "Most")
    return Table("Ratios for the whole process, over the cases that both finished.", header, rows)


def _cases(processes: pd.DataFrame, question: str) -> Table:
    case = ["dataset", "k" if processes["k"].notna().all() else "min_utility"]
    times = pivot(processes, case, "algorithm", remark=f", and its peak memory{question}")
    memory = processes.set_index([*case, "algorithm"])["peak_mb"].to_dict()
    miners = times.header[2:]
    rows = [[*row, *(figure(memory.get((*row[:2], miner))) for miner in miners)] for row in times.rows]
    return Table(times.caption, [*times.header, *(f"{miner} MB" for miner in miners)], rows)


def _warm(peers: pd.DataFrame) -> Table:
    ours = peers[peers["name"] == "fast"]
    rows = [(run.dataset, run.k, figure(run.load_seconds), run.cell) for run in ours.itertuples()]
    return Table("Seconds inside a warm process of ours.", ("Data set", "k", "Reading", "Mining"), rows)


def _sizes(sizes: pd.DataFrame) -> Table:
    rows = [
        (f"{run.sequences:,}", run.cell, figure(run.peak_mb), figure(run.bytes / 1e6 / run.load_seconds))
        for run in sizes.itertuples()
    ]
    return Table("Seconds for mining alone, as DS1 grows.", ("D", "Seconds", "Peak MB", "Reading, MB/s"), rows)


def _scaling_figure(sizes: pd.DataFrame, threads: pd.DataFrame) -> figures.Figure:
    drawing, (time, memory, speed) = figures.panels(["DS1: time", "DS1: memory", "Threads"], legend=False)
    label = sizes["algorithm"].iloc[0]
    sizes, threads = sizes[sizes["status"] == "ok"], threads[threads["status"] == "ok"]
    for panel, measure, quantity in (
        (time, "seconds", "seconds, mining alone"),
        (memory, "peak_mb", "peak memory (MB)"),
    ):
        panel.plot(sizes["sequences"], sizes[measure], **style_of(label))
        panel.set(xlabel="sequences (D)", ylabel=quantity)
        figures.log_axis(panel.xaxis, sizes["sequences"])
        figures.log_axis(panel.yaxis)
    for index, ((dataset, k), runs) in enumerate(threads.groupby(["dataset", "k"], sort=False)):
        gain = runs["seconds"].iloc[0] / runs["seconds"]
        speed.plot(runs["threads"], gain, label=f"{dataset}, k = {k:,}", **style_of(label, index))
    speed.set(xlabel="threads", ylabel="speed-up of mining", xticks=list(set(threads["threads"])), ylim=(0, None))
    speed.legend(fontsize=8, frameon=False)
    return drawing
