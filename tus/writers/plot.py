"""Draws a ranking's best patterns."""

import textwrap
from os import PathLike

from matplotlib.figure import Figure

from ..model.limits import count_of
from ..model.ranking import Ranking
from .display import shorten
from .labels import label_text, labels_of
from .pictures import save_figure

_LABEL_WIDTH = 56
_TITLE_WIDTH = 110
_MOST_BARS = 200


class NotebookFigure(Figure):
    """Shows itself in a notebook, without pyplot and its global state."""

    def _repr_png_(self) -> bytes:
        from io import BytesIO

        self.savefig(image := BytesIO(), format="png")
        return image.getvalue()


def plot(ranking: Ranking, path: str | PathLike[str] | None, top: int) -> Figure:
    count = min(count_of("top", top), _MOST_BARS, len(ranking))
    short = labels_of(ranking.patterns.take(slice(count)), ranking.db.items, _LABEL_WIDTH)
    labels = [textwrap.fill(shorten(label_text(each), 3 * _LABEL_WIDTH), _LABEL_WIDTH) for each in short]
    if len(set(labels)) < count:  # names that are very long, and differ only in their middles
        labels = [f"{label} (#{rank})" for rank, label in zip(ranking.ranks, labels, strict=False)]
    name, by_support = ranking.ranked_by, ranking.ranked_by == "support"
    figure = NotebookFigure(figsize=(10, 1.4 + 0.36 * max(count, 1)), layout="constrained")
    axes = figure.subplots()
    scores, supports = (ranking.columns[each].texts(count, for_people=True) for each in (name, "support"))
    bars = axes.barh(range(count), list(map(float, scores)), color="#0072B2")
    axes.bar_label(
        bars,
        scores if by_support else list(map("{} ({})".format, scores, supports, strict=True)),
        padding=3,
        fontsize=8,
    )
    axes.set_yticks(range(count), labels, fontsize=8, parse_math=False, usetex=False)
    axes.set(xlabel=name if by_support else f"{name} (supporting sequences)", ylim=(max(count, 1) - 0.4, -0.6))
    axes.margins(x=0.2)
    axes.spines[["top", "right"]].set_visible(False)
    notes = (textwrap.fill(note, _TITLE_WIDTH) for note in ranking.notes)
    title = f"{'Top ' if ranking.part is None else ''}{count} patterns by {name}"
    figure.suptitle("\n".join([title, *notes]), fontsize=11)
    if path is not None:
        save_figure(figure, path)
    return figure
