"""JSON, with every digit of the utilities and a line for each pattern or match."""

import json
import os
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import chain
from typing import Any

from ..model.columns import Exact
from ..model.pattern import printable
from ..model.ranking import Ranking
from ..model.sheet import Sheet
from .explanation import Explanation

FORMAT_VERSION = 1
_PLACEHOLDER = os.urandom(16).hex()  # random, so that no item has this name


@dataclass(slots=True)
class _Verbatim:
    """Text that is JSON already. The `json` module has no type for a number that a float cannot hold."""

    text: str


def ranking_text(ranking: Ranking) -> str:
    figures = {
        each.name: each.texts() for each in (ranking.columns["utility"], ranking.columns["support"], *ranking.extras)
    }
    patterns = (
        {
            "itemsets": ranking.itemsets_at(index),
            **{name: _figure(texts[index]) for name, texts in figures.items()},
        }
        for index in range(len(ranking))
    )
    scores = ranking.scores.format
    scale = {"excess_denominator": scores.denominator} if isinstance(scores, Exact) and scores.denominator > 1 else {}
    return _document(
        format_version=FORMAT_VERSION,
        settings=_line(ranking.settings),
        data=_line(ranking.data_facts),
        ranked_by=ranking.ranked_by,
        extras=_line([column.name for column in ranking.extras]),
        **scale,
        complete=ranking.complete,
        **{mark: (digits := ranking.exact(mark)) and _Verbatim(digits) for mark in ("threshold", "tie", "bound")},
        exact_up_to=ranking.exact_up_to,
        **({"too_few_sequences": True} if ranking.has_too_few_sequences else {}),
        stats=_line(
            {name: getattr(ranking.stats, name) for name in ("seconds", "nodes", "candidates", "records", "threads")}
        ),
        patterns=list(map(_line, patterns)),
    )


def sheet_text(sheet: Sheet) -> str:
    columns = sheet.labels | {column.name: list(map(_figure, column.texts())) for column in sheet.figures}
    rows = [_line(dict(zip(columns, row, strict=True))) for row in zip(*columns.values(), strict=True)]
    marks = {name: _figure(str(mark)) for name, mark in sheet.marks.items() if name != "partial"}
    return _document(complete=not sheet.marks, **marks, **{sheet.name: rows})


def _figure(text: str) -> Any:
    """A wait may have a unit."""
    return None if text in ("", "inf") else _Verbatim(text) if text[-1].isdigit() else text


def explanation_text(explanation: Explanation) -> str:
    matches = (
        {
            "sequence": sequence,
            "share": _Verbatim(share),
            "events": [{"time": time, "item": item, "utility": _Verbatim(utility)} for time, item, utility in events],
        }
        for sequence, share, events in explanation.matches
    )
    return _document(
        utility=_Verbatim(explanation.utility), support=len(explanation.matches), matches=list(map(_line, matches))
    )


def figures_text(figures: Mapping[str, int | float]) -> str:
    return _document(**figures)


def _document(**fields: Any) -> str:
    return _dumps(fields, indent=2) + "\n"


def _line(value: Any) -> _Verbatim:
    text = _dumps(value)
    # `json` has escaped every ASCII control code but this one.
    return _Verbatim(text if text.isascii() and "\x7f" not in text else printable(text))


def _dumps(value: Any, indent: int | None = None) -> str:
    verbatim = []

    def stand_in(unknown: Any) -> Any:
        if isinstance(unknown, _Verbatim):
            verbatim.append(unknown.text)
            return _PLACEHOLDER
        return unknown.item() if hasattr(unknown, "item") else str(unknown)  # NumPy's scalars have `item`

    text = json.dumps(value, ensure_ascii=False, check_circular=False, indent=indent, default=stand_in)
    return "".join(chain.from_iterable(zip(text.split(f'"{_PLACEHOLDER}"'), [*verbatim, ""], strict=True)))
