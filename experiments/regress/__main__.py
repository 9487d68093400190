"""Compares this tree's work with the baseline, and its time and memory with a base commit's."""

import argparse
import sys
from datetime import UTC, datetime
from pathlib import Path

from tus import InputError
from tus.internal import align

from ..answers import Record
from ..provenance import code_version, machine
from ..reporting import tables
from . import comparison, counters, history, trees


def main(argv: list[str] | None = None) -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--base", help="the commit to compare time and memory with")
    parser.add_argument(
        "--last-passed", action="store_true", help="compare with the history's last commit that passed, if any"
    )
    parser.add_argument("--accept", action="store_true", help="make the present counters the baseline")
    parser.add_argument("--history", type=Path, default=Path("runs/history.jsonl"))
    parser.add_argument("--redraw", action="store_true", help="only draw the history's plot")
    parser.add_argument("--summary", type=Path, help="a file to add the outcome to, as Markdown")
    arguments = parser.parse_args(argv)
    if arguments.accept:
        counters.accept()
    elif arguments.redraw:
        history.redraw(arguments.history)
    else:
        return _check(Path.cwd(), arguments.base, arguments.last_passed, arguments.history, arguments.summary)
    return 0


def _check(
    repository: Path, requested_base: str | None, is_after_passed: bool, history_file: Path, summary: Path | None
) -> int:
    passed = history.passed_commits(history.load(history_file)) if is_after_passed else []
    base = trees.latest_before_head(repository, passed) or trees.find_base(repository, requested_base)
    counts = counters.count()
    failures = counters.compare(counts, counters.accepted())
    print(work := f"Work counters: {len(counts)} runs, {len(failures)} failures", flush=True)
    measured = comparison.measure(repository, base)
    failures += measured.failures()

    alone = "No earlier commit to compare with; time and memory are only recorded:"
    heading = f"Against {base:.8}:" if measured.base_peaks else alone
    verdicts = [f"FAILED {failure}" for failure in failures] or ["No regression."]
    print(heading, align([comparison.HEADER, *measured.rows()]).rstrip(), *verdicts, sep="\n")
    if summary:
        table = tables.markdown(comparison.HEADER, measured.rows())
        with summary.open("a", encoding="utf-8") as file:
            print("## Regression checks", work, heading, table, *verdicts, sep="\n\n", file=file)

    commit = (trees.commit_of(repository, "HEAD") or "none")[: history.COMMIT_DIGITS]
    commit += "+edits" if trees.has_edits(repository) else ""
    entry: Record = {"commit": commit, "date": datetime.now(UTC).isoformat(timespec="seconds"), "base": base}
    entry |= {"code": code_version(), "machine": machine(), "counters": counts, "passed": not failures}
    history.append(history_file, entry | measured.figures())
    history.redraw(history_file)
    return int(bool(failures))


if __name__ == "__main__":
    try:
        sys.exit(main())
    except (InputError, OSError) as error:
        sys.exit(f"regress: {error}")
    except KeyboardInterrupt:
        sys.exit(130)
