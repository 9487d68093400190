"""The stored form of run records and of the runtime history: one JSON object a line, versioned and sealed."""

import json
import sys
from collections.abc import Iterable
from pathlib import Path

from tus import InputError
from tus.internal import write_text

from .answers import Record
from .fingerprint import fingerprint

FORMAT_VERSION = 1  # of run records; the history has its own


def to_line(record: Record, version: int = FORMAT_VERSION) -> str:
    record = {"format": version, **record}
    return json.dumps({**record, "seal": fingerprint(record)}, ensure_ascii=False) + "\n"


def save(path: Path, records: Iterable[Record]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    write_text(path, "".join(map(to_line, records)))


def load(path: Path, version: int = FORMAT_VERSION) -> list[Record]:
    """The records in a file. A damaged line is reported and passed over."""
    records = []
    for number, line in enumerate(path.read_bytes().splitlines() if path.exists() else [], 1):
        try:
            record = json.loads(line)
            intact = record.pop("seal") == fingerprint(record)
        except ValueError, KeyError, AttributeError, TypeError:
            intact = False
        if not intact:
            print(f"{path}, line {number}: the record is damaged, and is not used", file=sys.stderr)
        elif record["format"] > version:
            raise InputError(f"{path} was written by a later release (format {record['format']}): upgrade tus")
        else:
            records.append(record)
    return records
