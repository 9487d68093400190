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
    widths = [max(map(cell_width, column)) for column in list(zip(*rows, strict=True))[:-1]]
    room = None if width is None else max(width - sum(widths) - 2 * len(widths), _NARROWEST_TEXT)
    lines = []
    for *cells, last in rows:
        padded = [" " * (size - cell_width(cell)) + cell for cell, size in zip(cells, widths, strict=True)]
        lines.append("  ".join([*padded, last if room is None else shorten(last, room)]).rstrip() + "\n")
    return "".join(lines)
