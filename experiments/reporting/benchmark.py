"""What `make benchmark` writes: the comparison with peers, the ablation and the scaling."""

from pathlib import Path
from statistics import geometric_mean

import pandas as pd

from tus.model.errors import InputError
from tus.storage import write_text

from ..answers import Record
from ..provenance import describe_machine
from . import figures, tables
from .looks import look_of
from .rows import flatten
from .tables import Table, figure, markdown, outcome, pivot

_NO_PEER = "No peer finished a case that we did, or no peer's command was given.\n"


def publish(records: list[Record], out: Path) -> str:
    """Write the report, its tables and the figure to `out`, and return the ratios to the peers."""
    tables.write_csv(records, out / "runs.csv", "mining")
    usable = [record for record in records if record["status"] != "unavailable"]

    def part(*names: str, clock: str = "mining") -> pd.DataFrame:
        chosen = [record for record in usable if record["part"] in names]
        if not chosen:
            raise InputError(f"the benchmark's {names[0]} part has no data set at hand: see {out / 'runs.csv'}")
        frame = flatten(chosen, clock)
        return frame.assign(
            cell=[outcome(row) for row in frame.itertuples()],
            without=[record["config"]["algorithm"].get("without") or "nothing" for record in chosen],
            **{fact: [record["data"][fact] for record in chosen] for fact in ("sequences", "bytes")},
        )

    processes, sizes, threads = part("peers", clock="process"), part("size"), part("threads", "whole_year")
    processes = processes[processes["name"] != "fast"]  # `tus mine` stands for it
    ratios, switched_off = _ratios(processes), ", on one thread, with one strategy switched off"
    figures.save(_scaling_figure(sizes, threads), out / "scaling")
    sections = {
        "Against the peers": [
            ratios.publish(out, "peer_ratios") if ratios.rows else _NO_PEER,
            _cases(processes).publish(out, "peers"),
            _warm(part("peers")).publish(out, "warm"),
        ],
        "Large k": [pivot(part("large_k"), ["dataset"], "k", "k = {:,}").publish(out, "large_k")],
        "What each strategy buys": [
            pivot(part("ablation"), ["dataset", "k"], "without", "without {}", switched_off).publish(out, "ablation")
        ],
        "Scaling": [
            "![Scaling over D and threads](scaling.png)\n",
            _sizes(sizes).publish(out, "size"),
            pivot(threads, ["dataset", "k"], "threads", "threads: {}").publish(out, "threads"),
        ],
    }
    heading = f"# Benchmark\n\nWritten by `make benchmark` on {describe_machine(records[0]['machine'])}.\n"
    body = (text for name, texts in sections.items() for text in (f"## {name}\n", *texts))
    write_text(out / "report.md", "\n".join([heading, *body]))
    return markdown(ratios.header, ratios.rows) if ratios.rows else _NO_PEER


def _ratios(processes: pd.DataFrame) -> Table:
    finished, rows = processes[processes["status"] == "ok"], []
    ours = finished[finished["name"] == "cli"].set_index(["dataset", "k"])
    for _, runs in finished[finished["name"] != "cli"].groupby("algorithm", sort=False):
        peer = runs.set_index(["dataset", "k"])
        for what, measure in {"seconds": "seconds", "peak memory": "peak_mb"}.items():
            ratio = (peer[measure] / ours[measure]).dropna()
            if len(ratio):
                spread = (geometric_mean(ratio), ratio.min(), ratio.max())
                rows.append((peer["algorithm"].iloc[0], what, len(ratio), *map(figure, spread)))
    header = ("Peer", "Its figure over ours for", "Cases", "Geometric mean", "Least", "Most")
    return Table("Ratios for the whole process, over the cases that both finished.", header, rows)


def _cases(processes: pd.DataFrame) -> Table:
    times = pivot(processes, ["dataset", "k"], "algorithm", remark=", and its peak memory")
    memory = processes.set_index(["dataset", "k", "algorithm"])["peak_mb"].to_dict()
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
        panel.plot(sizes["sequences"], sizes[measure], **look_of(label))
        panel.set(xlabel="sequences (D)", ylabel=quantity)
        figures.log_axis(panel.xaxis, sizes["sequences"])
        figures.log_axis(panel.yaxis)
    for index, ((dataset, k), runs) in enumerate(threads.groupby(["dataset", "k"], sort=False)):
        gain = runs["seconds"].iloc[0] / runs["seconds"]
        speed.plot(runs["threads"], gain, label=f"{dataset}, k = {k:,}", **look_of(label, index))
    speed.set(xlabel="threads", ylabel="speed-up of mining", xticks=list(set(threads["threads"])), ylim=(0, None))
    speed.legend(fontsize=8, frameon=False)
    return drawing
