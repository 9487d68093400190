"""A result as a table, for a terminal or a notebook."""

import html
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING

from ..model.amounts import to_text
from ..model.pattern import TEXT, Notation

if TYPE_CHECKING:
    from ..result import Result

_HEADER = ("rank", "utility", "support", "length", "pattern")
_NARROWEST_TEXT = 24
_NOTEBOOK_WIDTH = 200


def table_rows(result: "Result", notation: Notation = TEXT, limit: int | None = None) -> Iterator[list[str]]:
    numbers = result.records[["utility", "support", "length"]][:limit].tolist()
    for rank, ((utility, support, length), text) in enumerate(
        zip(numbers, result.spelled(notation, limit), strict=True), 1
    ):
        yield [str(rank), to_text(utility, result.db.decimals), str(support), str(length), text]


def cell_width(text: str) -> int:
    if text.isascii():
        return len(text)
    from wcwidth import wcswidth

    return max(wcswidth(text), 0)


def shorten(text: str, width: int) -> str:
    """Leave out the middle, since the patterns of one answer often differ only at their ends."""
    if len(text) <= 2 * width and cell_width(text) <= width:
        return text
    half = (width - 5) // 2
    while cell_width(short := f"{text[:half]} ... {text[len(text) - half :]}") > width:
        half -= 1
    return short


def align(rows: Sequence[Sequence[str]], width: int | None = None) -> str:
    """Right-align all columns but the last, which is shortened to fit the width."""
    widths = [max(map(cell_width, column)) for column in list(zip(*rows, strict=True))[:-1]]
    room = None if width is None else max(width - sum(widths) - 2 * len(widths), _NARROWEST_TEXT)
    lines = []
    for *cells, last in rows:
        padded = [" " * (size - cell_width(cell)) + cell for cell, size in zip(cells, widths, strict=True)]
        lines.append("  ".join([*padded, last if room is None else shorten(last, room)]).rstrip() + "\n")
    return "".join(lines)


def _footnotes(result: "Result", rows: int | None) -> list[str]:
    hidden = 0 if rows is None else len(result) - rows
    return ([f"... and {hidden:,} more"] if hidden > 0 else []) + result.notes


def as_table(result: "Result", width: int | None = None, rows: int | None = None) -> str:
    table = align([_HEADER, *table_rows(result, limit=rows)], width)
    return table + "".join(f"{note}\n" for note in _footnotes(result, rows))


def _html_row(cells: Iterable[str], tag: str) -> str:
    *numbers, pattern = (html.escape(shorten(cell, _NOTEBOOK_WIDTH)) for cell in cells)
    right = "".join(f"<{tag}>{cell}</{tag}>" for cell in numbers)
    return f'<tr>{right}<{tag} style="text-align: left">{pattern}</{tag}></tr>'


def as_html(result: "Result", rows: int) -> str:
    body = "".join(_html_row(cells, "td") for cells in table_rows(result, limit=rows))
    notes = "".join(f"<p>{html.escape(note)}</p>" for note in _footnotes(result, rows))
    # The classes keep MathJax away from names with dollar signs.
    table = f"<table><thead>{_html_row(_HEADER, 'th')}</thead><tbody>{body}</tbody></table>"
    return f'<div class="tex2jax_ignore mathjax_ignore">{table}{notes}</div>'
