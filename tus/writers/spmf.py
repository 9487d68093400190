"""Patterns as SPMF's miners list them."""

from collections.abc import Hashable

from ..model.pattern import Notation
from ..model.ranking import Ranking
from .rows import table_rows
from .spmf_database import name_lines


def ranking_text(ranking: Ranking) -> str:
    db, used = ranking.db, set()

    def number(item: Hashable) -> str:
        used.add(code := db.code_of(item) or 0)
        return str(db.spmf_ids[code])

    rows = table_rows(ranking, Notation(number, " ", " -1 "))
    figures = "".join(f" #{name.upper()}: {{}}" for name in ("util", *ranking.measure.extras))
    lines = [f"{pattern} -1{figures.format(*amounts)}\n" for _, *amounts, _, _, pattern in rows]
    partial = "" if ranking.complete else f"# {ranking.notes[0]}\n"
    return partial + name_lines(db, sorted(used)) + "".join(lines)
