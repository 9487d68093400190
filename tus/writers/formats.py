"""The formats that tus writes. A new one is a module of that name, and a line in `ENDINGS`.

The module has `ranking_text` or `report_text`, and may have `explanation_text`, `figures_text` and `sheet_text`.
The command line imports it to see which, so it should import heavy libraries inside those.
"""

from collections.abc import Callable
from importlib import import_module
from os import PathLike
from pathlib import Path
from typing import Any, Literal

from ..model.errors import InputError

Subject = Literal["ranking", "report", "explanation", "figures", "sheet"]
DEFAULT_FORMAT = "table"
ENDINGS: dict[str, tuple[str, ...]] = {
    "table": (),
    "csv": (".csv",),
    "json": (".json",),
    "html": (".html", ".htm"),
    "spmf": (".spmf", ".txt"),
}


def writers_of(subject: Subject) -> dict[str, Callable[[Any], str]]:
    """By format."""
    found = {format: getattr(import_module(f".{format}", __package__), f"{subject}_text", None) for format in ENDINGS}
    return {format: write for format, write in found.items() if write}


def writer(subject: Subject, format: str) -> Callable[[Any], str]:
    """Where the format cannot hold the subject, as with figures in a .txt file, it is written as a table."""
    writers = writers_of(subject)
    if format not in writers and format in writers_of("report"):
        raise InputError("only a list of patterns makes a page: end the file in .csv, .json or .txt")
    return writers.get(format, writers[DEFAULT_FORMAT])


def format_for(path: str | PathLike[str], format: str | None) -> str:
    by_ending = {ending: name for name, endings in ENDINGS.items() for ending in endings}
    format = format or by_ending.get(Path(path).suffix.lower())
    if format not in ENDINGS:
        raise InputError(f"cannot tell how to write {path}: end it in {', '.join(by_ending)}, or give a format")
    return str(format)
