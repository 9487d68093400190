"""The oracle: every pattern's utility by exhaustive enumeration, straight from the definitions."""

import math
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from fractions import Fraction
from itertools import combinations
from typing import Any

Sequence = list[dict[Any, Any]]
Itemsets = tuple[tuple[Any, ...], ...]
Row = tuple[Itemsets, Any, int]  # a pattern, its utility and its support


def best_matches(
    sequence: Sequence,
    max_gap: int | None = None,
    min_wait: Any = None,
    max_wait: Any = None,
    within: Any = None,
    times: Any = None,
) -> dict[Itemsets, Any]:
    """The highest utility of each pattern that the sequence holds. Without `times`, they count its itemsets."""
    times = range(len(sequence)) if times is None else times
    choices = [
        [
            (items, sum(itemset[item] for item in items))
            for size in range(1, len(itemset) + 1)
            for items in combinations(sorted(itemset), size)
        ]
        for itemset in sequence
    ]
    best: dict[Itemsets, Any] = {}

    def extend(pattern: Itemsets, utility: Any, first: int, last: int) -> None:
        for position in range(last + 1, len(sequence)):
            if pattern and max_gap and position - last > max_gap:
                break
            if pattern and max_wait is not None and times[position] - times[last] > max_wait:
                break
            if pattern and within is not None and times[position] - times[first] > within:
                break
            if pattern and min_wait is not None and times[position] - times[last] < min_wait:
                continue
            for items, gain in choices[position]:
                longer = (*pattern, items)
                best[longer] = max(best.get(longer, utility + gain), utility + gain)
                extend(longer, utility + gain, first if pattern else position, position)

    extend((), 0, -1, -1)
    return best


def all_patterns(sequences: list[Sequence], times: Any = None, **rules: Any) -> dict[Itemsets, tuple[Any, int]]:
    """pattern -> (utility, support)"""
    utilities, supports = Counter[Itemsets](), Counter[Itemsets]()
    best: dict[Itemsets, Any] = {}
    for place, sequence in enumerate(sequences):
        if times or not place or sequence != sequences[place - 1]:  # tests repeat a sequence many times
            best = best_matches(sequence, times=times and times[place], **rules)
        for pattern, utility in best.items():
            utilities[pattern] += utility
            supports[pattern] += 1
    return {pattern: (utilities[pattern], supports[pattern]) for pattern in supports}


def _holders(sequences: list[Sequence], times: Any = None, **rules: Any) -> dict[Itemsets, list[int]]:
    holders: dict[Itemsets, list[int]] = defaultdict(list)
    for place, sequence in enumerate(sequences):
        for pattern in best_matches(sequence, times=times and times[place], **rules):
            holders[pattern].append(place)
    return holders


def deletions(pattern: Itemsets) -> Iterator[Itemsets]:
    for place, itemset in enumerate(pattern):
        for item in itemset:
            rest = tuple(other for other in itemset if other != item)
            yield (*pattern[:place], *([rest] if rest else []), *pattern[place + 1 :])


def allowed_patterns(
    sequences: list[Sequence],
    min_support: float = 1,
    min_length: int = 1,
    max_length: int | None = None,
    min_itemsets: int = 1,
    max_copies: int | None = None,
    min_confidence: Any = None,
    starts_with: Any = None,
    ends_with: Any = None,
    closed: bool = False,
    include: Collection[Any] = (),
    exclude: Collection[Any] = (),
    **rules: Any,
) -> list[Row]:
    """(pattern, utility, support) for each positive pattern that meets the constraints, in the fixed order."""
    allowed, least = {}, min_support if min_support >= 1 else math.ceil(Fraction(str(min_support)) * len(sequences))
    figures = all_patterns(sequences, **rules)
    for pattern, (utility, support) in figures.items():
        items = [item for itemset in pattern for item in itemset]
        fits = min_length <= len(items) <= (max_length or len(items)) and len(pattern) >= min_itemsets
        fits &= starts_with in (None, *pattern[0]) and ends_with in (None, *pattern[-1])
        fits &= max_copies is None or max(map(items.count, items)) <= max_copies
        if fits and min_confidence is not None:
            fits = len(pattern) > 1 and support >= Fraction(str(min_confidence)) * figures[pattern[:-1]][1]
        if fits and support >= least and set(include) <= set(items) and not set(exclude) & set(items):
            allowed[pattern] = utility, support
    holders = _holders(sequences, **rules) if closed else {}
    absorbed = {
        shorter
        for pattern in allowed
        if closed
        for shorter in deletions(pattern)
        if holders[shorter] == holders[pattern]
    }
    listed = [
        (pattern, utility, support)
        for pattern, (utility, support) in allowed.items()
        if utility > 0 and pattern not in absorbed
    ]
    return sorted(listed, key=list_order)


def list_order(row: Row) -> tuple[Any, ...]:
    steps = [(item, place == 0) for itemset in row[0] for place, item in enumerate(itemset)]
    return -row[1], len(steps), steps


def top(ranked: list[Row], k: int | None = None, ties: str = "first", min_utility: Any = None) -> list[Row]:
    if k is None:
        return [row for row in ranked if row[1] >= min_utility]
    if len(ranked) <= k or ties == "first":
        return ranked[:k]
    if ties == "keep":
        return [row for row in ranked if row[1] >= ranked[k - 1][1]]
    return [row for row in ranked if row[1] > ranked[k][1]]
