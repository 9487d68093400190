"""Which command, code and machine a report's records come from."""

from ..answers import Record
from ..provenance import describe_machine
from .claims import listed


def origin_of(records: list[Record], command: str) -> str:
    commits = [short_commit(record) for record in records if record.get("commit")]
    hashes, machines = ([each(record) for record in records] for each in (lambda r: r["code"]["sources"], _machine))
    commit = f" at commit {_distinct(commits)}" if commits else ""
    return f"Written by `{command}`{commit}, with the source hash {_distinct(hashes)}, on {_distinct(machines)}.\n"


def short_commit(record: Record) -> str:
    commit = record.get("commit") or "-"
    return str(commit[:10] + commit[40:])  # after its digits comes a mark of edits, if any


def _machine(record: Record) -> str:
    return describe_machine(record["machine"])


def _distinct(texts: list[str]) -> str:
    return listed(list(dict.fromkeys(texts)))
