"""The search against exhaustive enumeration."""

from itertools import pairwise

import pytest
from cases import random_constraints, random_database, with_many_ties
from oracle import CASES, check, mine, seeded

import tus
from tus.experiments import enumeration
from tus.search.constraints import CONSTRAINTS, MATCH_CONSTRAINTS, Constraints
from tus.search.matching.best_matches import MatchFinder
from tus.search.request import ALGORITHMS, STRATEGIES

pytestmark = pytest.mark.filterwarnings("ignore:.*has no item -1")
TOP_K = [name for name in ALGORITHMS if name != "uspan"]


@pytest.fixture(autouse=True)
def short_rows_count_as_long(monkeypatch):
    monkeypatch.setattr("tus.search.fast.pairing.SHORTEST_PAIRED", 1)
    monkeypatch.setattr(
        "tus.search.structures.indexed_database.LONG_SEQUENCE", 4
    )  # so that about half the cases count as long


@pytest.mark.parametrize("batch", range(7))
def test_every_algorithm_and_tie_rule(batch):
    for rng in seeded(f"algorithms {batch}"):
        check(rng, random_database(rng), ALGORITHMS)


# What each strategy needs to have anything to do.
SUITED = {
    **{name: {"rank_by": "support"} for name in ("rare_items", "bitmaps", "rounds")},
    "halves": {"max_gap": 1},
    "average_insertion": {"rank_by": "average"},
}
FOR_FINDINGS = ("lengths", "dense_scoring", "outcome_bitmaps")  # test_findings.py shows that these run
NEEDED = {"pairing": {"sru"}, "seeding": {"one_pass"}, "trimming": {"sru"}}


@pytest.mark.parametrize("strategy", [name for name in STRATEGIES if name not in FOR_FINDINGS])
def test_each_strategy_alone_and_left_out(force, strategy):
    """A strategy that never ran would pass too, so it must also change the work that is done."""
    question, needed, changed = SUITED.get(strategy, {}), NEEDED.get(strategy, set()), 0
    variants = [{strategy, *needed}, {strategy, "sru", "one_pass"}, set(STRATEGIES) - {strategy}]
    for rng in seeded(strategy, max(CASES // 2, 15)):
        sequences = random_database(rng, near_copies=rng.random() < 0.8)
        with_it = check(rng, sequences, variants, **question)[0]
        without = mine(with_it.db, algorithm=needed, threads=1, **with_it.settings)
        changed += strategy in with_it.stats.strategies and with_it.stats.records != without.stats.records
    assert changed > 0


@pytest.mark.parametrize("name", CONSTRAINTS)
def test_each_constraint(name):
    for rng in seeded(name):
        sequences = random_database(rng)
        check(rng, sequences, ["fast", rng.choice(TOP_K[1:])], **random_constraints(rng, sequences, [name]))


@pytest.mark.parametrize("batch", range(4))
def test_combined_constraints(batch):
    for rng in seeded(f"combined {batch}"):
        sequences = random_database(rng)
        constraints = random_constraints(rng, sequences, rng.sample(list(CONSTRAINTS), rng.randint(2, 4)))
        variant = [name for name in STRATEGIES if rng.random() < 0.5]
        check(rng, sequences, ["fast", variant], **constraints)


@pytest.mark.parametrize("threads", [1, 2, 5])
def test_split_tasks_and_growing_buffers(tiny_slices, threads):
    for rng in seeded(f"threads {threads}", CASES // 3):
        sequences = random_database(rng)
        constraints = random_constraints(rng, sequences, rng.sample(list(CONSTRAINTS), rng.randint(0, 2)))
        check(rng, sequences, ["fast", rng.choice(TOP_K[1:])], threads, **constraints)


@pytest.mark.parametrize("threads", [1, 3])
def test_the_first_of_many_ties(tiny_slices, threads):
    """The list is compacted at every turn here, so there is nearly always a kth_pattern."""
    for rng in seeded(f"ties {threads}", CASES // 2):
        sequences = with_many_ties(rng, random_database(rng))
        constraints = random_constraints(rng, sequences, rng.sample(list(CONSTRAINTS), rng.choice([0, 0, 1, 2])))
        variant = [name for name in STRATEGIES if rng.random() < 0.5]
        check(rng, sequences, ["fast", variant], threads, ["first"], **constraints)


def test_trsu_keeps_a_later_match_that_uses_what_it_takes_off():
    db = tus.Database.from_sequences([[{item: 100 if at == 2 else 1} for at, item in enumerate("abacbc")]])
    assert "a -> b -> c" in map(str, tus.mine(db, min_utility=102, algorithm=["trsu"]))


def test_the_near_copies_do_trigger_dominance():
    saved = 0
    for rng in seeded("dominance", 100):
        db = tus.Database.from_sequences(random_database(rng, near_copies=True))
        plain, skipping = (tus.mine(db, 30, algorithm=strategies) for strategies in ([], ["dominance"]))
        saved += skipping.stats.nodes < plain.stats.nodes
    assert saved > 50


def test_scores_and_matches_of_any_pattern():
    for rng in seeded("scores", CASES // 3):
        sequences = random_database(rng)
        rules = random_constraints(rng, sequences, rng.sample(list(MATCH_CONSTRAINTS), rng.randint(0, 2)))
        db, known = tus.Database.from_sequences(sequences), enumeration.all_patterns(sequences, **rules)
        ungapped = sorted(enumeration.all_patterns(sequences))
        for pattern in rng.sample(ungapped, min(4, len(ungapped))):
            utility, support = known.get(pattern, (0, 0))
            assert tus.utility(db, pattern, **rules) == utility
            events = tus.matches(db, pattern, **rules)
            assert (events["utility"].sum(), events["sequence"].nunique()) == (utility, support)
            for sequence, time, item, value in events.itertuples(index=False):
                assert sequences[sequence - 1][time - 1][item] == value


def test_many_patterns_are_scored_in_one_call(tiny_slices):
    for rng in seeded("many", CASES // 5):
        sequences = random_database(rng)
        rules = random_constraints(rng, sequences, rng.sample(list(MATCH_CONSTRAINTS), rng.randint(0, 2)))
        db, best = tus.Database.from_sequences(sequences), [enumeration.best_matches(row, **rules) for row in sequences]
        result = tus.mine(db, 40)
        starts, holders, utilities = MatchFinder(db, Constraints(rules).limits_in(db)).shares(result.patterns)
        for pattern, (first, stop) in zip(result, pairwise(starts), strict=True):
            expected = {place: held[pattern.itemsets] for place, held in enumerate(best) if pattern.itemsets in held}
            assert dict(zip(holders[first:stop], utilities[first:stop], strict=True)) == expected
