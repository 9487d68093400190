"""JSON, with every digit of the utilities and a line for each pattern or match."""

import json
import os
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import chain
from numbers import Integral
from typing import Any

from ..model.columns import Exact
from ..model.items import each_item
from ..model.limits import FLOAT_DIGITS
from ..model.pattern import Itemsets, printable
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
    figures = {each.name: each.texts() for each in (*ranking.usual_columns, *ranking.extras) if each.name != "length"}
    used = (ranking.db.items[code] for code in (ranking.whole_list or ranking.patterns).used_items().tolist())
    given = (each for value in ranking.settings.values() for each in each_item(value))
    quoted = list(dict.fromkeys(str(name) for name in chain(used, given) if _is_long(name)))
    spell = _portable if quoted else lambda itemsets: itemsets
    patterns = (
        {
            "itemsets": spell(ranking.itemsets_at(index)),
            **{name: _figure(texts[index]) for name, texts in figures.items()},
        }
        for index in range(len(ranking))
    )
    scores: Any = ranking.scores.format
    scale: dict[str, Any] = {"score_format": _line(scores._asdict())}
    if isinstance(scores, Exact) and scores.decimals == ranking.db.decimals:
        scale = {"excess_denominator": scores.denominator} if scores.denominator > 1 else {}
    return _document(
        format_version=FORMAT_VERSION,
        settings=_line(_portable(ranking.settings)),
        **({"quoted_numbers": _line(quoted)} if quoted else {}),
        **({} if ranking.part is None else {"ranks": _line(list(ranking.part))}),
        **({"whole_list": _line(spell(above))} if (above := _up_to_last_rank(ranking)) else {}),
        data=_line(ranking.data_facts),
        ranked_by=ranking.ranked_by,
        extras=_line([column.name for column in ranking.extras]),
        **({} if "utility" in figures else {"has_utility": False}),
        **scale,
        complete=ranking.complete,
        **{mark: (digits := ranking.exact(mark)) and _figure(digits) for mark in ("threshold", "tie", "bound")},
        exact_up_to=ranking.exact_up_to,
        **({"too_few_sequences": True} if ranking.has_too_few_sequences else {}),
        **({} if ranking.whole_lift is None else {"whole_lift": ranking.whole_lift}),
        stats=_line(
            {name: getattr(ranking.stats, name) for name in ("seconds", "nodes", "candidates", "records", "threads")}
        ),
        patterns=list(map(_line, patterns)),
    )


def _up_to_last_rank(ranking: Ranking) -> list[Itemsets]:
    """What the gains in a part of a diverse list depend on."""
    if ranking.whole_list is None or not ranking.part:
        return []
    return list(map(ranking.itemsets_of, ranking.whole_list.take(slice(max(ranking.part)))))


def sheet_text(sheet: Sheet) -> str:
    columns = sheet.labels | {column.name: list(map(_figure, column.texts())) for column in sheet.figures}
    rows = [_line(dict(zip(columns, row, strict=True))) for row in zip(*columns.values(), strict=True)]
    marks = {name: _figure(str(mark)) for name, mark in sheet.marks.items() if name != "partial"}
    return _document(complete=not sheet.marks, **marks, **{sheet.name: rows})


def _figure(text: str) -> Any:
    """A wait may have a unit."""
    if text in ("", "inf"):
        return None
    is_long = len(text) >= FLOAT_DIGITS and text.lstrip("-").isdigit() and _is_long(int(text))
    return _Verbatim(text) if text[-1].isdigit() and not is_long else text


def _is_long(value: Any) -> bool:
    """JavaScript, jq and others would round such a number, so it is written as text."""
    return isinstance(value, Integral) and abs(int(value)) > 2**53


def _portable(value: Any) -> Any:
    if isinstance(value, dict):
        return {name: _portable(each) for name, each in value.items()}
    if isinstance(value, list | tuple):
        return list(map(_portable, value))
    return str(value) if _is_long(value) else value


def explanation_text(explanation: Explanation) -> str:
    matches = (
        {
            "sequence": _portable(sequence),
            "share": _figure(share),
            "events": [
                {"time": _portable(time), "item": _portable(item), "utility": _figure(utility)}
                for time, item, utility in events
            ],
        }
        for sequence, share, events in explanation.matches
    )
    return _document(
        utility=_figure(explanation.utility),
        support=len(explanation.matches),
        occasions=explanation.occasions,
        total=_figure(explanation.total),
        matches=list(map(_line, matches)),
    )


def figures_text(figures: Mapping[str, int | float]) -> str:
    return _document(**_portable(dict(figures)))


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
