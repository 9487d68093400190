"""Patterns as SPMF's miners list them."""

from collections.abc import Hashable

from ..model.pattern import Notation
from ..model.ranking import Ranking
from .rows import rows_of
from .spmf_database import name_lines


def ranking_text(ranking: Ranking) -> str:
    db, used = ranking.db, set()

    def number(item: Hashable) -> str:
        used.add(code := db.code_of(item) or 0)
        return str(db.spmf_ids[code])

    tags = {"utility": "UTIL", **{column.name: column.name.upper() for column in ranking.extras}}
    lines = [
        f"{row['pattern']} -1{''.join(f' #{tag}: {row[name]}' for name, tag in tags.items())}\n"
        for row in rows_of(ranking, Notation(number, " ", " -1 "), for_people=False)
    ]
    partial = "" if ranking.complete else f"# {ranking.notes[0]}\n"
    return partial + name_lines(db, sorted(used)) + "".join(lines)
