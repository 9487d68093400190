"""CSV that is safe to open in a spreadsheet."""

import re
from collections.abc import Hashable, Iterable, Mapping
from typing import Any

from ..model.pattern import printable
from ..model.ranking import Ranking
from ..model.sheet import Sheet
from .explanation import Explanation
from .rows import spelled

_SPLITS_CELLS = re.compile(r'[,;\t"\r\n]')
_NEEDS_CARE = re.compile(r'[,;\t"\r\n=+@]|\0\s*-')  # in any of many cells, each after a NUL


def ranking_text(ranking: Ranking) -> str:
    marks = _in_words(ranking.partial_marks)
    patterns = spelled(ranking)
    if _NEEDS_CARE.search("\0".join(["", *patterns])):
        patterns = [_quoted(spreadsheet_text(pattern)) for pattern in patterns]
    columns = {"rank": list(map(str, ranking.ranks)), "pattern": patterns}
    columns |= {column.name: column.texts() for column in (*ranking.usual_columns, *ranking.extras)}
    columns |= {name: [str(mark)] * len(ranking) for name, mark in marks.items()}
    return "\n".join([",".join(columns), *map(",".join, zip(*columns.values(), strict=True)), ""])


def sheet_text(sheet: Sheet) -> str:
    labels, marks = (map(spreadsheet_text, texts) for texts in sheet.labels.values()), _in_words(sheet.marks)
    rows = zip(*labels, *(column.texts() for column in sheet.figures), strict=True)
    names = [*sheet.labels, *(column.name for column in sheet.figures), *marks]
    return _csv_text([names, *((*row, *marks.values()) for row in rows)])


def _in_words(marks: dict[str, Any]) -> dict[str, Any]:
    return marks and marks | {"partial": "true"}


def explanation_text(explanation: Explanation) -> str:
    def cell(value: Hashable) -> Hashable:
        return spreadsheet_text(printable(value)) if isinstance(value, str) else value

    rows = [
        (cell(sequence), cell(time), cell(item), utility)
        for sequence, _, events in explanation.matches
        for time, item, utility in events
    ]
    return _csv_text([("sequence", "time", "item", "utility"), *rows])


def figures_text(figures: Mapping[str, int | float]) -> str:
    return _csv_text([figures, figures.values()])


def spreadsheet_text(text: str) -> str:
    """A spreadsheet would run a cell that starts like a formula; an apostrophe makes it text."""
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text


def _csv_text(rows: Iterable[Iterable[Any]]) -> str:
    return "".join(",".join(_quoted(str(cell)) for cell in row) + "\n" for row in rows)


def _quoted(cell: str) -> str:
    """Also for a spreadsheet that splits at semicolons or tabs, which the `csv` module does not think of."""
    return '"' + cell.replace('"', '""') + '"' if _SPLITS_CELLS.search(cell) else cell
