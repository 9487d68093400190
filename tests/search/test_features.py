"""Each strategy and constraint saves work. The oracle tests would pass if one did nothing."""

import os
from typing import NamedTuple

import pytest
from cases import endless_database
from oracle import mine

import tus
from tus.experiments.regress import workloads
from tus.search.core.problem import Question
from tus.search.fast.dominance import Dominance
from tus.search.measures import measure_of
from tus.search.request import LATER, STRATEGIES, problem_of
from tus.search.toplist.top_list import Goal

# Without the strategy, each of these must still be within reach.
SUITED = {
    "dominance": lambda: tus.Database.from_sequences([[{item: 20 - item} for item in range(14)]] * 2),
    **dict.fromkeys(
        ("trimming", "rounds"), lambda: tus.Database.from_sequences([row[:14] for row in endless_database()])
    ),
    "pairing": lambda: workloads.long_rows(200),
    "insertion": workloads.groceries,
    "partners": lambda: workloads.wholesalers(10),
    **dict.fromkeys(("halves", "lengths", "outcome_bitmaps"), workloads.groceries),
    **dict.fromkeys(("dense_scoring", "rare_items", "bitmaps", "average_insertion"), workloads.groceries),
}
LIMITS = {
    "insertion": {"max_length": 5},
    "partners": {"min_support": 2},
    "halves": {"max_length": 6, "max_gap": 1},
    "dense_scoring": {"against": "order", "max_length": 3},
    **{name: {"rank_by": "support", "k": 300} for name in ("rare_items", "bitmaps")},
    "rounds": {"rank_by": "support", "k": 1000},
    "lengths": {"against": "items", "alpha": 1, "max_length": 5},
    "outcome_bitmaps": {"outcome": {number: number % 2 for number in range(151)}, "alpha": 1, "max_length": 3},
    "average_insertion": {"rank_by": "average", "max_length": 3},
}


@pytest.mark.parametrize("strategy", STRATEGIES)
def test_a_strategy_saves_work(strategy):
    """Beside these alone, since the others can hide what one strategy gains."""
    db, others = SUITED.get(strategy, workloads.baskets)(), {"sru", "pre_insertion", "one_pass"} - {strategy}
    others = set() if strategy in LATER else others  # ours take their place
    without, with_it = (
        mine(db, algorithm=names, time_limit=60, **{"k": 30} | LIMITS.get(strategy, {}))
        for names in (others, {*others, strategy})
    )
    assert with_it.complete and without.complete
    assert with_it.stats.records < without.stats.records or with_it.stats.nodes < without.stats.nodes


@pytest.mark.parametrize("constraint", [{"min_length": 9}, {"include": ["z"]}])
def test_rows_that_cannot_meet_a_constraint_are_not_searched(constraint):
    db = tus.Database.from_sequences([list("abcdefgh"), ["z"]])
    assert tus.mine(db, min_utility=1, algorithm="naive", **constraint).stats.nodes <= 1 + len(db.items)


def test_the_children_that_pass_over_a_shared_item_are_not_projected():
    width = 300
    db = tus.Database.from_sequences([[{item: 1000 + item for item in range(width)}]])
    assert tus.mine(db, width + 5, algorithm={"one_pass", "dominance"}, threads=1).stats.nodes < 3 * width


def test_dominance_stays_off_under_a_constraint_that_does_not_allow_twins():
    class New(NamedTuple):
        pass

    question = measure_of("utility").applied(Question(tus.datasets.load("paper")))
    assert problem_of(question, Goal(), "fast").find(Dominance) is not None
    assert problem_of(question.plus(New()), Goal(), "fast").find(Dominance) is None


def test_only_fast_uses_every_core_by_default(monkeypatch):
    monkeypatch.setattr(os, "process_cpu_count", lambda: 3)
    db = tus.datasets.load("paper")
    assert [tus.mine(db, 3, algorithm=name).stats.threads for name in ("fast", "tus")] == [3, 1]
