"""LaTeX tables, which `longtable` breaks across pages. A wide one gets smaller type, and then wraps its cells."""

from collections.abc import Sequence
from pathlib import Path

import jinja2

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
_SIZES = {"small": 66, "scriptsize": 80, "tiny": 95}  # the characters in a line of the article class
_PADDING = 2.2  # characters between two columns


def _width(text: str) -> float:
    return len(text) + 0.5 * sum(each.isupper() or each in "+%mw" for each in text)


def latex_table(name: str, caption: str, lines: Sequence[Sequence[str]]) -> str:
    """`lines` are the header, and then the rows."""
    columns = list(zip(*lines, strict=True))
    whole = [max(map(_width, column)) + _PADDING for column in columns]
    words = [max(map(_width, " ".join(column).split()), default=0) + _PADDING for column in columns]
    is_wrapped = sum(whole) > _SIZES["small"]
    size = next((size for size in _SIZES if sum(words) < _SIZES[size] and (size != "small" or not is_wrapped)), "tiny")
    spare = max(_SIZES[size] - sum(words), 0) / max(sum(whole) - sum(words), 1)
    widths = [least + min(spare, 1) * (most - least) for least, most in zip(words, whole, strict=True)]
    wrapped = (rf"p{{\dimexpr {width / sum(widths):.4f}\textwidth-2\tabcolsep\relax}}" for width in widths)
    start = r"\raggedright " if is_wrapped else ""
    header, *rows = (" & ".join(start + cell.translate(_ESCAPES) for cell in line) for line in lines)
    template = jinja2.Template(
        Path(__file__).with_name("table.tex").read_text("utf-8"),
        "<%",
        "%>",
        "<<",
        ">>",
        "<#",
        "#>",
        trim_blocks=True,
        keep_trailing_newline=True,
    )
    return template.render(
        name=name,
        caption=caption.translate(_ESCAPES),
        size=size,
        columns="".join(wrapped) if is_wrapped else "l" * len(columns),
        header=header,
        rows=rows,
    )
