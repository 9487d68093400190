"""Compares the answers of different miners, and says how they differ."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from fractions import Fraction
from pathlib import Path

import tus
from tus.internal import RANK_BY, figures_of, to_text

from ..answers import Patterns, Record, Settings, comparable, kept, label_in
from ..fingerprint import fingerprint
from .data import Data, reopen
from .questions import COUNTS, describe, question_of, score_decimals, timed
from .settings import is_outside

_COMPARED = ("patterns", "digest_unspaced", "digest")
_SHOWN = 5  # of each kind


def disagreements(records: Iterable[Record], runs: Path | None = None) -> list[str]:
    """A text for each run whose answer differs from another's. It lists patterns if `runs` still has the outputs."""
    questions = defaultdict(list)
    for record in records:
        if record["status"] == "ok" and not _is_excused(record):
            data = [record["data"].get(fact) for fact in ("sha256", "names", "decimals", "times")]
            data += [record.get("baseline"), record["config"]["algorithm"].get("answer", {}).get("of")]
            questions[fingerprint([data, question_of(record["config"])])].append(record)
    texts = []
    for answers in questions.values():
        trusted = max(answers, key=_trust)
        for other in answers:
            if any(trusted[field] != other[field] for field in _COMPARED if field in trusted and field in other):
                config = trusted["config"]
                asked = f"{config['dataset']['label']}, {describe(question_of(config))}"
                lines = [f"{asked}: {_count(other)}, against {_count(trusted)}", *_details(trusted, other, runs)]
                texts.append("\n  ".join(lines))
    return texts


def _trust(record: Record) -> tuple[bool, ...]:
    algorithm = record["config"]["algorithm"]
    return not is_outside(algorithm), algorithm["name"] == "cli", "digest" in record, "digest_unspaced" in record


def _count(record: Record) -> str:
    return f"{record['patterns']} patterns from {record['config']['algorithm'].get('miner') or label_in(record)}"


def _is_excused(record: Record) -> bool:
    algorithm, claim = record["config"]["algorithm"], {name: record[name] for name in ("threshold", "patterns")}
    return bool(algorithm.get("inexact")) or claim in algorithm.get("known_miscounts", [])


def _details(trusted: Record, other: Record, runs: Path | None) -> list[str]:
    if runs is None or "output" not in trusted or "output" not in other:
        return []
    where = f"its output is in {runs / other['output']}"
    if "digest_unspaced" not in other:
        return [where]
    try:
        expected, given = (kept(runs / record["output"]) for record in (trusted, other))
        data = reopen(trusted["data"], runs)
        return [*differences(expected, given, data, trusted["config"], "digest" not in other), where]
    except OSError, ValueError:
        return ["the outputs are gone: run it with fresh=true to see the patterns"]


def differences(expected: Patterns, given: Patterns, data: Data, question: Settings, run_together: bool) -> list[str]:
    """The first few patterns that `given` lacks, adds or values wrongly, each with its true score."""
    if run_together:
        spaced = defaultdict(list)
        for utility, text in expected:
            spaced[utility, text.replace(" ", "")].append(text)
        by_text = {text.replace(" ", ""): text for _, text in expected}
        given = [(u, spaced[u, text].pop() if spaced[u, text] else by_text.get(text, text)) for u, text in given]
    absent, surplus = Counter(expected) - Counter(given), Counter(given) - Counter(expected)
    if not absent and not surplus:
        return []
    decimals, rank_by = score_decimals(question, data.facts), question.get("rank_by")
    figure = rank_by if rank_by in RANK_BY else "utility"
    is_excess = any(question.get(name) is not None for name in ("against", "outcome"))
    figure = "excess" if is_excess else figure
    misvalued = {text for _, text in absent} & {text for _, text in surplus}
    known = {text: score for score, text in expected}
    well_valued = known.keys() - misvalued
    kinds = {
        "missing": [row for row in absent if row[1] not in misvalued],
        "extra": [row for row in surplus if row[1] not in known],
        "repeated": [row for row in surplus if row[1] in well_valued],
        f"wrong {figure}": [row for row in surplus if row[1] in misvalued],
    }
    db, lines = timed(tus.read(data.file), question, data.file), []
    for kind, rows in kinds.items():
        for utility, text in sorted(rows, reverse=True)[:_SHOWN]:
            itemsets = [[int(number) for number in items.split()] for items in text.split("|") if items]
            named = tus.Pattern(tuple(tuple(data.items.get(n, n) for n in items) for items in itemsets), 0, 0)
            true = _true_score(db, itemsets, question) if itemsets else 0
            claim = "" if kind == "missing" else f"given {_amount(utility, decimals)}, "
            doubt = " if each number is one item" if run_together and text not in known else ""
            truth = f"true {figure} {_amount(true, decimals)}"
            if is_excess:  # that is known only of the patterns that pass
                truth = f"true excess {_amount(known[text], decimals)}" if text in known else "no finding"
            lines.append(f"{kind}: {named} ({claim}{truth}{doubt})")
        if len(rows) > _SHOWN:
            lines.append(f"{kind}: {len(rows) - _SHOWN:,} more")
    return lines


def _true_score(db: tus.Database, itemsets: list[list[int]], question: Settings) -> int | float:
    rank_by, figures = question.get("rank_by"), figures_of(db, itemsets, question)
    if rank_by in COUNTS:
        return figures[rank_by]
    return comparable(Fraction(figures["utility"], sum(map(len, itemsets)) if rank_by == "average" else 1))


def _amount(units: int | float, decimals: int) -> str:
    return to_text(units, decimals) if isinstance(units, int) else f"{units / 10**decimals:.15g}"
