"""Fits text into the columns of a terminal."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise, takewhile
from operator import eq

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


def distinct_labels(texts: Sequence[str], width: int) -> list[str]:
    """Shortened so that no two are alike. Where the ends will not do, each shows where it parts from the nearest."""
    labels = [shorten(text, width) for text in texts]
    uses, third = Counter(labels), (width - 10) // 3
    clashing = sorted((index for index, label in enumerate(labels) if uses[label] > 1), key=texts.__getitem__)
    pairs = pairwise(texts[index] for index in clashing)
    shared = [0, *(len(list(takewhile(bool, map(eq, *pair)))) for pair in pairs), 0]
    for place, index in enumerate(clashing):
        text, parting = texts[index], max(shared[place : place + 2])
        start = max(parting - third // 2, third // 2)
        labels[index] = f"{text[: third // 2]} ... {text[start : start + 2 * third]} ... {text[-(third // 2) :]}"
    uses = Counter(labels)
    return [label if uses[label] == 1 else f"{label} (#{rank})" for rank, label in enumerate(labels, 1)]


def align(rows: Sequence[Sequence[str]], width: int | None = None) -> str:
    """Right-align all columns but the last, which is shortened to fit the width."""
    widths = [max(map(cell_width, column)) for column in list(zip(*rows, strict=True))[:-1]]
    room = None if width is None else max(width - sum(widths) - 2 * len(widths), _NARROWEST_TEXT)
    lines = []
    for *cells, last in rows:
        padded = [" " * (size - cell_width(cell)) + cell for cell, size in zip(cells, widths, strict=True)]
        lines.append("  ".join([*padded, last if room is None else shorten(last, room)]).rstrip() + "\n")
    return "".join(lines)
