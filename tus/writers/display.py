"""Fits text into the columns of a terminal."""

from collections.abc import Sequence

_NARROWEST_TEXT = 24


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
    *columns, last = zip(*rows, strict=True)
    padded = list(map(_right_aligned, columns))
    if width is not None:
        room = max(width - sum(cell_width(column[0]) + 2 for column in padded), _NARROWEST_TEXT)
        last = tuple(shorten(cell, room) for cell in last)
    return "\n".join(map(str.rstrip, map("  ".join, zip(*padded, last, strict=True)))) + "\n"


def _right_aligned(cells: Sequence[str]) -> list[str]:
    widths = list(map(len if "".join(cells).isascii() else cell_width, cells))
    widest = max(widths)
    return [" " * (widest - width) + cell for cell, width in zip(cells, widths, strict=True)]
