"""Which command, code and machine a report's records come from."""

from collections.abc import Iterable

from ..answers import Record
from ..provenance import describe_machine
from .claims import listed


def origin_of(records: list[Record], command: str) -> str:
    # After a commit's 40 digits comes a mark of edits, if any.
    commits = _distinct(each[:10] + each[40:] for record in records if (each := record.get("commit")))
    hashes = _distinct(record["code"]["sources"] for record in records)
    machines = _distinct(describe_machine(record["machine"]) for record in records)
    commit = f" at commit {commits}" if commits else ""
    return f"Written by `{command}`{commit}, with the source hash {hashes}, on {machines}.\n"


def _distinct(texts: Iterable[str]) -> str:
    return listed(list(dict.fromkeys(texts)))
