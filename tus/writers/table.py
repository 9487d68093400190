"""Tables for people: aligned columns in a terminal, and the same in a notebook."""

from collections.abc import Iterable, Mapping

from ..model.errors import counted
from ..model.pattern import printable
from ..model.ranking import Ranking
from ..model.sheet import Sheet
from .display import align, shorten
from .explanation import Explanation
from .rows import footnotes, rows_of


def ranking_text(ranking: Ranking, width: int | None = None, limit: int | None = None) -> str:
    table = align(rows_of(ranking, limit), width)
    return table + "".join(f"{note}\n" for note in footnotes(ranking, limit))


def sheet_text(sheet: Sheet) -> str:
    labels = map(" => ".join, zip(*sheet.labels.values(), strict=True))
    rows = zip(*(column.texts(for_people=True) for column in sheet.figures), labels, strict=True)
    table = align([[*(column.name for column in sheet.figures), " => ".join(sheet.labels)], *rows])
    return table + ("PARTIAL: the search was stopped early.\n" if sheet.marks else "")


def explanation_text(explanation: Explanation) -> str:
    rows = [("sequence", "share", "time", "utility", "item")]
    for sequence, share, events in explanation.matches:
        for place, (time, item, utility) in enumerate(events):
            owner = ("", "") if place else (printable(str(sequence)), share)
            rows.append((*owner, printable(str(time)), utility, printable(str(item))))
    return (
        f"{align(rows)}The total counts every occasion, and the utility only each sequence's best match, as above.\n"
        f"total {explanation.total} on {counted(explanation.occasions, 'occasion')}\n"
        f"utility {explanation.utility} in {counted(len(explanation.matches), 'sequence')}\n"
    )


def figures_text(figures: Mapping[str, int | float]) -> str:
    return align([(name.replace("_", " "), f"{value:,}") for name, value in figures.items()])


_NOTEBOOK_WIDTH = 200


def _html_row(cells: Iterable[str], tag: str) -> str:
    from html import escape

    *numbers, pattern = (escape(shorten(cell, _NOTEBOOK_WIDTH)) for cell in cells)
    right = "".join(f"<{tag}>{cell}</{tag}>" for cell in numbers)
    return f'<tr>{right}<{tag} style="text-align: left">{pattern}</{tag}></tr>'


def as_html(ranking: Ranking, rows: int) -> str:
    from html import escape

    header, *cells = rows_of(ranking, rows)
    body = "".join(_html_row(row, "td") for row in cells)
    notes = "".join(f"<p>{escape(note)}</p>" for note in footnotes(ranking, rows))
    # The classes keep MathJax away from names with dollar signs.
    table = f"<table><thead>{_html_row(header, 'th')}</thead><tbody>{body}</tbody></table>"
    return f'<div class="tex2jax_ignore mathjax_ignore">{table}{notes}</div>'
