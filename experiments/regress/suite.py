"""The benchmarks that airspeed velocity runs, in a folder of inputs that `timing` has written."""

import os
import subprocess
import sys
from pathlib import Path
from typing import Any

import tus

from . import workloads

INPUTS = Path(os.environ.get("TUS_REGRESS_INPUTS", ""))


class _Timed:
    number, repeat, rounds, warmup_time, timeout = 1, 4, 1, 0, 180

    def run(self, case: str, /) -> None:
        raise NotImplementedError

    def time_of(self, case: str) -> None:
        self.run(case)


class _Weighed(_Timed):
    def peakmem_of(self, case: str) -> None:
        self.run(case)


class Mine(_Weighed):
    params = (("fast", "tus", "naive", "naive_sru", "naive_insert", "naive_sort", "uspan"),)

    def setup(self, algorithm: str) -> None:
        self.db = tus.read(INPUTS / "baskets.txt")
        self.goal = workloads.goal(algorithm, tus.mine(self.db, workloads.K, threads=1).threshold)

    def run(self, algorithm: str) -> None:
        tus.mine(self.db, algorithm=algorithm, threads=1, **self.goal)


class Read(_Weighed):
    params = (("spmf", "csv", "parquet", "xlsx"),)

    def run(self, kind: str) -> None:
        names = () if kind == "spmf" else ("sequence", "time", "item", "utility")
        columns: dict[str, Any] = {name: name for name in names}
        tus.read(INPUTS / f"log.{kind}", **columns)


class Generate(_Weighed):
    params = (("quest",),)

    def run(self, _: str) -> None:
        workloads.baskets(15_000)


class Command(_Timed):
    params = (("--help", "mine --dataset paper -k 7"),)

    def run(self, arguments: str) -> None:
        subprocess.run([sys.executable, "-P", "-m", "tus", *arguments.split()], check=True, capture_output=True)
