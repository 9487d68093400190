"""Compares `tus.mine` with exhaustive enumeration. TUS_ORACLE_CASES sets how many databases each test draws,
and TUS_ORACLE_SEED the first of their seeds.
"""

import math
import os
import random
from decimal import Decimal
from fractions import Fraction
from functools import cache
from itertools import zip_longest

import pytest
from cases import TIES, random_constraints

import tus
from tus.experiments import enumeration
from tus.experiments.small_databases import random_database
from tus.search.constraints import CONSTRAINTS, MATCH_RULES
from tus.search.request import STRATEGIES, left_without

CASES = int(os.environ.get("TUS_ORACLE_CASES", "120"))
FIRST_SEED = int(os.environ.get("TUS_ORACLE_SEED", "0"))


def seeded(name, count=CASES):
    return (random.Random(f"{name} {FIRST_SEED + seed}") for seed in range(count))


def mine(db, *, algorithm, **question):
    """A random list of strategies may be refused, since none of them has anything to do."""
    try:
        return tus.mine(
            db, algorithm=algorithm if isinstance(algorithm, str) else left_without(algorithm, ()), **question
        )
    except tus.InputError as error:
        assert "would do nothing, since" in str(error)
        return tus.mine(db, algorithm=[], **question)


def scored(result):
    """As the enumeration has them."""
    if result.ranked_by == "average":
        assert all(each.average == each.utility / each.length for each in result)
        return [(each.itemsets, Fraction(each.utility, each.length), each.support) for each in result]
    return [(each.itemsets, getattr(each, result.ranked_by), each.support) for each in result]


def check(rng, sequences, algorithms, threads=1, rules=None, **question):
    """Returns the results."""
    db, ranked = tus.Database.from_sequences(sequences), enumeration.allowed_patterns(sequences, **question)
    k, results = rng.choice([1, 2, 3, 5, 10, 30, 100]), []
    goals = [{"k": k, "ties": ties} for ties in rules or rng.sample(TIES, 2)]
    least = ranked[min(k, len(ranked) - 1)][1] if ranked else 1
    goals.append(
        {"min_utility": least if isinstance(least, int) else Decimal(least.numerator * 100 // least.denominator) / 100}
    )
    for algorithm in algorithms:
        for goal in goals[-1:] if algorithm == "uspan" else goals:
            results.append(result := mine(db, algorithm=algorithm, threads=threads, **goal, **question))
            assert scored(result) == enumeration.top(ranked, **goal), (sequences, algorithm, goal, question)
            assert result.complete
    return results


def some_constraints(rng, sequences, without=()):
    names = [name for name in CONSTRAINTS if name not in without]
    return random_constraints(rng, sequences, rng.sample(names, rng.choice([0, 0, 1, 2, 3])))


def some_algorithm(rng):
    return rng.choice(["fast", "fast", "tus", [name for name in STRATEGIES if rng.random() < 0.5]])


def rules_in(constraints):
    return {name: constraints[name] for name in MATCH_RULES if name in constraints}


def sequences_of(db):
    itemsets = [
        {db.items[item]: utility for item, _, utility in db.entries[first:stop].tolist()}
        for first, stop in zip(db.itemset_start, db.itemset_start[1:], strict=False)
    ]
    return [itemsets[first:stop] for first, stop in zip(db.sequence_start, db.sequence_start[1:], strict=False)]


def p_value(own, theirs, paired, length, items):
    """From each sequence's utility, by the formulas of docs/findings.md."""
    if paired:
        differences = [a - b for a, b in zip_longest(own, theirs, fillvalue=0)]
        log_q = -Fraction(sum(differences) ** 2, 2 * sum(each**2 for each in differences))
    else:
        (n, m), everyone = map(len, (own, theirs)), [*own, *theirs]
        mean, share = Fraction(sum(everyone), n + m), n / (n + m)
        variance = 1 / 4 if n == m else (1 - 2 * share) / (2 * math.log((1 - share) / share))
        ratio = (sum(own) - n * mean) ** 2 / (sum(each**2 for each in everyone) - (n + m) * mean**2)
        log_q = math.log(8 * n * m / (n + m)) / 2 - ratio / (2 * variance)
    return min(1, math.exp(log_q) * length * (length + 1) * (2 * items) ** length)


def findings(sequences, other, is_paired, alpha, productive, **constraints):
    """(pattern, excess, support, utility, p-value) for each pattern that passes, in the order of a list."""
    matches = cache(lambda row: enumeration.best_matches(list(map(dict, row)), **rules_in(constraints)))
    sides = [[matches(tuple(tuple(each.items()) for each in row)) for row in side] for side in (sequences, other)]
    items = len({item for row in (*sequences, *other) for itemset in row for item in itemset})
    scale = 1 if is_paired else Fraction(len(sequences), len(other))

    @cache
    def shares(pattern):
        return [[best.get(pattern, 0) for best in side] for side in sides]

    found = []
    for pattern, utility, support in enumeration.allowed_patterns(sequences, **constraints):
        baseline = sum(shares(pattern)[1])
        if utility <= baseline * scale:
            continue
        chance = p_value(*shares(pattern), is_paired, sum(map(len, pattern)), items)
        shorter = (map(sum, shares(each)) for each in enumeration.deletions(pattern))
        if chance <= alpha and not (productive and any(u > 0 and u * baseline >= utility * b for u, b in shorter)):
            found.append((pattern, utility - baseline * scale, support, utility, chance))
    return sorted(found, key=enumeration.list_order)


def repeated(rng, sequences, times):
    """A few sequences are never beyond chance, but many copies of them can be."""
    return [row for row in sequences if row for _ in range(rng.randint(1, times))] or [[{0: 1}]]


def check_against(rng, threads, algorithms, client=None):
    """Returns how many patterns were beyond chance at an alpha below 1."""
    alpha, productive = rng.choice([0.05, 0.9, 1, 1]), rng.random() < 0.5
    times, factor = 1 if alpha == 1 else 60, rng.choice([1, 1, 1, 10**11 + 3])
    sequences = repeated(rng, random_database(rng, signed=(is_signed := rng.random() < 0.2)), times)
    sequences[0] = [{item: factor * utility for item, utility in itemset.items()} for itemset in sequences[0]]
    db, constraints = tus.Database.from_sequences(sequences), some_constraints(rng, sequences)
    constraints = {"max_length": rng.choice([2, 3, 3, 9])} | constraints
    constraints["max_length"] = max(constraints.get(name, 1) for name in ("max_length", "min_length", "min_itemsets"))
    if not is_signed and times == 1 and rng.random() < 0.5:
        comparison = {"against": rng.choice(["order", "baskets", "items"]), "seed": rng.randrange(3)}
        other = sequences_of(db.shuffled(*comparison.values()))
    else:
        other = repeated(rng, random_database(rng, signed=False), times)
        comparison = {"against": tus.Database.from_sequences(other), "paired": rng.random() < 0.5}
    ranked = findings(sequences, other, comparison.get("paired", True), alpha, productive, **constraints)
    goal = rng.choice([{"k": rng.choice([1, 3, 20]), "ties": rng.choice(TIES)}, {"min_utility": rng.randint(1, 99)}])
    options = {
        "client": client,
        "algorithm": rng.choice(algorithms),
        "threads": threads,
        **goal,
        **constraints,
        **comparison,
    }
    result, expected = mine(db, alpha=alpha, productive=productive, **options), enumeration.top(ranked, **goal)
    assert result.complete
    assert [(each.itemsets, each.utility, each.baseline, each.excess, each.support) for each in result] == [
        (pattern, utility, as_number(utility - excess, each), as_number(excess, each), support)
        for (pattern, excess, support, utility, _), each in zip_longest(expected, result)
    ]
    for each, (_, excess, _, utility, chance) in zip(result, expected, strict=True):
        assert each.p_value == pytest.approx(chance, rel=1e-6)
        assert each.lift == (float(Fraction(utility) / (utility - excess)) if utility > excess else math.inf)
    return len(result) if alpha < 1 else 0


def as_number(amount, pattern):
    return amount if pattern is None or isinstance(pattern.excess, int) else float(amount)
