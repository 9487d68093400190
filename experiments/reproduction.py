"""What `make reproduce` writes: the paper's figure and tables, and a verdict on each of its claims."""

from pathlib import Path

import tus
from tus.storage import write_text

from . import claims, figures, tables
from .answers import Record
from .provenance import describe_machine

_FIGURES = {"figure2": "seconds", "nodes": "nodes", "memory": "peak_mb"}
_REALISED = ("sequences", "itemsets_per_sequence", "items_per_itemset", "items_per_sequence", "distinct_items")


def publish(records: list[Record], out: Path) -> str:
    """Write everything to `out`, and return the verdicts."""
    for name, measure in _FIGURES.items():
        figures.save(figures.against_k(records, measure), out / name)
    figures.save(figures.threshold_rise(records), out / "threshold")
    tables.write_csv(records, out / "runs.csv")
    frame = tables.flatten(records)
    judged = claims.judge(frame)
    verdicts = tables.markdown(("", "Claim", "Verdict", "Evidence"), ((n, *row) for n, row in enumerate(judged, 1)))
    times = tables.pivot(frame, ["dataset", "k"], "algorithm")
    missing = frame["message"][frame["status"] == "unavailable"].unique()
    sections = [
        "# Reproduction report\n",
        f"Written by `make reproduce` on {describe_machine(records[0]['machine'])}. Times are for mining alone.\n",
        *(f"**Left out:** {message}\n" for message in missing),
        f"## The paper's claims\n\n{verdicts}\n{claims.METHOD}\n",
        "## Figure 2: runtime in seconds\n\n![Runtime against k](figure2.png)\n",
        times,
        "## Nodes\n\n![Nodes against k](nodes.png)\n",
        "## Memory\n\n![Peak memory against k](memory.png)\n",
        "## The threshold's rise\n\n![Threshold against time](threshold.png)\n",
        f"## Table II: the top 7 of Table I\n\n{_table_ii()}",
        f"## Table III: the data sets, as set and as realised\n\n{_table_iii(records)}",
    ]
    write_text(out / "report.md", "\n".join(sections))
    return "\n".join(f"{n}. {row.verdict}: {row.claim} ({row.evidence})" for n, row in enumerate(judged, 1))


def _table_ii() -> str:
    result = tus.mine(tus.datasets.load("paper"), 7, algorithm="tus")
    return tables.markdown(("ID", "Pattern", "Utility"), ((n, p, p.utility) for n, p in enumerate(result, 1)))


def _table_iii(records: list[Record]) -> str:
    datasets = {record["config"]["dataset"]["label"]: record for record in records if "data" in record}
    rows = [[name, *(r["config"]["dataset"].get(name, "") for r in datasets.values())] for name in "CTSIDN"]
    rows += [[name.replace("_", " "), *(f"{r['data'][name]:,}" for r in datasets.values())] for name in _REALISED]
    return tables.markdown(("", *datasets), rows)
