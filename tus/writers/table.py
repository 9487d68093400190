"""Aligned columns, for people."""

from collections.abc import Mapping

from ..model.pattern import printable
from ..model.ranking import Ranking
from ..model.wording import counted
from .display import align
from .explanation import Explanation
from .rows import footnotes, header_of, table_rows


def ranking_text(ranking: Ranking, width: int | None = None, limit: int | None = None) -> str:
    table = align([header_of(ranking), *table_rows(ranking, limit=limit)], width)
    return table + "".join(f"{note}\n" for note in footnotes(ranking, limit))


def explanation_text(explanation: Explanation) -> str:
    rows = [("sequence", "share", "time", "utility", "item")]
    for sequence, share, events in explanation.matches:
        for place, (time, item, utility) in enumerate(events):
            owner = ("", "") if place else (printable(str(sequence)), share)
            rows.append((*owner, printable(str(time)), utility, printable(str(item))))
    return f"{align(rows)}utility {explanation.utility} in {counted(len(explanation.matches), 'sequence')}\n"


def figures_text(figures: Mapping[str, int | float]) -> str:
    return align([(name.replace("_", " "), f"{value:,}") for name, value in figures.items()])
