"""What each row of a log is worth."""

from collections.abc import Hashable
from decimal import Decimal

import numpy as np

from ...model.amounts import Amounts, from_numbers, number_in
from ...model.errors import InputError
from ...native import Array
from ..options import LogFormat
from ..values.cells import MISSING, LogColumn
from ..values.numbers import read_amounts
from .prices import look_up_prices


def amounts_in(column: LogColumn, log: LogFormat) -> Amounts:
    """A missing one is 0, which `utilities_of` replaces."""
    present = column.codes != MISSING
    amounts = read_amounts(column.take(present), log)
    return amounts if present.all() else amounts.spread(present, Decimal(0))


def blank_amounts(columns: dict[Hashable, LogColumn], log: LogFormat) -> Array:
    """A line's total stands without its quantity."""
    names = log.amounts if log.utility is None else [log.utility]
    return np.logical_or.reduce([columns[name].codes == MISSING for name in names])


def utilities_of(
    columns: dict[Hashable, LogColumn],
    items: LogColumn,
    quantities: Amounts | None,
    bought: Amounts | None,
    log: LogFormat,
) -> Amounts:
    """`quantities` is what returns have left of `bought`."""
    if log.price_is_table:
        amounts = look_up_prices(items, log)
    else:
        amounts = amounts_in(columns[log.price if log.utility is None else log.utility], log)
    if quantities is not None and bought is not None:
        agreed = log.agreed.about("utilities")
        amounts = (
            amounts.times(quantities, agreed)
            if log.utility is None
            else amounts.shares(quantities.units, bought.units, agreed)
        )
    if log.blank_utility is None:
        return amounts
    if (filling := number_in(log.blank_utility)) is None:
        raise InputError(f"blank_utility must be a number, not {log.blank_utility!r}")
    present = ~blank_amounts(columns, log)
    return amounts if present.all() else amounts.take(present).spread(present, filling)


def same_for_all(number: Decimal, rows: int) -> Amounts:
    return from_numbers([number]).take(np.zeros(rows, np.int8))
