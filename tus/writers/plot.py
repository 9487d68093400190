"""Draws a ranking's best patterns."""

import textwrap
from os import PathLike
from pathlib import Path

from matplotlib.figure import Figure

from ..model.errors import InputError
from ..model.limits import count_of
from ..model.ranking import Ranking
from ..storage import atomic_path
from .display import distinct_labels
from .labels import label_text, labels_of

_LABEL_WIDTH = 56
_TITLE_WIDTH = 110
_MOST_BARS = 200


class NotebookFigure(Figure):
    """Shows itself in a notebook, without pyplot and its global state."""

    def _repr_png_(self) -> bytes:
        from io import BytesIO

        self.savefig(image := BytesIO(), format="png")
        return image.getvalue()


def picture_format(path: str | PathLike[str]) -> str:
    ending = Path(path).suffix.lower().removeprefix(".")
    if ending not in ("png", "pdf", "svg", "jpg", "jpeg", "eps"):
        raise InputError(f"cannot tell how to draw {path}: end it in .png, .pdf or .svg")
    return ending


def save_figure(figure: Figure, path: str | PathLike[str]) -> None:
    with atomic_path(path) as draft:
        format = picture_format(path)
        # With no date in it, the same figure is the same file.
        figure.savefig(draft, format=format, dpi=150, metadata={"CreationDate": None} if format == "pdf" else None)


def plot(ranking: Ranking, path: str | PathLike[str] | None, top: int) -> Figure:
    count = min(count_of("top", top), _MOST_BARS, len(ranking))
    short = labels_of(ranking.patterns.take(slice(count)), ranking.db.items, _LABEL_WIDTH)
    labels = [
        textwrap.fill(label, _LABEL_WIDTH) for label in distinct_labels([*map(label_text, short)], 3 * _LABEL_WIDTH)
    ]
    name, by_support = ranking.ranked_by, ranking.ranked_by == "support"
    figure = NotebookFigure(figsize=(10, 1.4 + 0.36 * max(count, 1)), layout="constrained")
    axes = figure.subplots()
    scores, supports = (ranking.columns[each].texts(count, for_people=True) for each in (name, "support"))
    bars = axes.barh(range(count), list(map(float, scores)), color="#0072B2")
    axes.bar_label(bars, scores if by_support else list(map("{} ({})".format, scores, supports)), padding=3, fontsize=8)
    axes.set_yticks(range(count), labels, fontsize=8, parse_math=False, usetex=False)
    axes.set(xlabel=name if by_support else f"{name} (supporting sequences)", ylim=(max(count, 1) - 0.4, -0.6))
    axes.margins(x=0.2)
    axes.spines[["top", "right"]].set_visible(False)
    notes = (textwrap.fill(note, _TITLE_WIDTH) for note in ranking.notes)
    figure.suptitle("\n".join([f"{'Top ' * (ranking.part is None)}{count} patterns by {name}", *notes]), fontsize=11)
    if path is not None:
        save_figure(figure, path)
    return figure
