"""Generates a database with the parameters of the paper's Table III."""

from numbers import Real
from typing import NamedTuple

import numpy as np

from tus import Database, InputError
from tus.internal import count_of, database_of_items

from .customers import Array, Table, fill_customers, fill_table
from .utilities import Pricing


def generate(
    C: float,
    T: float,
    S: float,
    I: float,  # noqa: E741
    D: int,
    N: int,
    seed: int = 0,
    pricing: Pricing | None = None,
    N_I: int = 25_000,
    N_S: int = 5_000,
) -> Database:
    """Generate a database by the IBM Quest procedure. The same arguments give the same database.

    Args:
        C: The mean number of itemsets in a sequence.
        T: The mean number of items in an itemset.
        S: The mean number of itemsets in a planted sequence.
        I: The mean number of items in a planted itemset.
        D: The number of customers, each of whom gives one sequence.
        N: The number of items.
        seed: The seed of the random numbers.
        pricing: How events get their utilities; by default `Pricing()`.
        N_I: The number of planted itemsets.
        N_S: The number of planted sequences.

    Example:
        >>> from tus.generators.quest import generate
        >>> len(generate(C=8, T=2.5, S=6, I=2.5, D=200, N=100))
        200
    """
    for name, mean in {"C": C, "T": T, "S": S, "I": I}.items():
        if not isinstance(mean, Real) or not mean >= 1:
            raise InputError(f"{name} must be a number of at least 1, not {mean!r}")
    for name, count in {"D": D, "N": N, "N_I": N_I, "N_S": N_S}.items():
        count_of(name, count)
    rng = np.random.default_rng(seed)
    itemsets = _table(rng, N_I, I, _cumulative_weights(rng, N))
    sequences = _table(rng, N_S, S, itemsets.cumulative_weight)
    batches, missing = [], D
    while missing:  # a customer who buys nothing is not written, and another takes the place
        batches.append(_customers(rng, sequences, itemsets, _sizes(rng, missing, C), _sizes(rng, missing, T)))
        missing -= len(batches[-1].lengths)
    bought, widths, lengths = (np.concatenate(column) for column in zip(*batches, strict=True))
    db = database_of_items(bought + 1, widths, lengths)
    db.entries["utility"] = (pricing or Pricing()).assign(db.entries["item"], len(db.items), rng)
    return db


class _Batch(NamedTuple):
    items: Array
    widths: Array  # of each itemset
    lengths: Array  # of each sequence


def _customers(rng: np.random.Generator, sequences: Table, itemsets: Table, slots: Array, slot_size: Array) -> _Batch:
    # The last sequence added can overshoot, by one itemset for each slot.
    items = np.empty((slots * (slot_size + np.diff(itemsets.start).max())).sum(), np.int32)
    widths = np.zeros(slots.sum(), np.int32)
    written = fill_customers(rng, sequences, itemsets, slots, slot_size, items, widths)
    lengths = np.add.reduceat(widths > 0, np.cumsum(slots) - slots, dtype=np.int32)
    return _Batch(items[:written], widths[widths > 0], lengths[lengths > 0])


def _sizes(rng: np.random.Generator, count: int, mean: float) -> Array:
    return 1 + rng.poisson(mean - 1, count)


def _cumulative_weights(rng: np.random.Generator, count: int) -> Array:
    return np.cumsum(rng.exponential(size=count))


def _table(rng: np.random.Generator, count: int, mean_size: float, member_weights: Array) -> Table:
    start = np.concatenate([[0], np.cumsum(np.minimum(_sizes(rng, count, mean_size), len(member_weights)))])
    table = Table(np.empty(start[-1], np.int64), start, _cumulative_weights(rng, count), rng.normal(0.75, 0.1, count))
    fill_table(rng, table, member_weights)
    return table
