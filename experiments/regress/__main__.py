"""Compares this tree's work with the baseline, and its time and memory with a base commit's."""

import argparse
import json
import sys
from datetime import UTC, datetime
from pathlib import Path
from tempfile import TemporaryDirectory

from tus.model.errors import InputError
from tus.writers.display import align

from .. import records
from ..answers import Record
from ..provenance import code_version, machine
from . import counters, history, timing, trees

_WORTH_A_WORD = 1.15


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--base", help="the commit to compare time and memory with")
    parser.add_argument("--accept", action="store_true", help="make the present counters the baseline")
    parser.add_argument("--history", type=Path, default=Path("runs/history.jsonl"))
    arguments = parser.parse_args()
    if arguments.accept:
        counters.accept()
        return 0
    repository = Path.cwd()
    base = trees.find_base(repository, arguments.base)
    counts = counters.count()
    failures = counters.compare(counts, json.loads(counters.BASELINE.read_text()))
    print(f"Work counters: {len(counts)} runs, {len(failures)} failures")
    now, then, slower = _time(repository, base)
    print(f"Against {base:.8}:" if then else "No earlier commit to compare with; time and memory are only recorded:")
    print(_table(now, then, slower))
    failures += [f"{name}: {now[name] / then[name]:.2f} times the base, in two measurements" for name in slower]

    commit = (trees.commit_of(repository, "HEAD") or "none")[:8] + "+edits" * trees.has_edits(repository)
    entry: Record = {"commit": commit, "date": datetime.now(UTC).isoformat(timespec="seconds"), "base": base}
    entry |= {"code": code_version(), "machine": machine(), "figures": now, "base_figures": then, "counters": counts}
    history.append(arguments.history, entry)
    history.plot(records.load(arguments.history), arguments.history.with_suffix(".png"))
    print("\n".join(f"FAILED {failure}" for failure in failures) or "No regression.")
    return int(bool(failures))


def _time(repository: Path, base: str | None) -> tuple[timing.Figures, timing.Figures, list[str]]:
    with TemporaryDirectory() as scratch:
        bench, head, old = timing.Bench(Path(scratch)), Path(scratch, "head"), Path(scratch, "base")
        trees.stage(repository, None, head)
        has_base = base is not None and trees.stage(repository, base, old)
        for tree in (head, old) if has_base else (head,):
            bench.warm_up(tree)

        def measure(tree: Path, selection: str) -> timing.Figures:
            return bench.measure(tree, selection, must_pass=tree == head)

        return timing.compare(measure, head, old if has_base else None)


def _table(now: timing.Figures, then: timing.Figures, slower: list[str]) -> str:
    def cells(name: str, scale: float) -> tuple[str, str]:
        ratio = f"{now[name] / then[name]:.2f}" if name in now and name in then else "-"
        return f"{now[name] * scale:.0f}" if name in now else "-", ratio

    rows = [("", "ms", "ratio", "MB", "ratio", "")]
    for time in (name for name in now if "time_of" in name):
        pair = (time, time.replace("time_of", "peakmem_of"))
        worse = any(now[name] > _WORTH_A_WORD * then[name] for name in pair if name in now and name in then)
        remark = "FAILED" if set(pair) & set(slower) else "worse" if worse else ""
        rows.append((history.label(time), *cells(pair[0], 1e3), *cells(pair[1], 1e-6), remark))
    return align(rows).rstrip()


if __name__ == "__main__":
    try:
        sys.exit(main())
    except InputError as error:
        sys.exit(f"regress: {error}")
