"""A ranking as a table for a notebook."""

import html
from collections.abc import Iterable

from ..model.ranking import Ranking
from .display import shorten
from .rows import footnotes, header_of, table_rows

_NOTEBOOK_WIDTH = 200


def _html_row(cells: Iterable[str], tag: str) -> str:
    *numbers, pattern = (html.escape(shorten(cell, _NOTEBOOK_WIDTH)) for cell in cells)
    right = "".join(f"<{tag}>{cell}</{tag}>" for cell in numbers)
    return f'<tr>{right}<{tag} style="text-align: left">{pattern}</{tag}></tr>'


def as_html(ranking: Ranking, rows: int) -> str:
    body = "".join(_html_row(cells, "td") for cells in table_rows(ranking, limit=rows))
    notes = "".join(f"<p>{html.escape(note)}</p>" for note in footnotes(ranking, rows))
    # The classes keep MathJax away from names with dollar signs.
    table = f"<table><thead>{_html_row(header_of(ranking), 'th')}</thead><tbody>{body}</tbody></table>"
    return f'<div class="tex2jax_ignore mathjax_ignore">{table}{notes}</div>'
