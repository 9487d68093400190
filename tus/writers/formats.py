"""The formats that tus writes. A new one is a module of that name, and a line in `ENDINGS`.

The module has `ranking_text` or `report_text`, and may have `explanation_text`, `figures_text` and `sheet_text`.
A binary format has `ranking_bytes` and so on.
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
    "parquet": (".parquet",),
}


def writers_of(subject: Subject) -> dict[str, Callable[[Any], Any]]:
    """By format."""
    modules = {format: vars(import_module(f".{format}", __package__)) for format in ENDINGS}
    found = {format: names.get(f"{subject}_text", names.get(f"{subject}_bytes")) for format, names in modules.items()}
    return {format: write for format, write in found.items() if write}


def writer(subject: Subject, format: str, asked: str | None = None) -> Callable[[Any], Any]:
    """Figures in a .txt file, which SPMF's format cannot hold, are written as a table, unless that was `asked` for."""
    writers = writers_of(subject)
    if format not in writers and format in writers_of("report"):
        raise InputError("only a list of patterns makes a page: end the file in .csv, .json or .txt")
    if asked is not None and asked not in writers:
        raise InputError(f"the {asked} format holds only a list of patterns")
    return writers.get(format, writers[DEFAULT_FORMAT])


def as_bytes(content: str | bytes) -> bytes:
    return content.encode() if isinstance(content, str) else content


def format_for(path: str | PathLike[str], format: str | None) -> str:
    by_ending = {ending: name for name, endings in ENDINGS.items() for ending in endings}
    format = format or by_ending.get(Path(path).suffix.lower())
    if format not in ENDINGS:
        raise InputError(f"cannot tell how to write {path}: end it in {', '.join(by_ending)}, or give a format")
    return str(format)
