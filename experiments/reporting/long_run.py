"""What `make long-run` writes: claim 6, under a long limit."""

from pathlib import Path

from tus.internal import write_text

from ..answers import Record
from . import claims, tables
from .origin import origin_of
from .reproduction import plain_runs


def publish(records: list[Record], out: Path) -> str:
    tables.write_csv(records, out / "runs.csv", "mining")
    by_time, by_records = (claims.judge(plain_runs(records), measure)[5] for measure in claims.MEASURES)
    said = f"{by_time.claim}: {by_time.verdict}. {by_time.reason} {by_records.reason}"
    table = tables.sweep_runs(records).publish(out, "long_run")
    write_text(
        out / "report.md", "\n".join(["# A long run on BMS\n", f"{said}\n", origin_of(records, "make long-run"), table])
    )
    return said
