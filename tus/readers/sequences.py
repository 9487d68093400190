"""Builds a database from nested Python collections."""

from collections.abc import Hashable, Iterable, Mapping
from numbers import Integral
from typing import Any

import numpy as np

from ..model.amounts import from_numbers, is_finite_number
from ..model.database import QDatabase, assemble, make_entries, order_items
from ..model.errors import InputError


def from_sequences(sequences: Iterable[Iterable[Any]]) -> QDatabase:
    codes: dict[Hashable, int] = {}
    itemsets, items, utilities, sequence_start = [], [], [], [0]
    count = number_pairs = 0
    for number, sequence in enumerate(sequences, 1):
        if isinstance(sequence, Mapping | str | set) or not isinstance(sequence, Iterable):
            raise InputError(f"sequence {number} must be a list of itemsets, not {sequence!r:.60}")
        for itemset in sequence:
            if _may_be_a_pair(itemset):
                if not all(isinstance(each, Integral) for each in itemset):
                    raise _bare_pair(number, itemset)
                number_pairs += isinstance(itemset, tuple)
                last_pair = number, itemset
            pairs = _pairs(itemset)
            for item, utility in pairs:
                if not is_finite_number(utility):
                    raise InputError(f"sequence {number}: the utility of {item!r} is {utility!r}, not a number")
                try:
                    items.append(codes.setdefault(item, len(codes)))
                except TypeError:
                    raise InputError(f"sequence {number}: {item!r:.60} cannot be an item") from None
                itemsets.append(count)
                utilities.append(utility)
            count += bool(pairs)
        sequence_start.append(count)
    if number_pairs == count > 0:
        raise _bare_pair(*last_pair)
    labels, new_codes = order_items(list(codes))
    amounts = from_numbers(utilities)
    entries = make_entries(np.array(itemsets, int), new_codes[np.array(items, int)], amounts)
    return assemble(entries, np.array(sequence_start), amounts.decimals, labels)


def _may_be_a_pair(itemset: Any) -> bool:
    return isinstance(itemset, tuple | list) and len(itemset) == 2 and is_finite_number(itemset[1])


def _bare_pair(sequence: int, pair: Any) -> InputError:
    first, second = pair
    return InputError(
        f"sequence {sequence}: {pair!r:.60} could be an item with its utility, or two items. "
        f"Write {{{first!r}: {second}}} for the one, or the set {{{first!r}, {second}}} for the other"
    )


def _pairs(itemset: Any) -> list[Any]:
    """A mapping or a collection of (item, utility) pairs gives utilities. Bare items count 1."""
    if isinstance(itemset, Mapping):
        return list(itemset.items())
    if isinstance(itemset, str | bytes) or not isinstance(itemset, Iterable):
        return [(itemset, 1)]
    return [each if isinstance(each, tuple | list) and len(each) == 2 else (each, 1) for each in itemset]
