"""One self-contained page, for someone who does not run tus."""

import base64
import hashlib
from collections.abc import Iterable
from decimal import Decimal
from pathlib import Path
from typing import Any

from ..model.amounts import to_text
from ..model.errors import counted
from ..model.findings import Profile, Report
from ..model.pattern import printable
from ..model.ranking import Ranking
from .display import distinct_labels, shorten
from .question import headline
from .rows import rows_of

_BARS = 15
_WAITS_SHOWN = 12
_LABEL_WIDTH, _PATTERN_WIDTH, _NAME_WIDTH = 140, 1200, 80


def _text(value: Any) -> str:
    from html import escape

    return escape(printable(str(value)))


def _tags(tag: str, texts: Iterable[Any]) -> str:
    return "".join(f"<{tag}>{_text(text)}</{tag}>" for text in texts)


def _grouped(number: str) -> str:
    return number if "e" in number else f"{Decimal(number):,f}"


def report_text(report: Report) -> str:
    ranking = report.ranking
    style, script = (Path(__file__).with_name(f"report.{ending}").read_text("utf-8") for ending in ("css", "js"))
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    rows, title = rows_of(ranking), _text(headline(ranking))
    listed = _chart(ranking, rows) + _table(report, rows) if rows else "<p>No pattern was found.</p>"
    return f"""<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy"
 content="default-src 'none'; img-src data:; style-src 'unsafe-inline'; script-src 'sha256-{digest}'">
<link rel="icon" href="data:,">
<title>{title}</title>
<style>{style}</style>
</head>
<body>
<h1>{title}</h1>
{_introduction(report)}
{listed}
<h2>How to read this</h2>
{_glossary(ranking)}
<script>{script}</script>
</body>
</html>
"""


def _introduction(report: Report) -> str:
    ranking, facts, said = report.ranking, report.ranking.data_facts, report.conditions
    state = "<strong>Complete.</strong> The search ran to its end: no pattern that ranks higher is missing."
    if not ranking.complete:
        state = "<strong>Incomplete.</strong> The search was stopped early, so better patterns may be missing."
    data = []
    if facts.keys() >= {"sequences", "events", "items"}:
        span = f", from {facts['first']} to {facts['last']}" if "first" in facts else ""
        sizes = f"{counted(facts['sequences'], 'sequence')} with {counted(facts['events'], 'event')}"
        data.append(f"The data has {sizes} and {counted(facts['items'], 'different item')}{span}.")
    if any(ranking.db.row_counts):
        data.append(f"In reading it: {ranking.db.row_counts}.")
    if report.summary:
        data += str(report.summary).splitlines()
    return (
        f'<div class="state{"" if ranking.complete else " partial"}"><p>{state}</p>{_tags("p", ranking.notes)}</div>'
        + _tags("p", data)
        + (f"<p>Each pattern meets these conditions:</p><ul>{_tags('li', said)}</ul>" if said else "")
    )


def _chart(ranking: Ranking, rows: list[dict[str, str]]) -> str:
    scores, labels = (
        ranking.scores.values[:_BARS].tolist(),
        distinct_labels([row["pattern"] for row in rows[:_BARS]], _LABEL_WIDTH),
    )
    bars = "".join(
        f'<li>{_text(label)}<div class="track">'
        f'<span class="bar" style="width:{75 * score / max(*scores, 1):.1f}%"></span>'
        f"{_grouped(ranking.scores.format.text(score))}</div></li>\n"
        for label, score in zip(labels, scores, strict=True)
    )
    return f'<h2>The top {len(scores)} by {ranking.ranked_by}</h2>\n<ol class="chart">\n{bars}</ol>\n'


def _table(report: Report, rows: list[dict[str, str]]) -> str:
    ranking, names = report.ranking, list(report.ranking.columns)
    heads = "".join(f'<th scope="col"><button>{name}</button></th>' for name in ("rank", "pattern", *names))
    profiles, body = iter(report.profiles), []
    for row, label in zip(rows, distinct_labels([row["pattern"] for row in rows], _PATTERN_WIDTH), strict=True):
        place, pattern = row["rank"], f'<span class="name">{_text(label)}</span>'
        if profile := next(profiles, None):
            pattern = f"<details><summary>{pattern}</summary>{_details(ranking, profile)}</details>"
        cells = "".join(
            f'<td data-label="{name}" data-value="{row[name].replace("inf", "Infinity")}">{_grouped(row[name])}</td>'
            for name in names
        )
        body.append(f'<tr><td data-value="{place}">{place}</td><td class="pattern">{pattern}</td>{cells}</tr>\n')
    hint = " Open a pattern to see its main sequences and typical waits." if report.profiles else ""
    return (
        f"<h2>All {counted(len(rows), 'pattern')}</h2>\n<p>Choose a heading to sort by it.{hint}</p>\n"
        '<p><input type="search" placeholder="Filter by item" aria-label="Filter by item"> <output></output></p>\n'
        f"<table><thead><tr>{heads}</tr></thead><tbody>\n{''.join(body)}</tbody></table>\n"
    )


def _details(ranking: Ranking, profile: Profile) -> str:
    shares = (
        f"{shorten(str(name), _NAME_WIDTH)}: {_grouped(to_text(share, ranking.db.decimals))}"
        for name, share in profile.main_sequences
    )
    waits = ", then ".join(profile.waits[:_WAITS_SHOWN]) + (", ..." if len(profile.waits) > _WAITS_SHOWN else "")
    waits = f"Typical (median) wait between steps: {waits}." if waits else "It is a single step, so it has no waits."
    return f"{_tags('p', [waits])}<p>Main sequences, and what it earns in each:</p><ul>{_tags('li', shares)}</ul>"


def _glossary(ranking: Ranking) -> str:
    notes = [
        "A sequence is the history of one customer, visitor or the like, and a step is what happened at one time.",
        "A -> (B, C) means A, and at some later step B together with C.",
        *(f"{name.capitalize()} is {column.meaning}" for name, column in ranking.columns.items()),
        "Patterns can share events, so their utilities cannot be added up.",
    ]
    if checksum := ranking.data_facts.get("sha256"):
        notes.append(f"Made with tus, from data with the checksum {checksum[:16]}.")
    return f'<ul class="notes">{_tags("li", notes)}</ul>'
