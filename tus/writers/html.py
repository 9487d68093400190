"""One self-contained page, for someone who does not run tus. `report.html` is its template."""

import base64
import hashlib
from functools import cache, lru_cache
from itertools import product
from pathlib import Path
from typing import Any

import jinja2
import numpy as np
from markupsafe import Markup

from ..model.durations import unit_words, wait_words
from ..model.errors import counted
from ..model.extensions import item_of, make_extension, opens_itemset
from ..model.findings import Report
from ..model.origin import origin_in
from ..model.pattern import TEXT, printable
from ..model.ranking import RETIRED_TEST
from ..native import Array
from .labels import Token, labels_of
from .report_words import Words

_BARS = 15
_NAMES_REMEMBERED = 4096
_LABEL_WIDTH = 150
_PATTERN_WIDTH, _HEADING_WIDTH = 22, 6.5  # rem; the first with the ranks and the margins
_NOTATION = TEXT._replace(between_itemsets=" \u2192 ")


@cache
def _template() -> jinja2.Template:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    marks = {ends: Token(None, "", *ends).marks(_NOTATION) for ends in product((False, True), repeat=2)}
    environment.filters |= {
        "printable": lambda name: printable(str(name)),
        "boxed": _boxed,
        "word": _word,
        "counted": counted,
        "wait": wait_words,
        "marks": lambda token: marks[token.opens, token.closes],
    }
    return environment.get_template("report.html")


@lru_cache(_NAMES_REMEMBERED)
def _boxed(name: str) -> Markup:
    return Markup('<bdi class="item">{}</bdi>').format(printable(name))


def _word(token: Token) -> Markup:
    return Markup('<span class="left-out">{}</span>').format(token.text) if token.item is None else _boxed(token.text)


def report_text(report: Report) -> str:
    ranking, words, folder = report.ranking, Words(report), Path(__file__).parent
    script, used = (folder / "report.js").read_text("utf-8"), ranking.patterns.used_items()
    rows = _rows(report, words, used)
    return _template().render(
        ranking=ranking,
        report=report,
        words=words,
        terms=words.terms,
        rows=rows,
        origin=origin_in(ranking.data_facts),
        unit=unit_words(words.terms),
        table_width=_table_width(rows),
        items={code: ranking.db.items[code] for code in used.tolist()},
        bars=_BARS,
        retired_test=RETIRED_TEST,
        script=script,
        script_digest=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )


def _table_width(rows: list[dict[str, Any]]) -> float:
    """In rem: the least in which the pattern has room beside its figures. A narrower page puts those below it."""
    columns = zip(*(row["cells"].values() for row in rows), strict=True)
    return _PATTERN_WIDTH + sum(max(_HEADING_WIDTH, 1 + 0.6 * max(len(text) for _, text in each)) for each in columns)


def _rows(report: Report, words: Words, used: Array) -> list[dict[str, Any]]:
    ranking, items = report.ranking, report.ranking.db.items
    cells = {name: list(zip(each.texts(), words.cells(each), strict=True)) for name, each in ranking.columns.items()}
    best, rows = max(int(ranking.scores.values.max(initial=0)), 1), []
    for place, label in enumerate(labels_of(ranking.patterns, items, _LABEL_WIDTH)):
        extensions, profile = ranking.patterns[place], report.profiles[place] if place < len(report.profiles) else None
        rows.append(
            {
                "rank": ranking.ranks[place],
                "is_final": ranking.complete or ranking.scores.values[place] > ranking.bound_score,
                "label": label,
                # For the script: each item's place among the page's, doubled, plus 1 if it opens a step.
                "extensions": make_extension(
                    np.searchsorted(used, item_of(extensions)), opens_itemset(extensions)
                ).tolist(),
                "elements": ranking.itemsets_at(place),
                "cells": {name: column[place] for name, column in cells.items()},
                "share": max(int(ranking.scores.values[place]), 0) / best,
                "profile": profile,
            }
        )
    return rows
