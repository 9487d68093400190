"""Time and peak memory of two trees, measured in turn by airspeed velocity."""

import json
import os
import re
import shutil
import subprocess
import sys
from collections.abc import Callable, Iterable
from pathlib import Path

import pandas as pd

from tus.model.errors import InputError
from tus.storage import cache_dir

from . import workloads
from .trees import commit_of, git

Figures = dict[str, float]  # seconds or bytes, by benchmark
SLOWDOWN = 1.5


class Bench:
    """An asv project in a scratch folder. It builds nothing: each tree runs in this Python environment."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        (suite := folder / "benchmarks").mkdir()
        for name in ("__init__.py", "suite.py", "workloads.py"):
            shutil.copy(Path(__file__).with_name(name), suite)
        # asv files results under a commit, which a working tree lacks, so it gets a repository of its own.
        git(folder, "init", "-q", "-b", "main")
        git(folder, "-c", "user.name=tus", "-c", "user.email=", "commit", "-q", "--allow-empty", "-m", "scratch")
        (folder / "asv.conf.json").write_text(
            json.dumps({"version": 1, "repo": ".", "environment_type": "existing", "branches": ["main"]})
        )
        self._write_inputs()
        self._asv(folder, "machine", "--yes")

    def _write_inputs(self) -> None:
        workloads.baskets().write_spmf(self.folder / "baskets.txt")
        db = workloads.baskets(50_000)
        db.write_spmf(self.folder / "log.spmf")
        entries = db.entries[:300_000]
        sequences = db.sequence_start.searchsorted(entries["itemset"], "right")
        days = pd.to_datetime(entries["itemset"] - db.sequence_start[sequences - 1], unit="D")
        log = pd.DataFrame(
            {"sequence": sequences, "time": days, "item": entries["item"], "utility": entries["utility"] / 4}
        )
        log.to_csv(self.folder / "log.csv", index=False)
        log.to_parquet(self.folder / "log.parquet")
        log.head(8000).to_excel(self.folder / "log.xlsx", index=False)

    def _environment(self, tree: Path) -> dict[str, str]:
        folder = str(self.folder)
        settings = {"ASV_PYTHONPATH": str(tree), "TUS_REGRESS_INPUTS": folder, "OPENBLAS_NUM_THREADS": "1"}
        # asv keeps its machine file in the home folder.
        environment = {
            **os.environ,
            **settings,
            "PYTHONPATH": str(tree),
            "TUS_CACHE_DIR": str(cache_dir()),
            "HOME": folder,
        }
        environment.pop("PYTHONDONTWRITEBYTECODE", None)
        return environment

    def _asv(self, tree: Path, *arguments: str) -> subprocess.CompletedProcess[str]:
        command = [sys.executable, "-m", "asv", *arguments]
        return subprocess.run(
            command, cwd=self.folder, env=self._environment(tree), capture_output=True, text=True, check=False
        )

    def warm_up(self, tree: Path) -> None:
        """Compile the tree's kernels, so that no measurement includes that."""
        script = "import tus, benchmarks.workloads as w; w.baskets(9); tus.mine(tus.read('baskets.txt'), 5000)"
        environment = self._environment(tree)
        subprocess.run(
            [sys.executable, "-c", script], cwd=self.folder, env=environment, capture_output=True, check=False
        )

    def measure(self, tree: Path, selection: str, must_pass: bool) -> Figures:
        """The least of each selected benchmark's samples. One that may fail, and does, is absent."""
        shutil.rmtree(self.folder / "results", ignore_errors=True)
        options = ["--python=same", "--record-samples", "--launch-method=spawn", "--show-stderr"]
        commit = f"--set-commit-hash={commit_of(self.folder, 'HEAD')}"
        done = self._asv(tree, "run", *options, commit, f"--bench={selection}")
        if done.returncode and must_pass:
            raise InputError(f"a benchmark failed:\n{done.stdout}{done.stderr}")
        figures = {}
        for file in (self.folder / "results").glob("*/*-*.json"):
            stored = json.loads(file.read_text())
            for name, cells in stored["results"].items():
                row = dict(zip(stored["result_columns"], cells, strict=False))
                samples = row.get("samples") or [None] * len(row["params"][0])
                for case, value, times in zip(row["params"][0], row["result"] or [], samples, strict=False):
                    if pd.notna(value):
                        figures[f"{name.removeprefix('suite.')}({case})"] = min(times or [value])
        return figures


def interleave(measure: Callable[[Path, str], Figures], trees: list[Path], selections: Iterable[str]) -> list[Figures]:
    """One round for each selection, in alternating order. Noise only ever adds, so the least is kept."""
    least: dict[Path, Figures] = {tree: {} for tree in trees}
    for turn, selection in enumerate(selections):
        for tree in trees[:: -1 if turn % 2 else 1]:
            for name, value in measure(tree, selection).items():
                least[tree][name] = min(value, least[tree].get(name, value))
    return list(least.values())


def compare(
    measure: Callable[[Path, str], Figures], head: Path, base: Path | None
) -> tuple[Figures, Figures, list[str]]:
    """The figures of the head and of the base, and the slowdowns that a second measurement confirmed."""
    if base is None:
        return measure(head, "."), {}, []
    now, then = interleave(measure, [head, base], ["."])
    suspects = _slower(now, then)
    if not suspects:
        return now, then, []
    again = interleave(measure, [base, head], ["|".join(map(re.escape, suspects))] * 3)
    return now | again[1], then | again[0], [name for name in _slower(again[1], again[0]) if name in suspects]


def _slower(now: Figures, then: Figures) -> list[str]:
    return [name for name in now if name in then and now[name] > SLOWDOWN * then[name]]
