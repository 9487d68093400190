"""Reads JSON Lines: one object a line. A nested field is a column named as in `user.id`.

Arrow's reader is quicker, but refuses a file in which any field, even an unused one, changes its type.
"""

import json
from collections.abc import Callable, Hashable, Iterator
from contextlib import suppress
from itertools import repeat
from typing import Any

import numpy as np
import pandas as pd

from ...model.errors import InputError, counted
from ...native import Array
from ..header import columns_to_load, has_named_columns
from ..options import LogFormat
from ..source import Source
from ..table import Table
from ..values.text import TEXT

_LINES_AT_ONCE = 500  # so few that the objects are gone before the garbage collector looks at them
Path = tuple[str, ...]


def read(source: Source, log: LogFormat) -> Table:
    lines = source.text.splitlines()
    numbers = np.flatnonzero([not line.isspace() and line != b"" for line in lines])
    return table_of(numbers, lambda some: _parse(lines, some.tolist()), log)


def table_of(numbers: Array, objects_at: Callable[[Array], list[dict[str, Any]]], log: LogFormat) -> Table:
    """`numbers` are the objects' places in the file, from 0."""
    paths: dict[Hashable, Path] = {}
    cells: dict[Hashable, list[Any]] = {}
    log = log.but(from_text=True)
    for first in range(0, len(numbers), _LINES_AT_ONCE):
        objects = objects_at(numbers[first : first + _LINES_AT_ONCE])
        if not has_named_columns(list(paths), log):  # a field may be absent from most lines
            paths |= {".".join(path): path for path in _paths(objects)}
        header = list(paths)
        places = columns_to_load(header, log) if has_named_columns(header, log) else range(len(header))
        cells = {header[at]: cells.get(header[at]) or [None] * first for at in places}
        for name, column in cells.items():
            column += _values(objects, paths[name])
    if not paths and not log.is_part:
        raise InputError("the file is empty: a log needs a row, which names the columns")
    if not paths:
        cells = {name: [] for name in log.columns}
    frame = pd.DataFrame(cells, numbers + 1, dtype=object)
    texts = {name: TEXT for name in frame if pd.api.types.infer_dtype(frame[name]) == "string"}
    return Table.of(frame.astype(texts), log)


def _parse(lines: list[bytes], numbers: list[int]) -> list[dict[str, Any]]:
    """As one array, which takes a third of the time."""
    with suppress(ValueError, RecursionError):
        objects = json.loads(b"[%b]" % b",".join([lines[number] for number in numbers]))
        if len(objects) == len(numbers) and set(map(type, objects)) == {dict}:
            return objects
    faults = [number for number, line in enumerate(lines) if line.strip() and not _is_object(line)] or numbers
    text = lines[faults[0]][:80].decode(errors="replace")
    raise InputError(f"line {faults[0] + 1} is not a JSON object: {text!r} ({counted(len(faults), 'line')} affected)")


def _is_object(line: bytes) -> bool:
    try:
        return type(json.loads(line)) is dict
    except ValueError, RecursionError:
        return False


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


def _values(objects: list[dict[str, Any]], path: Path) -> list[Any]:
    values: list[Any] = list(map(dict.get, objects, repeat(path[0])))
    for key in path[1:]:
        values = [each.get(key) if type(each) is dict else None for each in values]
    return values
