"""Seeded small and medium databases of the kinds that break a search."""

import random

from .enumeration import Sequence

PRICES = {
    "mixed": [1, 2, 3, 4, 5, 7, 9],
    "tied": [1, 1, 1, 2],
    "spiky": [1, 1, 2, 3, 50, 100],
    "free": [0, 0, 1, 3],
    "signed": [-9, -3, -1, 0, 1, 2, 5, 12],
}


def random_database(rng: random.Random, near_copies: bool | None = None, signed: bool = True) -> list[Sequence]:
    """Near-copies of one sequence are what trigger dominance. Unless `signed`, every utility is positive."""
    price_lists = [prices for prices in PRICES.values() if signed or min(prices) > 0]
    alphabet, prices = range(rng.choice([2, 3, 5, 8])), rng.choice(price_lists)
    widest = rng.choice([1, 2, 3])

    def sequence(size: int) -> Sequence:
        itemsets = []
        while size > 0:
            items = rng.sample(alphabet, min(rng.randint(1, widest), len(alphabet), size))
            itemsets.append({item: rng.choice(prices) for item in items})
            size -= len(items)
        return itemsets

    def near_copy(original: Sequence) -> Sequence:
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


def medium_database(rng: random.Random, signed: bool = True) -> list[Sequence]:
    """Too large to enumerate: the best patterns are long, or there are many sequences and items."""
    items = range(rng.choice([20, 60, 300]))

    def price() -> int:
        return rng.randint(-20 * signed or 1, rng.choice([50, 50, 5000]))

    def sequence(size: int) -> list[list[int]]:
        itemsets: list[list[int]] = []
        while (room := size - sum(map(len, itemsets))) > 0:
            itemsets.append(rng.sample(items, min(rng.choice([1, 1, 1, 2, 3]), room)))
        return itemsets

    if rng.random() < 0.6:
        shared = sequence(rng.choice([11, 12, 14, 18, 24, 36]))
        rows = [
            shared,
            *([each for each in shared if rng.random() > 0.05] for _ in range(rng.randint(1, 3))),
            sequence(6),
        ]
    else:
        rows = [sequence(rng.randint(1, 10)) for _ in range(rng.choice([40, 150, 400]))]
    return [[{item: price() for item in itemset} for itemset in row] for row in rows]
