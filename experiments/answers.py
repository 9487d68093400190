"""Reduces an answer to a digest, and compares the answers of different miners."""

import re
from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from tus import Result
from tus.writers import spmf

from .fingerprint import fingerprint

Record = dict[str, Any]
_COMPARED = ("patterns", "digest_unspaced", "digest")
_SPMF = {"line": r"(?P<pattern>.*) #UTIL: (?P<utility>\d+)", "between_itemsets": " -1"}


def summarise_result(result: Result) -> Record:
    return summarise(spmf.ranking_text(result), "", _SPMF)


def summarise(listing: str, printed: str, how: Record) -> Record:
    """The count, ξ* and digests of the patterns in `listing`, or only the count that a miner has printed."""
    if "count" in how:
        counts = re.findall(how["count"], printed)
        return {"patterns": int(counts[-1]) if counts else -1}
    patterns = []
    for line in re.finditer(f"^{how['line']}$", listing, re.MULTILINE):
        itemsets = (re.findall(r"\d+", text) for text in line["pattern"].split(how["between_itemsets"]))
        patterns.append(
            (int(line["utility"]), "|".join(" ".join(sorted(items, key=int)) for items in itemsets if items))
        )
    summary = {
        "patterns": len(patterns),
        "threshold": min(patterns)[0] if patterns else None,
        "digest_unspaced": fingerprint(sorted((utility, text.replace(" ", "")) for utility, text in patterns)),
    }
    return summary if how.get("items_run_together") else {**summary, "digest": fingerprint(sorted(patterns))}


def disagreements(records: Iterable[Record]) -> list[str]:
    """One line for each run whose answer differs from another's to the same question."""
    questions = defaultdict(list)
    for record in records:
        if record["status"] == "ok" and not _is_known_miscount(record):
            questions[record["data"]["sha256"], record["config"]["k"], record["config"]["ties"]].append(record)
    lines = []
    for answers in questions.values():
        first = max(answers, key=lambda record: "digest" in record)
        for other in answers:
            if any(first[field] != other[field] for field in _COMPARED if field in first and field in other):
                config = first["config"]
                lines.append(f"{config['dataset']['label']}, k = {config['k']}: {_answer(first)}, but {_answer(other)}")
    return lines


def _answer(record: Record) -> str:
    label, digest = record["config"]["algorithm"]["label"], record.get("digest_unspaced", "not listed")
    return f"{label} gives {record['patterns']} patterns ({digest})"


def _is_known_miscount(record: Record) -> bool:
    claim = {"threshold": record["threshold"], "patterns": record["patterns"]}
    return claim in record["config"]["algorithm"].get("known_miscounts", [])
