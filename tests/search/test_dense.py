"""Growth by insertion and the partner bound, forced on, against enumeration. Small data would never call for them."""

import random

import pytest
from cases import TIES, random_constraints, random_database, rows, with_many_ties
from findings_oracle import KINDS, check_finding
from oracle import CASES, check, mine, scored, seeded

import tus
from tus.experiments import enumeration
from tus.search.constraints import CONSTRAINTS, MATCH_CONSTRAINTS
from tus.search.core.run import Run
from tus.search.core.worker import Worker
from tus.search.measures import RANK_BY
from tus.search.request import STRATEGIES

pytestmark = [pytest.mark.filterwarnings("ignore:.*has no item -1", "ignore:against"), pytest.mark.usefixtures("force")]
DENSE = ("insertion", "halves", "partners")


def some_constraints(rng, sequences, most=3):
    return random_constraints(rng, sequences, rng.sample(list(CONSTRAINTS), rng.randint(0, most)))


def scaled(rng, sequences):
    """Large utilities need wide lanes, and are rounded in the partners' tables."""
    factor = rng.choice([1, 1, 100_003, 10**12 + 1])
    return [[{item: factor * utility for item, utility in itemset.items()} for itemset in row] for row in sequences]


@pytest.mark.parametrize("batch", range(2))
@pytest.mark.parametrize("strategy", DENSE)
def test_alone_and_with_others(strategy, batch):
    for rng in seeded(f"dense {strategy} {batch}"):
        sequences = scaled(rng, random_database(rng))
        others = [name for name in STRATEGIES if name not in DENSE and rng.random() < 0.7] if batch else []
        limits = rng.sample(list(MATCH_CONSTRAINTS), rng.randint(1, 3)) if strategy == "halves" else []
        constraints = some_constraints(rng, sequences) | random_constraints(rng, sequences, limits)
        check(rng, sequences, [{strategy, *others}], **constraints)


@pytest.mark.parametrize("threads", [1, 3])
def test_both_sharing_the_time_with_the_walk(force, tiny_slices, threads):
    for rng in seeded(f"dense both {threads}", CASES // 3):
        force(rng.choice([0.3, 3, 30]))
        sequences = random_database(rng)
        check(rng, sequences, ["fast"], threads, **some_constraints(rng, sequences))


@pytest.mark.parametrize("batch", range(2))
def test_everything_mixed_at_random(force, monkeypatch, batch):
    for rng in seeded(f"mixed {batch}", CASES // 2):
        force(rng.choice([0, 0.3, 3, 10**9]))
        monkeypatch.setattr("tus.search.structures.indexed_database.LONG_SEQUENCE", rng.choice([0, 99]))
        strategies, threads = [name for name in STRATEGIES if rng.random() < 0.7], rng.choice([1, 1, 1, 2])
        if rng.random() < 0.15:
            check_finding(rng, rng.choice(KINDS), strategies, threads)
            continue
        sequences = random_database(rng)
        sequences = with_many_ties(rng, sequences) if rng.random() < 0.2 else sequences
        question = some_constraints(rng, sequences, 4) | {"rank_by": rng.choice(["utility", *RANK_BY])}
        check(rng, sequences, [strategies], threads, [rng.choice(TIES)], **question)


def test_on_a_cluster(force, simulated_cluster):
    for rng in seeded("dense cluster", CASES // 10):
        force(rng.choice([3, 10**9]))
        sequences = random_database(rng)
        check(rng, sequences, [set(STRATEGIES) - {"seeding"}], **some_constraints(rng, sequences))


def test_patterns_of_more_elements_than_a_block_has_lanes():
    """Too long to enumerate, so the walk alone is the reference."""
    for rng in seeded("dense long", CASES // 30):
        db = tus.Database.from_sequences(
            [[dict.fromkeys(rng.choice(["a", "a", "a", "ab"]), rng.randint(9, 12)) for _ in range(n)] for n in (18, 19)]
        )
        results = [tus.mine(db, 5, algorithm=names, max_length=18, exclude=["b"]) for names in (["insertion"], "tus")]
        assert rows(results[0]) == rows(results[1]) and len(results[0][0].itemsets) == 18


def test_many_sequences_of_mixed_lengths():
    """Enough for items to be given up midway. Too many to enumerate, so the walk alone is the reference."""
    for rng in seeded("dense mixed lengths", CASES // 10):
        db = tus.Database.from_sequences(
            [
                [{item: rng.randint(1, 60 // item) for item in rng.sample(range(1, 9), 2)} for _ in range(size)]
                for size in rng.choices([1, 2, 4, 12], k=rng.randint(20, 60))
            ]
        )
        question = {"k": rng.choice([1, 10, 100]), "max_length": rng.randint(2, 5)}
        assert rows(tus.mine(db, algorithm=["insertion"], **question)) == rows(
            tus.mine(db, algorithm="tus", **question)
        )


def test_insertion_finishes_before_the_walk_does():
    rng = random.Random(0)
    baskets = [{item: rng.randint(1, 200 // item) for item in rng.sample(range(1, 30), 8)} for _ in range(200)]
    db = tus.Database.from_sequences([baskets[first::8] for first in range(8)])
    walked, grown = (tus.mine(db, 5, max_length=3, algorithm={"one_pass", *names}) for names in ([], ["insertion"]))
    assert rows(walked) == rows(grown) and 2 * grown.stats.nodes < walked.stats.nodes


@pytest.mark.parametrize("threads", [1, 3])
def test_wherever_a_run_stops_no_pattern_within_exact_up_to_is_missing(force, monkeypatch, threads):
    start, call, runs, ticks, lengths = Run.__init__, Worker.call, [], [0], []

    def remember(run, *arguments):
        start(run, *arguments)
        runs[:] = [run]

    def stop_in_the_end(*arguments):
        ticks[0] -= 1
        if ticks[0] < 0:
            runs[0].stop.set()
        return call(*arguments)

    monkeypatch.setattr(Run, "__init__", remember)
    monkeypatch.setattr(Worker, "call", stop_in_the_end)
    for rng in seeded(f"dense stopped {threads}", 2 * CASES):
        force(rng.choice([1, 10**9]))
        sequences, ticks[0] = random_database(rng), rng.randrange(100)
        goal = {"k": rng.choice([3, 10, 100]), "ties": rng.choice(["first", "keep", "drop"])}
        constraints, algorithm = (
            some_constraints(rng, sequences, 1),
            rng.choice(["fast", ["insertion", "halves"], "tus"]),
        )
        constraints["rank_by"] = rng.choice(["utility", "utility", *RANK_BY]) if algorithm == "fast" else "utility"
        result = mine(
            tus.Database.from_sequences(sequences), algorithm=algorithm, threads=threads, **goal, **constraints
        )
        missing = set(enumeration.top(enumeration.allowed_patterns(sequences, **constraints), **goal)) - set(
            scored(result)
        )
        if result.complete:
            assert result.exact_up_to is None and not missing
        else:
            lengths.append(result.exact_up_to)
            assert all(sum(map(len, pattern)) > result.exact_up_to for pattern, _, _ in missing)
            assert all(float(score) <= result.bound for _, score, _ in missing)
            assert set(scored(result)) <= set(enumeration.allowed_patterns(sequences, **constraints))
    assert max(lengths) >= 3


@pytest.mark.parametrize("threads", [1, 2])
def test_growth_alone_as_on_a_large_database(force, monkeypatch, threads):
    monkeypatch.setattr("tus.search.fast.growth.levels.is_too_large_to_walk", lambda _: True)
    force(0)
    for rng in seeded(f"large {threads}", CASES // 3):
        sequences = random_database(rng)
        check(rng, sequences, ["fast"], threads, **some_constraints(rng, sequences))
