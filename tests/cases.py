"""Seeded databases and constraints for the tests."""

import random

from tus.experiments.small_databases import random_database as random_database

TIES = ("first", "drop", "keep")


def rows(result):
    return [(pattern.itemsets, pattern.utility, pattern.support) for pattern in result]


def with_many_ties(rng: random.Random, sequences):
    """The same events, with utilities drawn from so few values that most patterns tie."""
    values = rng.choice([[1], [1], [1, 2], [0, 1], [0, 0, 0, 1], [-1, 1, 1], [-1, 0, 1, 2]])
    return [[{item: rng.choice(values) for item in itemset} for itemset in sequence] for sequence in sequences]


def random_constraints(rng: random.Random, sequences, names):
    items = sorted({item for sequence in sequences for itemset in sequence for item in itemset}) or [0]
    rng.shuffle(items)
    values = {
        "min_support": rng.choice([2, 3, 0.5]),
        "min_length": rng.randint(2, 4),
        "max_length": rng.randint(4 if {"min_length", "min_itemsets", "min_confidence"} & {*names} else 1, 7),
        "max_gap": rng.randint(1, 3),
        "min_wait": rng.randint(0, 3),
        "max_wait": rng.randint(0, 3),
        "within": rng.randint(0, 4),
        "min_itemsets": rng.randint(2, 3),
        "max_copies": rng.randint(1, 2),
        "starts_with": rng.choice(items[1:] or [-1]),
        "ends_with": rng.choice(items[1:] or [-1]),
        "min_confidence": rng.choice([0, 0.3, 0.5, 2 / 3, 0.6666666666666667, 1]),
        "closed": True,
        "include": items[1 : rng.randint(2, 3)],
        "exclude": items[:1],
    }
    return {name: values[name] for name in names}


def endless_database():
    """Long rows over a small alphabet: no exact miner finishes."""
    rng = random.Random(0)
    return [[{rng.randrange(8): rng.randint(1, 20)} for _ in range(150)] for _ in range(200)]
