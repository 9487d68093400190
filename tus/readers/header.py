"""Finds a table's header, and the columns that are asked for in it."""

from collections.abc import Hashable, Iterable, Sequence
from decimal import Decimal
from typing import Any

from ..model.amounts import number_in
from ..model.errors import InputError, nearest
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


def constant_utility(header: list[Hashable], log: Any) -> Decimal | None:
    """`utility`, if it is a number and not a column's name."""
    header = numbered(len(header)) if log.no_header else header
    number = None if log.utility is None else number_in(log.utility)
    if number is None:
        return None
    place = find_column(header, log.utility)
    if number == 1 and place is not None and place in [find_column(header, name) for name in log.keys]:
        return number
    if log.no_header and place == 0:
        raise InputError("--utility 1 could count rows or name column 1: give --utility 1.0 to count, or --price 1")
    return None if place is not None or (log.no_header and str(log.utility).isdigit()) else number


def places_of(header: list[Hashable], log: Any) -> dict[Hashable, int]:
    """The position of each column that the log names."""
    header = numbered(len(header)) if log.no_header else header
    if log.lacking:
        raise InputError(
            f"say which column is which. {list_columns(header)} "
            f"Add {' '.join(log.lacking)}; in Python, keywords of the same names"
        )
    places = {}
    for name in (log if constant_utility(header, log) is None else log.but(utility=None)).columns:
        if (place := find_column(header, name)) is None:
            raise InputError(_no_such_column(name, header, log))
        places[name] = place
    return places


def _no_such_column(name: Hashable, header: list[Hashable], log: Any) -> str:
    if outer := [column for column in header if plain(name).startswith(f"{plain(column)}.")]:
        return (
            f"there is no column {name!r}. If {outer[0]!r} is a list of records, give each its own row with --sql, "
            f"as in SELECT *, unnest({outer[0]}, recursive := true) FROM 'FILE'"
        )
    hint = " Without a header row, give --no-header." if str(name).isdigit() and not log.no_header else ""
    return f"there is no column {name!r}{nearest(name, header)}. {list_columns(header)}{hint}"


def columns_to_load(header: list[Hashable], log: Any) -> list[int]:
    if log.is_lookup_table:
        return list(range(len(header)))
    names = numbered(len(header)) if log.no_header else header
    if log.is_part and (found := {at for name in log.columns if (at := find_column(names, name)) is not None}):
        return sorted(found)
    return sorted(set(places_of(header, log).values()))


def find_header(rows: list[list[str]], names: list[Hashable]) -> int:
    """The first row with the most named columns or, among equals, the most cells: a title has few."""
    wanted = set(map(plain, names))
    scores = [(len(wanted.intersection(map(plain, row))), sum(bool(cell.strip()) for cell in row)) for row in rows]
    if not scores or max(scores)[1] == 0:
        raise InputError("the file is empty: a log needs a header row")
    named, cells = max(scores)
    return next(index for index, score in enumerate(scores) if score[0] == named and 2 * score[1] > cells)
