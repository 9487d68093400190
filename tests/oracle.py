"""Compares `tus.mine` with exhaustive enumeration. TUS_ORACLE_CASES sets how many databases each test draws,
and TUS_ORACLE_SEED the first of their seeds.
"""

import os
import random
from decimal import Decimal
from fractions import Fraction

from cases import TIES, random_constraints

import tus
from tus.experiments import enumeration
from tus.search.constraints import CONSTRAINTS, MATCH_CONSTRAINTS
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


def check(rng, sequences, algorithms, threads=1, tie_rules=None, db=None, **question):
    """Returns the results. `db` holds the sequences, if it is given."""
    db = tus.Database.from_sequences(sequences) if db is None else db
    ranked = enumeration.allowed_patterns(sequences, **question)
    k, results = rng.choice([1, 2, 3, 5, 10, 30, 100]), []
    goals = [{"k": k, "ties": ties} for ties in tie_rules or rng.sample(TIES, 2)]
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


def limits_in(constraints):
    return {name: constraints[name] for name in MATCH_CONSTRAINTS if name in constraints}


def sequences_of(db):
    itemsets = [
        {db.items[item]: utility for item, _, utility in db.entries[first:stop].tolist()}
        for first, stop in zip(db.itemset_start, db.itemset_start[1:], strict=False)
    ]
    return [itemsets[first:stop] for first, stop in zip(db.sequence_start, db.sequence_start[1:], strict=False)]
