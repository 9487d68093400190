"""Findings by enumeration, straight from the definitions in docs/findings.md."""

import math
from collections import Counter, defaultdict
from fractions import Fraction
from functools import cache
from itertools import zip_longest
from typing import NamedTuple

import pytest
from cases import TIES
from oracle import limits_in, mine, sequences_of, some_constraints

import tus
from tus.experiments import enumeration
from tus.experiments.small_databases import random_database


class Found(NamedTuple):
    """It starts as a row of the enumeration does."""

    pattern: tuple
    excess: Fraction
    support: int
    log_q: float
    figures: dict


def length_of(pattern):
    return sum(map(len, pattern))


def p_value(log_q, length, items):
    return min(1, math.exp(log_q) * length * (length + 1) * (2 * items) ** length)


def items_in(*databases):
    return len({item for sequences in databases for row in sequences for itemset in row for item in itemset})


def log_q_of_samples(own, theirs, paired):
    if paired:
        differences = [a - b for a, b in zip_longest(own, theirs, fillvalue=0)]
        return float(-Fraction(sum(differences) ** 2, 2 * sum(each**2 for each in differences)))
    (n, m), everyone = map(len, (own, theirs)), [*own, *theirs]
    mean, share = Fraction(sum(everyone), n + m), n / (n + m)
    variance = 1 / 4 if n == m else (1 - 2 * share) / (2 * math.log((1 - share) / share))
    ratio = (sum(own) - n * mean) ** 2 / (sum(each**2 for each in everyone) - (n + m) * mean**2)
    return math.log(8 * n * m / (n + m)) / 2 - ratio / (2 * variance)


def cell_test(units, margin=1):
    """O, E and ln q, from the count of each (cell, has one thing, has the other)."""
    n, a, b, both = Counter(), Counter(), Counter(), 0
    for (cell, one, other), count in units.items():
        n[cell], a[cell], b[cell] = n[cell] + count, a[cell] + count * one, b[cell] + count * other
        both += count * (one and other)
    expected = sum(Fraction(a[c] * b[c], n[c]) for c in n)
    variance = sum(a[c] * b[c] * (n[c] - a[c]) * (n[c] - b[c]) / (n[c] ** 2 * (n[c] - 1)) for c in n if n[c] > 1)
    away = float(both - margin * expected)
    return both, expected, away - (variance + away) * math.log(1 + away / variance) if away > 0 else 0


def occasions_by_sequence(sequences, constraints):
    find = cache(lambda row: enumeration.occasions(list(map(dict, row)), **limits_in(constraints)))
    return [find(tuple(tuple(each.items()) for each in row)) for row in sequences]


def compared(sequences, other, is_paired, by_occasions, alpha, productive, **constraints):
    sides = [occasions_by_sequence(side, constraints) for side in (sequences, other)]
    scale = 1 if is_paired else Fraction(len(sequences), len(other))

    @cache
    def earned(pattern):
        return [[[utility for utility, _ in row.get(pattern, ())] for row in side] for side in sides]

    @cache
    def tested(pattern):
        if not pattern:
            return [
                [0 if by_occasions else sum(sum(each.values()) for row in side for each in row)]
                for side in (sequences, other)
            ]
        return [list(map(len if by_occasions else sum, side)) for side in earned(pattern)]

    for pattern, _, support in enumeration.passing_patterns(sequences, **constraints):
        own, theirs = map(sum, tested(pattern))
        total, occasions = sum(map(sum, earned(pattern)[0])), sum(map(len, earned(pattern)[0]))
        baseline = Fraction(total * theirs, own) if by_occasions else theirs * scale
        if own <= theirs * scale or total <= baseline:
            continue
        log_q = log_q_of_samples(*tested(pattern), is_paired)
        shorter = (map(sum, tested(each)) for each in enumeration.deletions(pattern))
        is_explained = productive and any(u > 0 and u * max(theirs, 0) >= max(own, 0) * max(b, 0) for u, b in shorter)
        if p_value(log_q, length_of(pattern), items_in(sequences, other)) <= alpha and not is_explained:
            lift = own / (theirs * scale) if theirs > 0 else math.inf if theirs == 0 else math.nan
            figures = {"total": total, "occasions": occasions, "baseline": baseline, "lift": lift}
            yield Found(pattern, total - baseline, support, log_q, figures)


def together(sequences, is_pooled, alpha, productive, min_confidence=None, closed=False, **constraints):
    baskets = [
        ((None if is_pooled or len(row) == 1 else number, len(itemset).bit_length()), itemset)
        for number, row in enumerate(sequences)
        for itemset in row
    ]
    # No two steps lie within -1 of each other, so patterns and their twins are single elements.
    constraints |= {"within": -1, "min_length": max(2, constraints.get("min_length", 2))}
    for pattern, _, support in enumeration.passing_patterns(sequences, closed=closed, **constraints):
        element = set(pattern[0])
        units = [
            Counter((cell, element - {item} <= each.keys(), item in each) for cell, each in baskets) for item in element
        ]
        tests = [cell_test(each, Fraction(21, 20)) for each in units]
        occasions, expected, log_q = map(max if productive else min, zip(*tests, strict=True))
        total = sum(each[item] for _, each in baskets if element <= each.keys() for item in element)
        others = min(sum(count for (_, has_others, _), count in each.items() if has_others) for each in units)
        if total <= 0 or occasions <= expected or occasions < Fraction(str(min_confidence or 0)) * others:
            continue
        if p_value(log_q, len(element), items_in(sequences)) <= alpha:
            lift = occasions / expected
            figures = {"total": total, "occasions": occasions, "baseline": total / lift, "lift": lift}
            figures |= {} if min_confidence is None else {"confidence": occasions / others}
            yield Found(pattern, total - total / lift, support, log_q, figures)


def cut_before(sequences, outcome):
    """What is left of them, and which of those have the outcome."""
    if isinstance(outcome, dict):
        pairs = [(row, outcome[number]) for number, row in enumerate(sequences, 1)]
    else:
        ends = [next((place for place, each in enumerate(row) if outcome in each), None) for row in sequences]
        pairs = [(row[:end], end is not None) for row, end in zip(sequences, ends, strict=True)]
    return [row for row, _ in pairs if row], [answer for row, answer in pairs if row]


def before_outcome(sequences, answers, alpha, productive, **constraints):
    cell_of, sizes, items = {}, defaultdict(int), items_in(sequences)
    for size, count in sorted(Counter(map(len, sequences)).items()):
        cell_of[size] = next(cell for cell in range(99) if sizes[cell] < math.sqrt(len(sequences)))
        sizes[cell_of[size]] += count
    held = occasions_by_sequence(sequences, constraints)
    kinds = Counter(
        (cell_of[len(row)], id(its), answer) for row, its, answer in zip(sequences, held, answers, strict=True)
    )
    held = {id(each): each for each in held}

    def test(pattern, among):
        units = Counter()
        for (cell, its, answer), count in kinds.items():
            if not among or among in held[its]:
                units[cell, pattern in held[its], answer] += count
        return cell_test(units)

    for pattern, _, support in enumeration.passing_patterns(sequences, **constraints):
        cases, expected, log_q = test(pattern, ())
        if cases <= expected or p_value(log_q, length_of(pattern), items) > alpha:
            continue
        again = (test(pattern, each)[2] for each in enumeration.deletions(pattern))
        if not productive or all(p_value(each, length_of(pattern), items) <= alpha for each in again):
            figures = {"rate": cases / support, "expected_rate": expected / support, "baseline": expected}
            yield Found(pattern, cases - expected, support, log_q, figures | {"lift": cases / expected})


def repeated(rng, sequences, times):
    """A few sequences are never beyond chance, but many copies of them can be."""
    return [row for row in sequences if row for _ in range(rng.randint(1, times))] or [[{0: 1}]]


def random_finding(rng, kind):
    """A database, the keywords of a question, what passes it in order, and the N of its p-values."""
    tests = {"alpha": rng.choice([0.05, 0.9, 1, 1]), "productive": rng.random() < 0.5}
    times, factor = 1 if tests["alpha"] == 1 else 60, rng.choice([1, 1, 1, 10**11 + 3]) if kind == "other" else 1
    drawn = random_database(rng) + (random_database(rng) if kind != "other" else [])
    sequences = repeated(rng, drawn, 1 if kind == "order" and times == 1 else times)
    sequences[0] = [{item: factor * utility for item, utility in itemset.items()} for itemset in sequences[0]]
    db, is_together = tus.Database.from_sequences(sequences), kind in ("baskets", "items")
    constraints = some_constraints(rng, sequences, ["min_itemsets"] if is_together else [])
    constraints = {"max_length": rng.choice([2, 3, 3, 9])} | constraints
    constraints["max_length"] = max(
        1 + is_together, *(constraints.get(name, 1) for name in ("max_length", "min_length", "min_itemsets"))
    )
    items = items_in(sequences)
    if is_together:
        asked, found = {"against": kind}, together(sequences, kind == "items", **tests, **constraints)
    elif kind == "outcome":
        shares = {id(row): rng.choice([0, 0.1, 0.9, 1]) for row in sequences}
        answers = {number: rng.random() < shares[id(row)] for number, row in enumerate(sequences, 1)}
        asked = {"outcome": rng.choice([answers, answers, rng.choice(db.items)])}
        left = cut_before(sequences, asked["outcome"])
        found, items = before_outcome(*left, **tests, **constraints), items_in(left[0])
    else:
        if kind == "order":
            asked = {"against": kind, "seed": rng.randrange(3), "paired": rng.random() < 0.8}
            other = sequences_of(db.shuffled(kind, asked["seed"]))
        else:
            other = repeated(rng, random_database(rng), times)
            asked = {"against": tus.Database.from_sequences(other), "paired": rng.random() < 0.5}
        found = compared(sequences, other, asked["paired"], kind == "order", **tests, **constraints)
        items = items_in(sequences, other)
    return db, asked | tests | constraints, sorted(found, key=enumeration.list_order), items


KINDS = ("baskets", "items", "order", "other", "outcome")


def check_finding(rng, kind, algorithm="fast", threads=1):
    """Returns the result."""
    db, question, ranked, items = random_finding(rng, kind)
    goal = rng.choice([{"k": rng.choice([1, 3, 20]), "ties": rng.choice(TIES)}, {"min_utility": rng.randint(1, 9)}])
    result = mine(db, algorithm=algorithm, threads=threads, **goal, **question)
    expected = enumeration.top(ranked, **goal)
    assert result.complete
    assert [(each.itemsets, each.support) for each in result] == [(each.pattern, each.support) for each in expected]
    for each, true in zip(result, expected, strict=True):
        figures = true.figures | {"excess": true.excess, "p_value": p_value(true.log_q, each.length, items)}
        assert {name: getattr(each, name) for name in figures} == pytest.approx(
            {name: float(figure) for name, figure in figures.items()}, rel=1e-6, abs=1e-300, nan_ok=True
        )
    return result
