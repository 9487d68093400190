"""Finds the rows that lack a value, and refuses them unless an option says what to do."""

from collections.abc import Hashable
from concurrent.futures import ThreadPoolExecutor
from numbers import Real

import numpy as np

from ...native import Array
from ..options import LogFormat
from ..values.cells import MISSING, LogColumn, row_fault
from .selection import Cells
from .utilities import amounts_in

_WORDS = ("na", "n/a", "#n/a", "#na", "<na>", "nan", "-nan", "null", "(null)", "none", "nil", "undefined", "(blank)")
# Not "Na" or "Nan", which are people's names.
USUAL_SPELLINGS = frozenset(
    [*_WORDS, *map(str.upper, _WORDS), "NaN", "-NaN", "NaT", "None", "Null", "N/a", "\\N", "(not set)", "-", "?", "."]
    + [f"#{error}!" for error in ("VALUE", "REF", "NULL", "NUM", "DIV/0")]
)


def log_columns(cells: Cells, log: LogFormat) -> dict[Hashable, LogColumn]:
    """An item is missing only if it is blank."""
    given = log.missing_values
    given = [given] if isinstance(given, str | Real) else given
    spellings = {"", *(USUAL_SPELLINGS if given is None else map(str, given))}

    def column(name: Hashable) -> LogColumn:
        return LogColumn.of(cells[name]).without({""} if name in log.item else spellings)

    with ThreadPoolExecutor() as threads:  # finding a column's distinct texts releases the GIL
        return dict(zip(cells, threads.map(column, cells), strict=True))


def complete_rows(columns: dict[Hashable, LogColumn], cells: Cells, log: LogFormat) -> Array:
    """Marks the rows to keep. An item of several columns needs only one of them."""
    lacks = {name: column.codes == MISSING for name, column in columns.items()}
    needed = {name: lacks[name] for name in (*log.sequence, *log.time)}
    needed[log.item[0]] = np.logical_and.reduce([lacks[name] for name in log.item])
    needed |= {name: lacks[name] for name in log.amounts if log.blank_utility is None}
    if (
        log.nets_returns and not log.price_is_table and log.price in needed and needed[log.price].any()
    ):  # a return goes by its purchase's price
        needed[log.price] = needed[log.price] & (amounts_in(columns[log.quantity], log).units >= 0)
    for name, missing in needed.items():
        if missing.any() and not log.skip_missing:
            cell = cells[name].iloc[int(missing.argmax())]
            spelled = isinstance(cell, str) and cell.strip()
            remedies = ["--skip-missing to leave such rows out"]
            remedies += ["--blank-utility 0 to keep them"] if name in log.amounts else []
            if name not in log.amounts and name not in log.item:
                remedies.append(
                    "--missing-values '' if it is a name" if spelled else "--fill-down to repeat the cell above"
                )
            state = f"is empty, spelled {spelled!r}" if spelled else "is empty"
            cause = f"the cell in column {columns[name].name!r} {state}: give {', or '.join(remedies)}"
            raise row_fault(columns[name].rows, missing, cause)
    return ~np.logical_or.reduce(list(needed.values()))
