"""Builds a database from nested Python collections."""

from bisect import bisect_right
from collections.abc import Hashable, Iterable, Mapping
from numbers import Integral
from typing import Any

import numpy as np

from ..model.amounts import from_numbers, is_finite_number
from ..model.database import QDatabase, assemble, make_entries
from ..model.errors import InputError
from ..model.items import order_items


def from_sequences(sequences: Iterable[Iterable[Any]]) -> QDatabase:
    items: list[Any] = []
    utilities: list[Any] = []
    itemset_start, sequence_start, number_pairs = [0], [0], list[tuple[int, Any]]()
    for number, sequence in enumerate(sequences, 1):
        if isinstance(sequence, Mapping | str | set) or not isinstance(sequence, Iterable):
            raise InputError(f"sequence {number} must be a list of itemsets, not {sequence!r:.60}")
        for itemset in sequence:
            if type(itemset) is dict:  # the usual form, and by far the quickest
                items += itemset
                utilities += itemset.values()
            else:
                if _may_be_a_pair(itemset):
                    if not all(isinstance(each, Integral) for each in itemset):
                        raise _bare_pair(number, itemset)
                    if isinstance(itemset, tuple):
                        number_pairs.append((number, itemset))
                for item, utility in _pairs(itemset):
                    items.append(item)
                    utilities.append(utility)
            if len(items) > itemset_start[-1]:
                itemset_start.append(len(items))
        sequence_start.append(len(itemset_start) - 1)
    if len(number_pairs) == sequence_start[-1] > 0:
        raise _bare_pair(*number_pairs[0])

    def sequence_of(place: int) -> int:
        return bisect_right(sequence_start, bisect_right(itemset_start, place) - 1)

    if not set(map(type, utilities)) <= {int}:
        for place, utility in enumerate(utilities):
            if not is_finite_number(utility):
                raise InputError(
                    f"sequence {sequence_of(place)}: the utility of {items[place]!r} is {utility!r}, not a number"
                )
    try:
        labels, _ = order_items(list(dict.fromkeys(items)))
    except TypeError:
        place = next((place for place, item in enumerate(items) if not isinstance(item, Hashable)), 0)
        raise InputError(f"sequence {sequence_of(place)}: {items[place]!r:.60} cannot be an item") from None
    codes = np.fromiter(map({item: code for code, item in enumerate(labels)}.__getitem__, items), np.int32, len(items))
    amounts = from_numbers(utilities)
    entries = make_entries(np.repeat(np.arange(sequence_start[-1]), np.diff(itemset_start)), codes, amounts)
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
