"""Patterns as SPMF's miners list them."""

from ..model.columns import SUPPORT, UTILITY
from ..model.pattern import Notation
from ..model.ranking import Ranking
from .rows import spelled_lines
from .spmf_database import name_lines

_TAGS = {UTILITY.name: "UTIL", SUPPORT.name: "SUP"}


def ranking_text(ranking: Ranking) -> str:
    db, first = ranking.db, ranking.columns.get(UTILITY.name, ranking.columns[SUPPORT.name])
    tags = [f" #{_TAGS.get(each.name, each.name.upper())}: {{}}" for each in (first, *ranking.extras)]
    tags[0] = " -1" + tags[0]
    tags[-1] += "\n"
    figures = [column.texts(template=tag) for column, tag in zip((first, *ranking.extras), tags, strict=True)]
    endings = list(map("".join, zip(*figures, strict=True))) if ranking.extras else figures[0]
    partial = "" if ranking.complete else f"# {ranking.notes[0]}\n"
    names = "" if db.spmf_ids is db.items else name_lines(db, ranking.patterns.used_items().tolist())
    return "".join([partial, names, *spelled_lines(ranking.patterns, db.spmf_ids, Notation(str, " ", " -1 "), endings)])
