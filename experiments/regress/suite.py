"""The benchmarks. They also run against the base commit, so they use public names only."""

import os
import subprocess
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import tus

from . import workloads

Benchmark = Callable[[], object]
_COLUMNS: dict[str, Any] = {name: name for name in ("sequence", "time", "item", "utility")}
_QUESTIONS: dict[str, dict[str, Any]] = {
    "within": {"k": workloads.K, "within": 3, "min_itemsets": 2},
    "against": {"k": 100, "against": "order", "max_length": 3},
    "diverse": {"k": 10, "diverse": True},
    **{name: {"k": workloads.K, "rank_by": name} for name in ("support", "occasions", "average")},
    "baskets": {"k": 20, "against": "baskets", "max_length": 3},
}


def write_inputs(folder: Path) -> None:
    """Sized so that a benchmark takes tens of milliseconds, in which a shared machine's speed changes little."""
    import pandas as pd

    workloads.baskets().write_spmf(folder / "baskets.txt")
    workloads.baskets(600).write_spmf(folder / "few_baskets.txt")
    workloads.part_of_ds1().write_spmf(folder / "ds1.txt")
    db = workloads.baskets(20_000)
    db.write_spmf(folder / "log.spmf")
    entries = db.entries[:80_000]
    sequences = db.sequence_start.searchsorted(entries["itemset"], "right")
    days = pd.to_datetime(entries["itemset"] - db.sequence_start[sequences - 1], unit="D")
    log = pd.DataFrame(
        {"sequence": sequences, "time": days, "item": entries["item"], "utility": entries["utility"] / 4}
    )
    log.head(50_000).to_csv(folder / "log.csv", index=False)
    log.head(20_000).to_json(folder / "log.jsonl", orient="records", lines=True, date_format="iso")
    messy = log.head(30_000).assign(quantity=[3, 2, 1, 4, -1] * 6000, sequence=log["sequence"].mask(log.index % 9 == 0))
    messy.to_csv(folder / "messy.csv", index=False)
    log.to_parquet(folder / "log.parquet")
    log.head(3000).to_excel(folder / "log.xlsx", index=False)


def _mine(algorithm: str) -> Benchmark:
    file, k = ("baskets.txt", workloads.K) if algorithm == "fast" else ("few_baskets.txt", 30)
    db = tus.read(file)
    goal = workloads.goal(algorithm, tus.mine(db, k, ties=workloads.TIES, threads=1).threshold, k)
    return partial(tus.mine, db, algorithm=algorithm, threads=1, **goal)


def _mine_ds1(way: str) -> Benchmark:
    db, threads = tus.read("ds1.txt"), 2 if way == "DS1 on two threads" else 1

    def mine() -> None:
        if threads > 1 and sys.platform == "linux":  # the other benchmarks share one core
            one_core = os.sched_getaffinity(0)
            os.sched_setaffinity(0, range(os.cpu_count() or 1))
        tus.mine(db, 100, threads=threads)
        if threads > 1 and sys.platform == "linux":
            os.sched_setaffinity(0, one_core)

    return mine


def _read(kind: str) -> Benchmark:
    return partial(tus.read, f"log.{kind}", **({} if kind == "spmf" else _COLUMNS))


def _read_messy(_: str) -> Benchmark:
    options: dict[str, Any] = {"utility": None, "quantity": "quantity", "price": "utility", "skip_missing": True}
    return partial(tus.read, "messy.csv", **_COLUMNS | options)


def _ask(keyword: str) -> Benchmark:
    return partial(tus.mine, tus.read("baskets.txt"), threads=1, **_QUESTIONS[keyword])


def _before_outcome(_: str) -> Benchmark:
    db = tus.read("baskets.txt")
    return partial(
        tus.mine, db, 20, outcome={name + 1: name % 3 == 0 for name in range(len(db))}, max_length=3, threads=1
    )


def _insertion(_: str) -> Benchmark:
    return partial(tus.mine, workloads.groceries(), 100, max_length=4, threads=1)


def _hand_on(way: str) -> Benchmark:
    result = tus.mine(tus.read("baskets.txt"), workloads.K, threads=1)
    if way == "load":
        load = partial(tus.load, "result.json")  # first, so that a tree without it writes nothing
        result.write("result.json")
        return load
    if way == "transform":
        return partial(result.transform, result.db)
    result.steps(result[0])  # a tree without this writes a page that follows no step, which is less work
    return partial(result.write, os.devnull, "html")


def _generate(_: str) -> Benchmark:
    return workloads.baskets


def _command(arguments: str) -> Benchmark:
    command = [sys.executable, "-P", "-m", "tus", *arguments.split()]
    return partial(subprocess.run, command, check=True, capture_output=True)


_GROUPS = (
    ("Mine", _mine, ("fast", "tus", "naive", "naive_sru", "naive_insert", "naive_sort", "uspan")),
    ("Mine", _mine_ds1, ("DS1", "DS1 on two threads")),
    ("Read", _read, ("spmf", "csv", "parquet", "xlsx", "jsonl")),
    ("Read", _read_messy, ("returns",)),
    ("Ask", _ask, tuple(_QUESTIONS)),
    ("Ask", _before_outcome, ("outcome",)),
    ("Dense", _insertion, ("groceries",)),
    ("Result", _hand_on, ("transform", "report with steps", "load")),
    ("Generate", _generate, ("quest",)),
    ("Command", _command, ("--help", "mine --dataset paper -k 7")),
)
# Call a setup in the folder of inputs. It returns what is to be timed.
SETUPS = {f"{group} {case}": partial(setup, case) for group, setup, cases in _GROUPS for case in cases}
WEIGHED = [name for name in SETUPS if not name.startswith("Command")]
