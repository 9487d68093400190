"""Seeded small databases of the kinds that break a search."""

import random

PRICES = {
    "mixed": [1, 2, 3, 4, 5, 7, 9],
    "tied": [1, 1, 1, 2],
    "spiky": [1, 1, 2, 3, 50, 100],
    "free": [0, 0, 1, 3],
    "signed": [-9, -3, -1, 0, 1, 2, 5, 12],
}


def rows(result):
    return [(pattern.itemsets, pattern.utility, pattern.support) for pattern in result]


def random_database(rng: random.Random, near_copies=None):
    """Near-copies of one sequence are what trigger dominance."""
    alphabet, prices = range(rng.choice([2, 3, 5, 8])), rng.choice(list(PRICES.values()))
    widest = rng.choice([1, 2, 3])

    def sequence(size):
        itemsets = []
        while size > 0:
            items = rng.sample(alphabet, min(rng.randint(1, widest), len(alphabet), size))
            itemsets.append({item: rng.choice(prices) for item in items})
            size -= len(items)
        return itemsets

    def near_copy(original):
        copy = [
            {item: rng.choice([price, price, rng.choice(prices)]) for item, price in itemset.items()}
            for itemset in original
            if rng.random() > 0.15
        ]
        if rng.random() < 0.4:
            copy.insert(rng.randint(0, len(copy)), sequence(1)[0])
        return copy

    if near_copies or (near_copies is None and rng.random() < 0.4):
        original = sequence(rng.randint(4, 8))
        return [near_copy(original) for _ in range(rng.randint(1, 4))] + [sequence(4)] * rng.randint(0, 2)
    return [sequence(rng.randint(1, 8)) for _ in range(rng.randint(1, 6))]


def random_constraints(rng: random.Random, sequences, names):
    items = sorted({item for sequence in sequences for itemset in sequence for item in itemset}) or [0]
    rng.shuffle(items)
    values = {
        "min_support": rng.randint(2, 3),
        "min_length": rng.randint(2, 4),
        "max_length": rng.randint(4 if "min_length" in names else 1, 7),
        "max_gap": rng.randint(1, 3),
        "closed": True,
        "include": items[1 : rng.randint(2, 3)],
        "exclude": items[:1],
    }
    return {name: values[name] for name in names}


def endless_database():
    """Long rows over a small alphabet: no exact miner finishes."""
    rng = random.Random(0)
    return [[{rng.randrange(8): rng.randint(1, 20)} for _ in range(150)] for _ in range(200)]
