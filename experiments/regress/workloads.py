"""Seeded data for the regression checks. Also run against the base commit, so it uses public names only."""

import random
from importlib import import_module
from typing import Any

import tus

K = 300
TIES: Any = "drop"  # by name, since trees differ in their default


def baskets(customers: int = 3000) -> tus.Database:
    return import_module("tus.generators.quest").generate(C=8, T=2.5, S=6, I=2.5, D=customers, N=2000)


def part_of_ds1() -> tus.Database:
    return import_module("tus.generators.quest").generate(C=10, T=2.5, S=10, I=2.5, D=8000, N=1000)


def goal(algorithm: str, threshold: float | None, k: int = K) -> dict[str, Any]:
    return {"min_utility": threshold, "ties": "keep"} if algorithm == "uspan" else {"k": k, "ties": TIES}


def near_copies() -> tus.Database:
    """Long patterns shared by a few sequences, which call for dominance and recovery."""
    rng = random.Random(0)
    return tus.Database.from_sequences(
        [{item: 1 + int(50 * rng.random())} for item in range(120) if rng.random() < 0.93] for _ in range(12)
    )


def long_rows(length: int = 600) -> tus.Database:
    """A few long sequences with little in common, which call for pairing."""
    rng = random.Random(0)
    return tus.Database.from_sequences(
        [{int(300 * rng.random()): 1 + int(20 * rng.random())} for _ in range(length)] for _ in range(3)
    )


def groceries() -> tus.Database:
    """Many long sequences of baskets with the same best-sellers, which call for insertion under a length limit."""
    rng = random.Random(0)

    def basket() -> dict[int, int]:
        return {int(60 ** rng.random()): 1 + int(30 * rng.random()) for _ in range(8)}

    return tus.Database.from_sequences([basket() for _ in range(40)] for _ in range(150))


def wholesalers(length: int = 22) -> tus.Database:
    """A few sequences far richer than the rest, which call for the partner bound."""
    rng = random.Random(0)

    def orders(count: int, scale: int) -> list[dict[int, int]]:
        return [{int(400 * rng.random()): 1 + int(scale * rng.random()) for _ in range(14)} for _ in range(count)]

    return tus.Database.from_sequences([*(orders(length, 500) for _ in range(8)), *(orders(4, 20) for _ in range(60))])
