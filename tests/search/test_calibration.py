"""Data with real traits and nothing to find gives empty lists, and what is planted in it is found.

TUS_CALIBRATION_SIZE multiplies the customers, and divides the seeds.
"""

import os

import numpy as np
import pytest

import tus
from tus.database import as_public
from tus.model.amounts import Amounts
from tus.model.database import assemble, make_entries, renumber

SIZE = int(os.environ.get("TUS_CALIBRATION_SIZE", "1"))
CUSTOMERS, SEEDS, ITEMS = 300 * SIZE, max(100 // SIZE, 1), 20
POPULARITY = 0.5 / np.arange(1, ITEMS + 1) ** 0.7
ALPHA = 0.05


class Log:
    """Visits, each of which holds each item by a chance of its own."""

    def __init__(self, rng, visits=None):
        self.rng, self.visits = rng, rng.integers(2, 12, CUSTOMERS) if visits is None else visits
        self.owner = np.repeat(np.arange(len(self.visits)), self.visits)
        self.day = np.arange(len(self.owner)) - (np.cumsum(self.visits) - self.visits)[self.owner]

    def drawn(self, chances, worth=1):
        """`chances` and `worth` are by visit and item, or stretch to that."""
        shape = len(self.owner), ITEMS
        is_held = self.rng.random(shape) < chances
        return self.of(*np.nonzero(is_held), (self.rng.integers(1, 20, shape) * worth)[is_held])

    def of(self, visits, items, utilities):
        used, itemsets = renumber(visits)
        starts = np.append(0, np.cumsum(np.bincount(self.owner[used], minlength=len(self.visits))))
        entries = make_entries(itemsets, items, Amounts(utilities.astype(np.int64), 0))
        return as_public(assemble(entries, starts, 0, list(range(ITEMS))))

    def of_each_customer(self, values):
        return values[self.owner]


def heavy_tails(log):
    worth = 1 + 5 * log.rng.pareto(1.1, (len(log.owner), ITEMS))
    return log.drawn(POPULARITY, np.where(log.owner == 0, 10_000, 1)[:, None] * worth)  # and one wholesaler


def threefold_on_big_trips(log):
    is_big = (log.rng.random(len(log.owner)) < 0.3)[:, None]
    return log.drawn(POPULARITY * np.where(is_big, 1.6, 0.5), np.where(is_big, 3, 1))


def very_different_sizes(log):
    return log.drawn(1 - np.exp(-POPULARITY * log.rng.lognormal(0, 1, (len(log.owner), 1))))


def lines_dealt_among_days(log):
    """Lines of one item add up, so events in large baskets are worth more."""
    owners = np.repeat(np.arange(len(log.visits)), 8 * log.visits)
    days = (log.rng.random(len(owners)) ** 2 * log.visits[owners]).astype(int)
    visits = np.lexsort((log.rng.random(len(log.owner)), log.owner))[
        (np.cumsum(log.visits) - log.visits)[owners] + days
    ]
    items = log.rng.choice(ITEMS, len(owners), p=POPULARITY / POPULARITY.sum())
    return log.of(visits, items, log.rng.integers(1, 20, len(owners)))


def heavy_buyers_of_beer_and_crisps(log):
    is_heavy = log.of_each_customer(log.rng.random(len(log.visits)) < 0.2)[:, None]
    return log.drawn(np.where(is_heavy & (np.arange(ITEMS) >= ITEMS - 2), 0.6, POPULARITY))


def receipts_without_customers(log):
    return very_different_sizes(Log(log.rng, np.ones(6 * CUSTOMERS, int)))


def mixtures_of_customers(log):
    tastes = log.rng.gamma(0.7, 1 / 0.7, (4, ITEMS))
    return log.drawn(
        (POPULARITY * log.of_each_customer(tastes[log.rng.integers(4, size=len(log.visits))])).clip(max=0.9)
    )


def regular_shoppers(log):
    """Each customer buys each item on a cycle of their own."""
    cycles = np.maximum(np.rint(log.rng.uniform(0.6, 1.4, (len(log.visits), ITEMS)) / POPULARITY), 2).astype(int)
    phases = log.of_each_customer(log.rng.integers(cycles))
    return log.drawn(np.where((log.day[:, None] + phases) % log.of_each_customer(cycles) == 0, 0.9, 0.01))


def bursts(log):
    """Each customer has a few days of liking each item."""
    middles = log.of_each_customer(log.rng.uniform(-2, 13, (len(log.visits), ITEMS)))
    return log.drawn(POPULARITY * np.where(abs(log.day[:, None] - middles) < 2, 1.9, 0.3))


def trends(log):
    """All baskets grow."""
    return log.drawn(POPULARITY * (0.4 + 0.13 * log.day[:, None]))


def promotions(log):
    """On each day one item is far more popular, and cheaper."""
    is_promoted = log.rng.integers(ITEMS, size=len(log.owner))[:, None] == np.arange(ITEMS)
    return log.drawn(np.where(is_promoted, 0.9, POPULARITY), np.where(is_promoted, 1, 2))


def margins(log):
    """Some items are sold at a loss."""
    return log.drawn(POPULARITY, np.where(log.rng.random((len(log.owner), ITEMS)) < np.linspace(0.6, 0, ITEMS), -1, 1))


OF_THE_NOTE = (heavy_tails, threefold_on_big_trips, very_different_sizes, lines_dealt_among_days)
KINDS = (*OF_THE_NOTE, heavy_buyers_of_beer_and_crisps, receipts_without_customers)
KINDS += (mixtures_of_customers, regular_shoppers, bursts, trends, promotions, margins)
# The manual says that these are findings: of like tastes, and of an order that is not random.
TRUE_FINDINGS = {
    "items": (heavy_buyers_of_beer_and_crisps, mixtures_of_customers),
    "order": (regular_shoppers, trends),
    "outcome item": (mixtures_of_customers,),
}


def by_length_alone(db, rng):
    chances = 1 - 0.85 ** np.diff(db.sequence_start)
    return dict(enumerate(rng.random(len(db)) < chances, 1))


def asked(question, kind, seed):
    rng = np.random.default_rng(seed)
    db = kind(Log(rng))
    if question == "outcome":
        return db, {"outcome": by_length_alone(db, rng)}
    if question == "outcome item":
        return db, {"outcome": ITEMS // 2}
    if question in ("groups", "small group"):
        size = len(db) // (2 if question == "groups" else 15)
        return db.taking(np.arange(size)), {"against": db.taking(np.arange(size, len(db)))}
    if question == "periods":  # of like customers
        return db.taking(np.arange(len(db) // 2)), {
            "against": db.taking(np.arange(len(db) // 2, len(db))),
            "paired": True,
        }
    return db, {"against": question}


QUESTIONS = ("baskets", "items", "order", "outcome", "outcome item", "groups", "small group", "periods")


@pytest.mark.parametrize(
    ("question", "kind"),
    [(question, kind) for question in QUESTIONS for kind in KINDS if kind not in TRUE_FINDINGS.get(question, ())],
)
def test_with_nothing_to_find_at_most_alpha_of_the_lists_have_anything(question, kind):
    seeds = range(SEEDS if question in ("baskets", "items", "outcome") else max(SEEDS // 2, 1))
    questions = (asked(question, kind, seed) for seed in seeds)
    lists = [
        tus.mine(db, 3, max_length=2 + seed % 2 + (SIZE > 1), threads=1, **keywords)
        for seed, (db, keywords) in enumerate(questions)
    ]
    assert sum(map(bool, lists)) <= ALPHA * len(seeds), next(filter(None, lists))


def planted(rng, how):
    """One customer in ten also has the last two items, in one visit or in two."""
    log = Log(rng, rng.integers(2, 12, 10 * CUSTOMERS))
    chances = np.tile(POPULARITY / 4, (len(log.owner), 1))
    days = (rng.integers(log.visits),) * 2 if how == "together" else (0 * log.visits, log.visits - 1)
    for item, day in enumerate(days, ITEMS - 2):
        chances[(log.owner % 10 == 0) & (log.day == log.of_each_customer(day)), item] = 1
    return log.drawn(chances)


@pytest.mark.parametrize(
    ("how", "question", "pattern"),
    [
        ("together", {"against": "baskets"}, "(18, 19)"),
        ("together", {"against": "items"}, "(18, 19)"),
        ("together", {"against": "order"}, None),
        ("apart", {"against": "order"}, "18 -> 19"),
        ("apart", {"against": "baskets"}, None),
        ("apart", {"outcome": 19}, "18"),
    ],
)
def test_what_is_planted_is_found_by_the_right_question(how, question, pattern):
    result = tus.mine(planted(np.random.default_rng(0), how), 1, max_length=2, **question)
    assert list(map(str, result)) == ([pattern] if pattern else [])


@pytest.mark.parametrize("paired", [True, False])
def test_a_planted_rise_is_found(paired):
    log = Log(np.random.default_rng(0), np.full(3 * CUSTOMERS, 8))
    before, after = log.drawn(POPULARITY), log.drawn(POPULARITY * np.where(np.arange(ITEMS) == 5, 1.5, 1))
    assert list(map(str, tus.mine(after, 5, against=before, paired=paired, max_length=1))) == ["5"]
