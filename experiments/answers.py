"""Reads a miner's answer into one form, and reduces it to digests."""

import json
import re
from collections.abc import Iterable
from fractions import Fraction
from pathlib import Path
from typing import Any

from tus import InputError, Result
from tus.internal import each_item, ranking_text

from .fingerprint import fingerprint

Record = dict[str, Any]  # what is kept of one run, or a part of that
Settings = dict[str, Any]  # a Hydra config, or a part of one
Patterns = list[tuple[Any, str]]  # each score, with amounts in the data's units, and with numbered items as in "1 4|2"

_TAGS = {"support": "SUP", "occasions": "OCCASIONS", "average": "AVERAGE", "excess": "EXCESS"}
_SCORE_DIGITS = 6  # to which a score that is no whole number is compared
CANDIDATES = r"(?im)^[^\d\n]*\bcandidates?\b[^\d\n]*(\d[\d,]*)\s*$"  # a line such as "Candidates: 1,234"
PATTERNS_FILE = "patterns.json"


class UnreadableAnswerError(Exception):
    """A miner ended, but what it gave is not an answer."""


def label_in(record: Record) -> str:
    """Of its algorithm, with the strategies that were switched on beside that one's own."""
    algorithm = record["config"]["algorithm"]
    return label_with(algorithm, record.get("plus_labels", each_item(algorithm.get("plus"))))


def label_with(algorithm: Settings, added: Iterable[Any]) -> str:
    return " + ".join(map(str, [algorithm["label"], *added]))


def spmf_form(rank_by: Any = None) -> Settings:
    """How SPMF lists patterns. A measure that has no tag here is compared by its utilities."""
    line = rf"(?P<pattern>[^#\n]*)(?: #.*)? #{_TAGS.get(rank_by, 'UTIL')}: (?P<utility>-?[\d.]+)(?: #.*)?"
    return {"line": line, "between_itemsets": " -1"}


def comparable(score: Any) -> int | float:
    rounded = round(Fraction(score), _SCORE_DIGITS)
    return int(rounded) if rounded.denominator == 1 else float(rounded)


def spell(itemsets: Iterable[Iterable[Any]]) -> str:
    ordered = (sorted(map(str, items), key=lambda number: (len(number), number)) for items in itemsets)
    return "|".join(" ".join(items) for items in ordered if items)


def parse(listing: str, how: Settings) -> Patterns:
    patterns = []
    try:
        for line in re.finditer(f"^{how['line']}$", listing, re.MULTILINE):
            itemsets = (re.findall(r"\d+", text) for text in line["pattern"].split(how["between_itemsets"]))
            score = line["utility"]
            patterns.append((int(score) if score.isdigit() else comparable(score), spell(itemsets)))
    except (re.error, LookupError, ValueError) as error:
        raise InputError(
            f"`answer` needs `between_itemsets`, and a `line` with the groups `pattern` and `utility`: {error}"
        ) from error
    if listing.strip() and not patterns:
        raise UnreadableAnswerError(f"the answer expression {how['line']} matches no line of the output")
    return patterns


def parse_count(printed: str, expression: str) -> int:
    try:
        return int(re.findall(expression, printed)[-1].replace(",", ""))
    except IndexError:
        raise UnreadableAnswerError(f"the answer expression {expression} matches nothing in the output") from None
    except (re.error, AttributeError, ValueError) as error:
        raise InputError(
            f"the answer expression {expression} needs one group, which matches a whole number: {error}"
        ) from error


def reported_candidates(printed: str, algorithm: Settings) -> Record:
    """An outside miner need not print them. Ours are those that are built, so any that it counts unbuilt come off."""
    how = algorithm.get("answer", {})
    unbuilt = sum(map(int, re.findall(how["unbuilt"], printed))) if "unbuilt" in how else 0
    try:
        return {"candidates": parse_count(printed, how.get("candidates", CANDIDATES)) - unbuilt}
    except UnreadableAnswerError:
        return {}


def patterns_of(result: Result) -> Patterns:
    return parse(ranking_text(result), spmf_form(result.ranked_by))


def summarise_result(result: Result) -> Record:
    return summarise(patterns_of(result))


def summarise(patterns: Patterns, items_run_together: bool = False) -> Record:
    """The count, ξ* and the digests."""
    summary = {
        "patterns": len(patterns),
        "threshold": min(patterns)[0] if patterns else None,
        "digest_unspaced": fingerprint(sorted((utility, text.replace(" ", "")) for utility, text in patterns)),
    }
    return summary if items_run_together else {**summary, "digest": fingerprint(sorted(patterns))}


def keep(patterns: Patterns, folder: Path) -> None:
    (folder / PATTERNS_FILE).write_text(json.dumps(patterns))


def kept(folder: Path) -> Patterns:
    return [(utility, text) for utility, text in json.loads((folder / PATTERNS_FILE).read_text())]
