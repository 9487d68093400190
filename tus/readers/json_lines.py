"""Reads JSON Lines: one object a line. A nested field is a column named as in `user.id`.

Arrow's reader is quicker, but refuses a file in which any field, even an unused one, changes its type.
"""

import json
from collections.abc import Hashable, Iterator
from typing import Any

import numpy as np
import pandas as pd

from ..model.errors import InputError
from ..model.wording import counted
from .formats import Table
from .header import columns_to_load, has_named_columns
from .log_format import LogFormat
from .source import Source

_LINES_AT_ONCE = 2000  # parsed objects take many times the room of their text
_decode = json.JSONDecoder().decode
Path = tuple[str, ...]


def read(source: Source, log: LogFormat) -> Table:
    lines = source.text.splitlines()
    numbers = np.flatnonzero([not line.isspace() and line != b"" for line in lines])
    paths: dict[Hashable, Path] = {}
    cells: dict[Hashable, list[Any]] = {}
    log = log.but(from_text=True, no_header=False)
    for first in range(0, len(numbers), _LINES_AT_ONCE):
        objects = _parse(lines, numbers[first : first + _LINES_AT_ONCE].tolist())
        if not has_named_columns(list(paths), log):  # a field may be absent from most lines
            paths |= {".".join(path): path for path in _paths(objects)}
        header = list(paths)
        cells = {header[at]: cells.get(header[at]) or [None] * first for at in columns_to_load(header, log)}
        for name, column in cells.items():
            column += _values(objects, paths[name])
    if not paths:
        cells = {name: [] for name in log.columns}
    return Table(pd.DataFrame(cells, numbers + 1, dtype=object), log)


def _parse(lines: list[bytes], numbers: list[int]) -> list[dict[str, Any]]:
    objects = [_object_in(lines[number]) for number in numbers]
    if None in objects:
        faults = sum(_object_in(line) is None for line in lines if line.strip())
        number = numbers[objects.index(None)]
        text = lines[number][:80].decode(errors="replace")
        raise InputError(f"line {number + 1} is not a JSON object: {text!r} ({counted(faults, 'line')} affected)")
    return objects  # type: ignore[return-value]


def _object_in(line: bytes) -> dict[str, Any] | None:
    try:
        value = _decode(line.decode())
    except (ValueError, RecursionError):
        return None
    return value if type(value) is dict else None


def _paths(objects: list[dict[str, Any]]) -> Iterator[Path]:
    nested: dict[str, list[Any]] = {}
    plain: dict[str, None] = {}
    for each in objects:
        for key, value in each.items():
            if type(value) is dict:
                nested.setdefault(key, []).append(value)
            elif key not in plain:
                plain[key] = None
    yield from zip(plain)
    for key, inner in nested.items():
        yield from ((key, *path) for path in _paths(inner))


def _values(values: list[Any], path: Path) -> list[Any]:
    for key in path:
        values = [each.get(key) if type(each) is dict else None for each in values]
    return values
