"""Reduces an answer to a digest, and compares the answers of different miners."""

import hashlib
import re
from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from tus import Result
from tus.io.writers import as_spmf

Record = dict[str, Any]
_SPMF = {"line": r"(?P<pattern>.*) #UTIL: (?P<utility>\d+)", "between_itemsets": " -1"}


def summarise_result(result: Result) -> Record:
    return summarise(as_spmf(result), "", _SPMF)


def summarise(listing: str, printed: str, how: dict[str, str]) -> Record:
    """The count, ξ* and digest of the patterns in `listing`, or only the count that a miner has printed."""
    if "count" in how:
        counts = re.findall(how["count"], printed)
        return {"patterns": int(counts[-1]) if counts else None, "digest": None}
    patterns = []
    for line in re.finditer(f"^{how['line']}$", listing, re.MULTILINE):
        itemsets = (re.findall(r"\d+", text) for text in line["pattern"].split(how["between_itemsets"]))
        spelled = "|".join(" ".join(sorted(items)) for items in itemsets if items)
        patterns.append((int(line["utility"]), spelled))
    return {
        "patterns": len(patterns),
        "threshold": min(patterns)[0] if patterns else None,
        "digest": hashlib.sha256(repr(sorted(patterns)).encode()).hexdigest()[:16],
    }


def disagreements(records: Iterable[Record]) -> list[str]:
    """One line for each run whose answer differs from another's to the same question."""
    questions = defaultdict(list)
    for record in records:
        if record["status"] == "ok" and not _is_known_miscount(record):
            questions[record["data"]["sha256"], record["config"]["k"], record["config"]["ties"]].append(record)
    lines = []
    for answers in questions.values():
        first = max(answers, key=lambda record: record["digest"] is not None)
        for other in answers:
            if other["patterns"] != first["patterns"] or other["digest"] not in (None, first["digest"]):
                config = first["config"]
                lines.append(f"{config['dataset']['label']}, k = {config['k']}: {_answer(first)}, but {_answer(other)}")
    return lines


def _answer(record: Record) -> str:
    return f"{record['config']['algorithm']['label']} gives {record['patterns']} patterns ({record['digest']})"


def _is_known_miscount(record: Record) -> bool:
    claim = {"threshold": record["threshold"], "patterns": record["patterns"]}
    return claim in record["config"]["algorithm"].get("known_miscounts", [])
