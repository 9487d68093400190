"""Saves a figure. It imports no matplotlib, so a file's name can be checked at no cost."""

from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from ..model.errors import InputError
from ..storage import atomic_path

if TYPE_CHECKING:
    from matplotlib.figure import Figure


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
