"""Compares `tus.mine` with exhaustive enumeration. TUS_ORACLE_CASES sets how many databases each test draws,
and TUS_ORACLE_SEED the first of their seeds.
"""

import os
import random
from fractions import Fraction

from cases import TIES, random_constraints, rows

import tus
from tus.experiments import enumeration
from tus.experiments.small_databases import random_database
from tus.search.constraints import CONSTRAINTS, MATCH_RULES
from tus.search.request import STRATEGIES

CASES = int(os.environ.get("TUS_ORACLE_CASES", "120"))
FIRST_SEED = int(os.environ.get("TUS_ORACLE_SEED", "0"))


def seeded(name, count=CASES):
    return (random.Random(f"{name} {FIRST_SEED + seed}") for seed in range(count))


def check(rng, sequences, algorithms, threads=1, rules=None, **constraints):
    db, ranked = tus.Database.from_sequences(sequences), enumeration.allowed_patterns(sequences, **constraints)
    k = rng.choice([1, 2, 3, 5, 10, 30, 100])
    goals = [{"k": k, "ties": ties} for ties in rules or rng.sample(TIES, 2)]
    goals.append({"min_utility": ranked[min(k, len(ranked) - 1)][1] if ranked else 1})
    for algorithm in algorithms:
        for goal in goals[-1:] if algorithm == "uspan" else goals:
            result = tus.mine(db, algorithm=algorithm, threads=threads, **goal, **constraints)
            assert rows(result) == enumeration.top(ranked, **goal), (sequences, algorithm, goal, constraints)
            assert result.complete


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


def check_against(rng, threads, algorithms):
    sequences = random_database(rng, signed=(is_signed := rng.random() < 0.3))
    db, constraints = tus.Database.from_sequences(sequences), some_constraints(rng, sequences)
    against, seed = None if is_signed else rng.choice(["order", "items", None]), rng.randrange(3)
    other = db.shuffled(against, seed) if against else tus.Database.from_sequences(random_database(rng, signed=False))
    elsewhere = enumeration.all_patterns(sequences_of(other), **rules_in(constraints))
    ranked, utilities = [], {}
    for pattern, utility, support in enumeration.allowed_patterns(sequences, **constraints):
        excess = utility - Fraction(elsewhere.get(pattern, [0])[0] * len(db), len(other))
        ranked += [(pattern, excess, support)] * (excess > 0)
        utilities[pattern] = utility
    goal = rng.choice([{"k": rng.choice([1, 3, 20]), "ties": rng.choice(TIES)}, {"min_utility": rng.randint(1, 99)}])
    options = {"algorithm": rng.choice(algorithms), "threads": threads, **goal, **constraints}
    result = tus.mine(db, against=against or other, seed=seed, **options)
    assert [(each.itemsets, each.utility, each.baseline, each.excess, each.support) for each in result] == [
        (pattern, utilities[pattern], float(utilities[pattern] - excess), float(excess), support)
        for pattern, excess, support in enumeration.top(sorted(ranked, key=enumeration.list_order), **goal)
    ]
