"""Finds the rows that lack a value, and refuses them unless an option says what to do."""

from numbers import Real

import numpy as np

from ...model.errors import InputError
from ...native import Array
from ..options import LogFormat
from ..values.cells import MISSING, row_fault
from .selection import Columns
from .utilities import amounts_in

_WORDS = ("na", "n/a", "#n/a", "#na", "<na>", "nan", "-nan", "null", "(null)", "none", "nil", "undefined", "(blank)")
# Not "Na" or "Nan", which are people's names.
USUAL_SPELLINGS = frozenset(
    [*_WORDS, *map(str.upper, _WORDS), "NaN", "-NaN", "NaT", "None", "Null", "N/a", "\\N", "(not set)", "-", "?", "."]
    + [f"#{error}!" for error in ("VALUE", "REF", "NULL", "NUM", "DIV/0")]
)


def missing_spellings(log: LogFormat) -> set[str]:
    given = [log.missing_values] if isinstance(log.missing_values, str | Real) else log.missing_values
    return {"", *(USUAL_SPELLINGS if given is None else map(str, given))}


def mark_missing(written: Columns, log: LogFormat) -> Columns:
    """An item is missing only if it is blank."""
    spellings = missing_spellings(log)
    for column in written.values():
        if not column.are_distinct:
            raise InputError(
                f"column {column.name!r} holds lists or the like: "
                "only a basket of items, and its amounts, may be a list, and only a --path a list of baskets"
            )
    return {name: column.without({""} if name in log.item else spellings) for name, column in written.items()}


def complete_rows(columns: Columns, written: Columns, log: LogFormat) -> Array:
    """Marks the rows to keep. An item of several columns needs only one of them."""
    lacks = {name: column.codes == MISSING for name, column in columns.items()}
    needed = {name: lacks[name] for name in (*log.sequence, *log.time, log.weight) if name is not None}
    needed[log.item[0]] = np.logical_and.reduce([lacks[name] for name in log.item])
    needed |= {name: lacks[name] for name in log.amounts if log.blank_utility is None}
    worth = log.utility if log.price is None or log.price_is_table else log.price
    if log.nets_returns and worth in needed and needed[worth].any():
        # A return goes by its purchase's price.
        needed[worth] = needed[worth] & (amounts_in(columns[log.quantity], log).units >= 0)
    for name, missing in needed.items():
        if missing.any() and not log.skip_missing:
            code = written[name].codes[missing.argmax()]
            cell = None if code == MISSING else written[name].values[code]
            spelled = isinstance(cell, str) and cell.strip()
            remedies = ["--skip-missing to leave such rows out"]
            remedies += ["--blank-utility 0 to keep them"] if name in log.amounts else []
            if name in (*log.sequence, *log.time) and name not in (*log.amounts, *log.item):
                remedies.append(
                    "--missing-values '' if it is a name" if spelled else "--fill-down to repeat the cell above"
                )
            state = f"is empty, spelled {spelled!r}" if spelled else "is empty"
            cause = f"the cell in column {columns[name].name!r} {state}: give {', or '.join(remedies)}"
            raise row_fault(columns[name].rows, missing, cause)
    return ~np.logical_or.reduce(list(needed.values()))
