"""What `make benchmark` writes: the comparison with peers, the ablation and the scaling."""

from pathlib import Path
from statistics import geometric_mean

import pandas as pd

from tus.model.errors import InputError
from tus.storage import write_text

from . import figures, tables
from .answers import Record
from .provenance import describe_machine
from .tables import figure, markdown, outcome, pivot


def publish(records: list[Record], out: Path) -> str:
    """Write the report and the figure to `out`, and return the ratios to the peers."""
    tables.write_csv(records, out / "runs.csv")
    usable = [record for record in records if record["status"] != "unavailable"]

    def part(*names: str) -> pd.DataFrame:
        chosen = [record for record in usable if record["part"] in names]
        if not chosen:
            raise InputError(f"the benchmark's {names[0]} part has no data set at hand: see {out / 'runs.csv'}")
        frame = tables.flatten(chosen)
        return frame.assign(
            cell=[outcome(row) for row in frame.itertuples()],
            without=[record["config"]["algorithm"].get("without") or "nothing" for record in chosen],
            **{fact: [record["data"][fact] for record in chosen] for fact in ("sequences", "bytes")},
        )

    peers, sizes, threads = part("peers"), part("size"), part("threads", "whole_year")
    ratios = _ratios(peers)
    figures.save(_scaling_figure(sizes, threads), out / "scaling")
    sections = {
        "Against the peers": f"{ratios}\nSeconds, and peak memory of the whole process:\n\n{_cases(peers)}",
        "Large k": pivot(part("large_k"), ["dataset"], "k", "k = {:,}"),
        "What each strategy buys": "Seconds of mining on one thread, with one strategy switched off:\n\n"
        + pivot(part("ablation"), ["dataset", "k"], "without", "without {}"),
        "Scaling": f"![Scaling over D and threads](scaling.png)\n\n{_sizes(sizes)}\n"
        + pivot(threads, ["dataset", "k"], "threads", "threads: {}"),
    }
    heading = f"# Benchmark\n\nWritten by `make benchmark` on {describe_machine(records[0]['machine'])}.\n"
    write_text(out / "report.md", heading + "".join(f"\n## {name}\n\n{text}" for name, text in sections.items()))
    return ratios


def _by_name(peers: pd.DataFrame) -> dict[str, pd.DataFrame]:
    return {name: runs.set_index(["dataset", "k"]) for name, runs in peers.groupby("name", sort=False)}


def _ratios(peers: pd.DataFrame) -> str:
    """Over the cases that both finished."""
    runs = _by_name(peers[peers["status"] == "ok"])
    ours = {
        "whole process": ("seconds", runs["cli"]["seconds"]),
        "read and mine in a warm process": ("seconds", runs["fast"]["seconds"] + runs["fast"]["load_seconds"]),
        "peak memory": ("peak_mb", runs["cli"]["peak_mb"]),
    }
    rows = []
    for peer in (frame for name, frame in runs.items() if name not in ("fast", "cli")):
        for what, (measure, own) in ours.items():
            ratio = (peer[measure] / own).dropna()
            spread = (geometric_mean(ratio), ratio.min(), ratio.max())
            rows.append((peer["algorithm"].iloc[0], what, len(ratio), *map(figure, spread)))
    header = ("Peer", "Its figure over ours for", "Cases", "Geometric mean", "Least", "Most")
    return markdown(header, rows) if rows else "No peer's command was given.\n"


def _cases(peers: pd.DataFrame) -> str:
    runs = _by_name(peers)
    warm = runs.pop("fast")
    columns = {"read": warm["load_seconds"].map(figure), "mine": warm["cell"]}
    columns |= {frame["algorithm"].iloc[0]: frame["cell"] for frame in runs.values()}
    columns |= {f"{frame['algorithm'].iloc[0]} MB": frame["peak_mb"].map(figure) for frame in runs.values()}
    return markdown(("Data set", "k", *columns), pd.DataFrame(columns).loc[warm.index].reset_index().values)


def _sizes(sizes: pd.DataFrame) -> str:
    rows = (
        (f"{run.sequences:,}", run.cell, figure(run.peak_mb), figure(run.bytes / 1e6 / run.load_seconds))
        for run in sizes.itertuples()
    )
    return markdown(("DS1 with D", "Seconds of mining", "Peak MB", "Reading, MB/s"), rows)


def _scaling_figure(sizes: pd.DataFrame, threads: pd.DataFrame) -> figures.Figure:
    drawing, (time, memory, speed) = figures.panels(["DS1: time", "DS1: memory", "Threads"], legend=False)
    sizes, threads = sizes[sizes["status"] == "ok"], threads[threads["status"] == "ok"]
    for panel, measure, label in ((time, "seconds", "mining (s)"), (memory, "peak_mb", "peak memory (MB)")):
        panel.plot(sizes["sequences"], sizes[measure], **figures.style(0))
        panel.set(xlabel="sequences (D)", ylabel=label)
        figures.log_axis(panel.xaxis, sizes["sequences"])
        figures.log_axis(panel.yaxis)
    for index, ((dataset, k), runs) in enumerate(threads.groupby(["dataset", "k"], sort=False)):
        gain = runs["seconds"].iloc[0] / runs["seconds"]
        speed.plot(runs["threads"], gain, label=f"{dataset}, k = {k:,}", **figures.style(index))
    speed.set(xlabel="threads", ylabel="speed-up", xticks=threads["threads"].unique(), ylim=(0, None))
    speed.legend(fontsize=8, frameon=False)
    return drawing
