"""Seeded data for the regression checks. Also run against the base commit, so it uses public names only."""

import random
from importlib import import_module
from typing import Any

import tus

K = 300
TIES: Any = "drop"  # by name, since trees differ in their default


def baskets(customers: int = 3000) -> tus.Database:
    return import_module("tus.generators.quest").generate(C=8, T=2.5, S=6, I=2.5, D=customers, N=2000)


def goal(algorithm: str, threshold: float | None, k: int = K) -> dict[str, Any]:
    return {"min_utility": threshold} if algorithm == "uspan" else {"k": k, "ties": TIES}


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
