"""Finds a table's header, and the columns that are asked for in it."""

from collections.abc import Hashable, Iterable, Sequence
from typing import Any

from ..model.amounts import number_in
from ..model.errors import InputError
from ..model.pattern import printable

SAMPLE_ROWS = 60  # the header must be among these


def plain(name: Hashable) -> str:
    """A column's name, less what people vary: case, spaces and underscores."""
    return "".join(str(name).casefold().replace("_", " ").split())


def find_column(header: list[Hashable], name: Hashable) -> int | None:
    """The column's position. A name written exactly wins over one that is only alike."""
    places = [place for place, column in enumerate(header) if column == name]
    places = places or [place for place, column in enumerate(header) if plain(column) == plain(name)]
    if len(places) > 1:
        raise InputError(f"{len(places)} columns are named {name!r}")
    return places[0] if places else None


def list_columns(header: Iterable[Hashable]) -> str:
    return f"The columns are: {printable(', '.join(str(name) for name in header if str(name).strip())):.2000}."


def numbered(count: int) -> list[Hashable]:
    """The names of columns that have no header."""
    return list(range(1, count + 1))


def has_named_columns(header: Sequence[Hashable], log: Any) -> bool:
    unknown = [name for name in log.columns if find_column(list(header), name) is None]
    is_constant = unknown == [log.utility] and number_in(log.utility) is not None
    return not log.lacking and (is_constant or not unknown)


def columns_to_load(header: Sequence[Hashable], log: Any) -> list[int]:
    """The positions to load. All of them where they go by position, or an error will have to list them."""
    if log.no_header or not has_named_columns(header, log):
        return list(range(len(header)))
    return sorted({place for name in log.columns if (place := find_column(list(header), name)) is not None})


def find_header(rows: list[list[str]], names: list[Hashable]) -> int:
    """The first row with the most named columns or, among equals, the most cells: a title has few."""
    wanted = set(map(plain, names))
    scores = [(len(wanted.intersection(map(plain, row))), sum(bool(cell.strip()) for cell in row)) for row in rows]
    if not scores or max(scores)[1] == 0:
        raise InputError("the file is empty: a log needs a header row")
    named, cells = max(scores)
    return next(index for index, score in enumerate(scores) if score[0] == named and 2 * score[1] > cells)
