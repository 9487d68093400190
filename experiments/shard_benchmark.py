"""Times a generated log in shards: beside the same log whole, on one and two Dask workers, and by estimate on 64.

A Dask worker has one core to itself. The estimate carries out the real tasks on one core, and then gives each in turn
to the first free one of 64. It takes the disk to be as quick for 64 as for one.
"""

import argparse
import heapq
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from multiprocessing import get_context
from pathlib import Path
from typing import Any

import psutil

import tus
from tus.database import as_public
from tus.generators.receipts import COLUMNS, write_receipts
from tus.model.shards import Runner
from tus.model.signatures import options_of
from tus.readers.files import Input
from tus.readers.options import LogFormat
from tus.readers.shards import read_shards

from .cluster_speedup import ROUND_TRIP_SECONDS
from .reporting.tables import figure, markdown

K, MAX_LENGTH, MANY_WORKERS = 20, 3, 64
PARTS = ("shards", "whole", "dask", "estimate")


def _command(file: Path, shards: int | None) -> tuple[float, float, str]:
    """The seconds and the peak GB of the whole process, and its list."""
    flags = [f"--{role}={name}" for role, name in COLUMNS.items()] + ([f"--shards={shards}"] if shards else [])
    flags += [f"-k{K}", f"--max-length={MAX_LENGTH}"]
    words = [sys.executable, "-m", "tus", "mine", str(file), "--format=csv", *flags]
    started = time.perf_counter()
    with subprocess.Popen(words, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as process:
        listed, (_, status, usage) = process.stdout and process.stdout.read(), os.wait4(process.pid, 0)
    if status:
        raise subprocess.CalledProcessError(status, "tus mine")
    return time.perf_counter() - started, usage.ru_maxrss * 1024 / 1e9, listed or ""


def _mined(file: Path, shards: int, client: Any = None) -> tus.Result:
    return tus.mine(tus.read(file, **COLUMNS, shards=shards, client=client), K, max_length=MAX_LENGTH)


def _keep_to_core(core: int) -> None:
    for thread in psutil.Process().threads():
        os.sched_setaffinity(thread.id, [sorted(os.sched_getaffinity(os.getppid()))[core]])


def _on_dask(file: Path, small: Path, shards: int, workers: int) -> float:
    from distributed import Client

    with Client(n_workers=workers, threads_per_worker=1, host="127.0.0.1", dashboard_address=None) as client:
        for core, address in enumerate(client.nthreads()):
            client.run(_keep_to_core, core, workers=[address])
        _mined(small, 8, client)
        started = time.perf_counter()
        _mined(file, shards, client)
        return time.perf_counter() - started


@dataclass(frozen=True)
class _TimedRunner(Runner):
    rounds: list[list[float]] = field(default_factory=list)  # the seconds of each task

    @property
    def workers(self) -> list[int]:
        return [1] * MANY_WORKERS

    def _carried_out(self, tasks: Sequence[Callable[[], Any]]) -> Iterator[Any]:
        self.rounds.append(seconds := [])
        for task in tasks:
            started, outcome = time.perf_counter(), task()
            seconds.append(time.perf_counter() - started)
            yield outcome


def _estimate(file: Path, small: Path, shards: int) -> tuple[float, float, float]:
    """The seconds on one worker and on many, and those of them spent on the client."""
    _keep_to_core(0)
    _mined(small, 8)
    options = {name: each.default for name, each in options_of(tus.read).items()} | COLUMNS | {"shards": shards}
    runner, started = _TimedRunner(), time.perf_counter()
    tus.mine(as_public(read_shards(Input(file), LogFormat.checked(options), runner)), K, max_length=MAX_LENGTH)
    alone = time.perf_counter() - started
    together = on_client = alone - sum(map(sum, runner.rounds))
    for seconds in runner.rounds:
        ends = [0.0] * MANY_WORKERS
        for each in seconds:
            heapq.heapreplace(ends, ends[0] + each + ROUND_TRIP_SECONDS)
        together += max(ends)
    return alone, together, on_client


def _rows(file: Path, small: Path, shards: int, parts: list[str]) -> Iterator[tuple[str, str, str]]:
    lists = set()
    for part, count in (("shards", shards), ("whole", None)):
        if part in parts:
            _command(small, count)
            seconds, peak, listed = _command(file, count)
            lists.add(listed)
            yield f"{count} shards" if count else "Without shards", figure(seconds), f"{figure(peak)} GB"
    if len(lists) > 1:
        raise SystemExit("the lists with and without shards differ")
    if "dask" in parts:
        one, two = (_on_dask(file, small, shards, workers) for workers in (1, 2))
        yield "One Dask worker", figure(one), ""
        yield "Two Dask workers", figure(two), f"{figure(one / two)} times"
    if "estimate" in parts:
        with get_context("spawn").Pool(1) as pool:
            one, many, on_client = pool.apply(_estimate, (file, small, shards))
        yield (
            f"{MANY_WORKERS} workers, an estimate",
            figure(many),
            f"{figure(one / many)} times; {figure(on_client)} s on the client",
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=float, default=1e8)
    parser.add_argument("--shards", type=int, default=20)
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--folder", type=Path, help="keep the generated log here, for the next run")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary:
        files = {
            rows: Path(arguments.folder or temporary, f"receipts-{rows}.parquet")
            for rows in (int(arguments.rows), 10**6)
        }
        for rows, file in files.items():
            if not file.exists():
                write_receipts(file, rows)
        measured = _rows(files[int(arguments.rows)], files[10**6], arguments.shards, arguments.parts)
        print(markdown(("Run", "Seconds", "Peak memory, or speed-up"), list(measured)), end="")


if __name__ == "__main__":
    main()
