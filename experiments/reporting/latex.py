"""LaTeX tables that need no package, and fit a page of the article class.

A table that is too wide gets smaller type, then wraps its cells, and then goes on in another. So does a long one.
"""

import math
from collections.abc import Iterator, Sequence

Lines = Sequence[Sequence[str]]  # the header, and then the rows

_ESCAPES = str.maketrans(
    {
        **{sign: f"\\{sign}" for sign in "&%$#_{}"},
        **{sign: f"{{{sign}}}" for sign in "[]*-"},  # a row's end would swallow [ and *, and two hyphens would join
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "ξ": r"$\xi$",
    }
)
_PAGE_WIDTH, _PADDING = 340, 6  # in points; the padding is that of a column
_PAGE_LINES = 44  # of small type, beside a caption
_SMALL_OVER_SCRIPT = 1.2
_KEY_COLUMNS = 2  # they say which row it is, and so each part of a table repeats them


def latex_tables(name: str, caption: str, lines: Lines) -> str:
    parts = [part for columns in _column_groups(lines) for part in _parts(columns)]
    headings = [
        (caption.translate(_ESCAPES), name),
        *((f"Continued from Table~\\ref{{tab:{name}}}.", f"{name}-{number}") for number in range(2, len(parts) + 1)),
    ]
    return "\n".join(
        f"\\begin{{table}}[htbp]\n\\centering\n\\caption{{{text}}}\\label{{tab:{label}}}\n{part}\\end{{table}}\n"
        for (text, label), part in zip(headings, parts, strict=True)
    )


def _width(text: str) -> float:
    """At most, in \\scriptsize."""
    return sum(
        2.9 if each in " .,:;()-il" else 7.3 if each in "MWm%" else 6.3 if each.isupper() or each in "+<>=&w" else 4.4
        for each in text
    )


def _widths(lines: Lines, wrapped: bool) -> list[float]:
    def least(cell: str) -> float:
        return max(map(_width, cell.split()), default=0) if wrapped else _width(cell)

    return [max(map(least, column)) + _PADDING for column in zip(*lines, strict=True)]


def _column_groups(lines: Lines) -> Iterator[Lines]:
    widths = _widths(lines, wrapped=True)
    groups = [list(range(min(_KEY_COLUMNS + 1, len(widths))))]
    for column in range(len(groups[0]), len(widths)):
        if sum(widths[each] for each in (*groups[-1], column)) > _PAGE_WIDTH:
            groups.append(list(range(_KEY_COLUMNS)))
        groups[-1].append(column)
    return ([[line[column] for column in group] for line in lines] for group in groups)


def _parts(lines: Lines) -> Iterator[str]:
    widths, least = _widths(lines, wrapped=False), _widths(lines, wrapped=True)
    size = "small" if sum(widths) * _SMALL_OVER_SCRIPT <= _PAGE_WIDTH else "scriptsize"
    columns, start = "l" * len(widths), ""
    if sum(widths) > _PAGE_WIDTH:
        spare = max(_PAGE_WIDTH - sum(least), 0) / max(sum(widths) - sum(least), 1)
        widths = [low + spare * (high - low) for low, high in zip(least, widths, strict=True)]
        columns = "".join(f"p{{{width - _PADDING:.1f}pt}}" for width in widths)
        start = "\\raggedright "

    def height(line: Sequence[str]) -> int:
        return max(
            math.ceil(_width(cell) / max(width - _PADDING, 1) - 1e-9) or 1
            for cell, width in zip(line, widths, strict=True)
        )

    header, *rows = lines
    pages: list[list[Sequence[str]]] = [[header]]
    for row in rows:
        if len(pages[-1]) > 1 and sum(map(height, (*pages[-1], row))) > _PAGE_LINES:
            pages.append([header])
        pages[-1].append(row)
    for page in pages:
        first, *others = (
            " & ".join(start + cell.translate(_ESCAPES) for cell in line) + " \\tabularnewline\n" for line in page
        )
        yield (
            f"\\{size}\\setlength{{\\tabcolsep}}{{{_PADDING // 2}pt}}\n\\begin{{tabular}}{{{columns}}}\n"
            f"\\hline\n{first}\\hline\n{''.join(others)}\\hline\n\\end{{tabular}}\n"
        )
