"""The formats that tus writes. A new one is a module of that name, and a line in `ENDINGS`.

The module has `ranking_text` or `report_text`, and may have `explanation_text`, `figures_text` and `sheet_text`.
A binary format has `ranking_bytes` and so on.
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


def writer_if_any(subject: Subject, format: str) -> Callable[[Any], Any] | None:
    names = vars(import_module(f".{format}", __package__))
    return names.get(f"{subject}_text", names.get(f"{subject}_bytes"))


def writer(subject: Subject, format: str, asked: str | None = None) -> Callable[[Any], Any]:
    """Figures in a .txt file, which SPMF's format cannot hold, are written as a table, unless that was `asked` for."""
    if write := writer_if_any(subject, format):
        return write
    if writer_if_any("report", format):
        raise InputError("only a list of patterns makes a page: end the file in .csv, .json or .txt")
    if asked is not None:
        raise InputError(f"the {asked} format holds only a list of patterns")
    return writer(subject, DEFAULT_FORMAT)


def as_bytes(content: str | bytes) -> bytes:
    return content.encode() if isinstance(content, str) else content


def format_for(path: str | PathLike[str], format: str | None) -> str:
    by_ending = {ending: name for name, endings in ENDINGS.items() for ending in endings}
    format = format or by_ending.get(Path(path).suffix.lower())
    if format not in ENDINGS:
        raise InputError(f"cannot tell how to write {path}: end it in {', '.join(by_ending)}, or give a format")
    return str(format)
