"""The oracle: every pattern's figures by exhaustive enumeration, straight from the definitions."""

import math
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from fractions import Fraction
from inspect import signature
from itertools import combinations
from typing import Any

Sequence = list[dict[Any, Any]]
Itemsets = tuple[tuple[Any, ...], ...]
Row = tuple[Itemsets, Any, int]  # a pattern, its score and its support
Match = tuple[Any, tuple[int, ...]]  # its utility, and the place of each element


def all_matches(
    sequence: Sequence,
    max_gap: int | None = None,
    min_wait: Any = None,
    max_wait: Any = None,
    within: Any = None,
    times: Any = None,
) -> dict[Itemsets, list[Match]]:
    """Of each pattern that the sequence holds. Without `times`, they count its itemsets."""
    times = range(len(sequence)) if times is None else times
    choices = [
        [
            (items, sum(itemset[item] for item in items))
            for size in range(1, len(itemset) + 1)
            for items in combinations(sorted(itemset), size)
        ]
        for itemset in sequence
    ]
    matches: dict[Itemsets, list[Match]] = defaultdict(list)

    def extend(pattern: Itemsets, utility: Any, places: tuple[int, ...]) -> None:
        for position in range(places[-1] + 1 if places else 0, len(sequence)):
            if pattern and max_gap and position - places[-1] > max_gap:
                break
            if pattern and max_wait is not None and times[position] - times[places[-1]] > max_wait:
                break
            if pattern and within is not None and times[position] - times[places[0]] > within:
                break
            if pattern and min_wait is not None and times[position] - times[places[-1]] < min_wait:
                continue
            for items, gain in choices[position]:
                match = utility + gain, (*places, position)
                matches[longer := (*pattern, items)].append(match)
                extend(longer, *match)

    extend((), 0, ())
    return matches


def best_matches(sequence: Sequence, **limits: Any) -> dict[Itemsets, Any]:
    """The highest utility of each pattern that the sequence holds."""
    return {pattern: max(matches)[0] for pattern, matches in all_matches(sequence, **limits).items()}


def occasions(sequence: Sequence, **limits: Any) -> dict[Itemsets, list[Match]]:
    """The next is the match that ends first, among those that start after the last; of those, the latest."""
    found: dict[Itemsets, list[Match]] = {}
    for pattern, matches in all_matches(sequence, **limits).items():
        taken = found[pattern] = []
        for utility, places in sorted(matches, key=lambda match: (match[1][-1], -sum(match[1]))):
            if not taken or places[0] > taken[-1][1][-1]:
                taken.append((utility, places))
    return found


def all_occasions(sequences: list[Sequence], times: Any = None, **limits: Any) -> dict[Itemsets, list[Any]]:
    """What each occasion of each pattern earns."""
    earned: dict[Itemsets, list[Any]] = defaultdict(list)
    for place, sequence in enumerate(sequences):
        for pattern, taken in occasions(sequence, times=times and times[place], **limits).items():
            earned[pattern] += [utility for utility, _ in taken]
    return earned


def all_patterns(sequences: list[Sequence], times: Any = None, **limits: Any) -> dict[Itemsets, tuple[Any, int]]:
    """pattern -> (utility, support)"""
    utilities, supports = Counter[Itemsets](), Counter[Itemsets]()
    best: dict[Itemsets, Any] = {}
    for place, sequence in enumerate(sequences):
        if times or not place or sequence != sequences[place - 1]:  # tests repeat a sequence many times
            best = best_matches(sequence, times=times and times[place], **limits)
        for pattern, utility in best.items():
            utilities[pattern] += utility
            supports[pattern] += 1
    return {pattern: (utilities[pattern], supports[pattern]) for pattern in supports}


def _holders(sequences: list[Sequence], times: Any = None, **limits: Any) -> dict[Itemsets, list[int]]:
    holders: dict[Itemsets, list[int]] = defaultdict(list)
    for place, sequence in enumerate(sequences):
        for pattern in best_matches(sequence, times=times and times[place], **limits):
            holders[pattern].append(place)
    return holders


def deletions(pattern: Itemsets) -> Iterator[Itemsets]:
    for place, itemset in enumerate(pattern):
        for item in itemset:
            rest = tuple(other for other in itemset if other != item)
            yield (*pattern[:place], *([rest] if rest else []), *pattern[place + 1 :])


def passing_patterns(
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
    **limits: Any,
) -> list[Row]:
    """(pattern, utility, support) for each pattern that meets the constraints."""
    allowed, least = {}, min_support if min_support >= 1 else math.ceil(Fraction(str(min_support)) * len(sequences))
    figures = all_patterns(sequences, **limits)
    for pattern, (utility, support) in figures.items():
        items = [item for itemset in pattern for item in itemset]
        fits = min_length <= len(items) <= (max_length or len(items)) and len(pattern) >= min_itemsets
        fits &= starts_with in (None, *pattern[0]) and ends_with in (None, *pattern[-1])
        fits &= max_copies is None or max(map(items.count, items)) <= max_copies
        if fits and min_confidence is not None:
            fits = len(pattern) > 1 and support >= Fraction(str(min_confidence)) * figures[pattern[:-1]][1]
        if fits and support >= least and set(include) <= set(items) and not set(exclude) & set(items):
            allowed[pattern] = utility, support
    holders = _holders(sequences, **limits) if closed else {}
    absorbed = {
        shorter
        for pattern in allowed
        if closed
        for shorter in deletions(pattern)
        if holders[shorter] == holders[pattern]
    }
    return [(pattern, *figures) for pattern, figures in allowed.items() if pattern not in absorbed]


def allowed_patterns(sequences: list[Sequence], rank_by: str = "utility", **constraints: Any) -> list[Row]:
    """Those of them whose score is positive, with that score, in the fixed order."""
    rows = passing_patterns(sequences, **constraints)
    if rank_by == "support":
        rows = [(pattern, support, support) for pattern, _, support in rows]
    elif rank_by == "average":
        rows = [(pattern, Fraction(utility, sum(map(len, pattern))), support) for pattern, utility, support in rows]
    elif rank_by == "occasions":
        earned = all_occasions(sequences, **limits_among(constraints))
        rows = [(pattern, len(earned[pattern]), support) for pattern, _, support in rows]
    return sorted((row for row in rows if row[1] > 0), key=list_order)


def limits_among(constraints: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in constraints.items() if name in signature(all_matches).parameters}


def list_order(row: Row) -> tuple[Any, ...]:
    extensions = [(item, place == 0) for itemset in row[0] for place, item in enumerate(itemset)]
    return -row[1], len(extensions), extensions


def top(ranked: list[Row], k: int | None = None, ties: str = "first", min_utility: Any = None) -> list[Row]:
    if k is None:
        return [row for row in ranked if row[1] >= min_utility]
    if len(ranked) <= k or ties == "first":
        return ranked[:k]
    if ties == "keep":
        return [row for row in ranked if row[1] >= ranked[k - 1][1]]
    return [row for row in ranked if row[1] > ranked[k][1]]
