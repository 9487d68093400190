"""What one run searches: the indexed database, the rules and the goal."""

from typing import NamedTuple

import numpy as np

from ..kernels.corpus import index_items
from ..kernels.layout import NONE, OCCURRENCE, UNLIMITED, Corpus, Rules
from ..model.database import QDatabase, starts_of
from ..native import Array, bind
from ..strategies import Strategies

SHORTEST_PAIRED = 100  # mean entries in a row


class Goal(NamedTuple):
    """The patterns that reach a cut, which the `rank` best utilities raise. See `LIST_STATE`."""

    cut: int = 1
    rank: int = 0
    margin: int = 0


class Constraints(NamedTuple):
    """With items as codes."""

    min_support: int = 1
    min_length: int = 1
    max_length: int = UNLIMITED
    max_gap: int = UNLIMITED
    closed: bool = False
    include: tuple[int, ...] = ()
    exclude: tuple[int, ...] = ()


class Problem(NamedTuple):
    corpus: Corpus
    rules: Rules
    goal: Goal
    items: int
    longest: int
    gains: Array  # each sequence's positive utility


def prepare(db: QDatabase, strategies: Strategies, constraints: Constraints, goal: Goal) -> Problem:
    entries, itemset_start, items = db.entries, db.itemset_start, len(db.items)
    if constraints.exclude:  # an emptied itemset stays, since it still counts in gaps
        entries = entries[~np.isin(entries["item"], constraints.exclude)]
        itemset_start = starts_of(entries["itemset"], len(itemset_start) - 1)
    occurrences, occurrence_start = np.empty(len(entries), OCCURRENCE), np.zeros(items + 2, np.int32)
    corpus = Corpus(entries, itemset_start, db.sequence_start, occurrences, occurrence_start)
    gains = np.empty(len(db), np.int64)
    longest = bind(index_items, corpus, gains)()
    rules = Rules(
        blacklist=strategies.blacklist,
        sort=strategies.sorting,
        offer_early=strategies.seeding,
        trim=strategies.trimming,
        dominance=strategies.dominance,
        pairing=SHORTEST_PAIRED if strategies.pairing else NONE,
        has_losses=entries["utility"].min(initial=0) < 0,
        min_support=constraints.min_support,
        min_length=constraints.min_length,
        max_length=constraints.max_length if constraints.max_length < longest else UNLIMITED,
        max_gap=constraints.max_gap if constraints.max_gap < longest or constraints.exclude else UNLIMITED,
        closed=constraints.closed,
        required=np.array(constraints.include, np.int32),
    )
    return Problem(corpus, rules, goal, items, longest, gains)
