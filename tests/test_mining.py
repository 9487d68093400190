"""`tus.mine` on the inputs that trouble miners, on bad requests, and when it is stopped early."""

import random
from decimal import Decimal

import numpy as np
import pytest
from cases import TIES, endless_database, random_database, rows, with_many_ties

import tus
from tus.experiments import enumeration
from tus.generators.quest import generate
from tus.search.core.run import Run
from tus.search.core.worker import Worker
from tus.search.request import ALGORITHMS

database = tus.Database.from_sequences


def test_one_item_patterns():
    assert rows(tus.mine(database([[{"A": 2}]] * 3), 5)) == [((("A",),), 6, 3)]


@pytest.mark.parametrize("k", [4, 10**12])
def test_k_above_the_number_of_patterns(k):
    result = tus.mine(database([[{"a": 1}, {"b": 2}]]), k)
    assert ([pattern.utility for pattern in result], result.tie) == ([3, 2, 1], None)


@pytest.mark.parametrize("sequences", [[], [[]], [[{}]], [[{"a": 0}, {"b": -1}]]])
def test_nothing_to_find(sequences):
    result = tus.mine(database(sequences), 3)
    assert (list(result), result.threshold, result.complete, len(result.to_frame())) == ([], None, True, 0)


def test_the_same_item_many_times():
    result = tus.mine(database([[{"a": 1}] * 300]), 3)
    assert [(pattern.length, pattern.utility) for pattern in result] == [(300, 300), (299, 299), (298, 298)]


@pytest.mark.parametrize("algorithm", ["fast", "tus"])
def test_depth_has_no_limit(algorithm):
    result = tus.mine(database([[{item: 3001 - item} for item in range(3000)]]), 2, algorithm=algorithm)
    assert [pattern.length for pattern in result] == [3000, 2999]


def test_k_in_the_thousands_on_long_rows():
    prices = random.Random(1).sample(range(1, 5000), 400)
    losses = [0]  # the 3,000 cheapest sets of deletions
    for price in prices:
        losses = sorted(losses + [loss + price for loss in losses])[:3000]
    result = tus.mine(database([[{item: price} for item, price in enumerate(prices)]]), 3000, ties="keep")
    assert [pattern.utility for pattern in result[:3000]] == [sum(prices) - loss for loss in losses]


@pytest.mark.parametrize("ties", TIES)
def test_a_binary_alphabet_where_nearly_everything_ties(ties):
    rng = random.Random(2)
    sequences = [[{rng.randint(0, 1): 1} for _ in range(12)] for _ in range(8)]
    expected = enumeration.top(enumeration.allowed_patterns(sequences), 200, ties)
    assert rows(tus.mine(database(sequences), 200, ties=ties)) == expected


def test_dropping_a_tie_of_billions_says_where_it_is():
    result = tus.mine(database([[{item: int(item == 7)} for item in range(60)]]), 10, ties="drop")
    assert (len(result), result.tie) == (0, 1)
    assert "tie at utility 1" in repr(result) and "--ties keep" in repr(result)


@pytest.mark.parametrize("algorithm", ["fast", "tus", "naive"])
@pytest.mark.parametrize("threads", [1, 2])
def test_the_first_of_a_tie_of_billions(algorithm, threads):
    db = database([[{item: int(item == 7)} for item in range(60)]])
    result = tus.mine(db, 10, algorithm=algorithm, threads=threads, time_limit=20)
    assert [str(pattern) for pattern in result] == ["7", *(f"{item} -> 7" for item in range(7)), "7 -> 8", "7 -> 9"]
    assert (result.complete, result.tie, result.notes) == (True, None, [])


@pytest.mark.parametrize("threads", [1, 2])
def test_the_first_of_a_tie_cost_little_more_than_dropping_it(threads):
    items = random.Random(4).sample(range(200), 200)
    db = database([[{item: 1} for item in items]])
    first, dropped = (tus.mine(db, 500, ties=ties, threads=threads) for ties in ("first", "drop"))
    tied = sorted(items[:one] + items[one + 1 : two] + items[two + 1 :] for two in range(200) for one in range(two))
    assert first[:201] == list(dropped)
    assert [[item for (item,) in pattern.itemsets] for pattern in first[201:]] == tied[:299]
    assert first.stats.records < 3 * dropped.stats.records


def test_an_answer_past_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr("tus.search.toplist.top_list.MAX_PATTERNS", 2000)
    with pytest.raises(tus.InputError, match="more than 2,000 patterns"):
        tus.mine(database([[{item: 1} for item in range(60)]]), min_utility=1)


def test_tuples_and_lists_as_itemsets():
    expected = rows(tus.mine(database([[{"a": 1, "b": 1}, {"c": 1}]]), 10))
    for sequence in ([("b", "a"), ["c"]], [{"a", "b"}, "c"], [[("a", 1), ("b", 1)], (("c", 1),)]):
        assert rows(tus.mine(database([sequence]), 10)) == expected


def test_names_come_back_to_their_own_items():
    prices = {"10": 1, 9: 2, "007": 3, 7: 4, "7": 5, 2.5: 6, ("x", "y"): 7, "é": 8}
    result = tus.mine(database([[{item: price}] for item, price in prices.items()]), 100)
    assert {pattern.itemsets[0][0]: pattern.utility for pattern in result} == prices


def test_ten_tenths_tie_with_one():
    result = tus.mine(database([[{"a": 0.1}]] * 10 + [[{"b": 1.0}]]), 1, ties="keep")
    assert [(str(pattern), pattern.utility) for pattern in result] == [("a", 1.0), ("b", 1.0)]


@pytest.mark.parametrize(
    ("given", "read"),
    [(0.1 + 0.2, 0.3), (1000.1 - 1000, 0.1), (Decimal("1.10"), 1.1), (2**60 + 1, 2**60 + 1), (np.float32(0.1), 0.1)],
)
def test_utilities_are_read_as_meant(given, read):
    assert tus.mine(database([[{"a": given}, {"b": -5}]]), 1).threshold == read


@pytest.mark.parametrize("utilities", [[2**62, 2**62], [10**30], [1e15, 1e-6], [3 * 10**18, -3 * 10**18], [1e300]])
def test_a_total_that_would_overflow_is_refused(utilities):
    with pytest.raises(tus.InputError, match="overflow"):
        database([[{"a": utility}] for utility in utilities])


@pytest.mark.parametrize("utility", [float("nan"), float("inf"), "3", None])
def test_a_utility_must_be_a_number(utility):
    with pytest.raises(tus.InputError, match="sequence 1: the utility of 'a'"):
        database([[{"a": utility}]])


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({}, "either k or min_utility"),
        ({"k": 1, "min_utility": 1}, "either k or min_utility"),
        ({"k": 0}, "k must be"),
        ({"k": 2.5}, "k must be"),
        ({"min_utility": "nan"}, "min_utility must be"),
        ({"k": 1, "ties": "all"}, "ties must be"),
        ({"k": 1, "algorithm": "best"}, "unknown algorithm"),
        ({"k": 1, "algorithm": "uspan"}, "fixed threshold"),
        ({"k": 1, "threads": 0}, "threads must be"),
        ({"k": 1, "max_gap": 0}, "max_gap must be"),
        ({"k": 1, "time_limit": -1}, "time_limit must be"),
        ({"k": 1, "min_length": 3, "max_length": 2}, "above max_length"),
        ({"k": 1, "include": "a", "exclude": ["a"]}, "both included and excluded"),
    ],
)
def test_bad_requests(options, cause):
    with pytest.raises(tus.InputError, match=cause):
        tus.mine(tus.datasets.load("paper"), **options)


def test_an_unknown_item_in_a_constraint_is_pointed_out():
    with pytest.warns(UserWarning, match="no item 'z'"):
        assert len(tus.mine(tus.datasets.load("paper"), 3, include=["z"])) == 0


def test_reversing_and_renaming_keep_the_utilities():
    rng = random.Random(3)
    original = [{rng.randrange(200): rng.randint(1, 30) for _ in range(2)} for _ in range(40)]
    sequences = [[itemset for itemset in original if rng.random() < 0.8] for _ in range(10)]
    changed = [[{-item: u for item, u in itemset.items()} for itemset in row[::-1]] for row in sequences]
    first, second = ([(p.utility, p.support) for p in tus.mine(database(s), 500)] for s in (sequences, changed))
    assert sorted(first) == sorted(second) and len(first) > 400


def test_all_algorithms_agree_on_generated_data():
    db = generate(C=6, T=2.5, S=4, I=2, D=1500, N=300, seed=5)
    expected = tus.mine(db, 400, ties="keep")  # as a threshold does
    for algorithm in ALGORITHMS:
        goal = {"min_utility": expected.threshold} if algorithm == "uspan" else {"k": 400, "ties": "keep"}
        assert rows(tus.mine(db, algorithm=algorithm, threads=3, **goal)) == rows(expected)


def test_stats_show_the_threshold_rising():
    result = tus.mine(generate(C=6, T=2.5, S=4, I=2, D=3000, N=300), 300, ties="keep", algorithm="naive")
    thresholds = [threshold for _, threshold in result.stats.threshold_rise]
    assert thresholds == sorted(set(thresholds)) and len(thresholds) > 1 and thresholds[-1] == result.threshold
    assert result.stats.records > result.stats.nodes > 0


@pytest.mark.parametrize("algorithm", ["fast", "naive"])
def test_a_time_limit_gives_true_utilities_marked_as_partial(algorithm):
    db = database(endless_database())
    result = tus.mine(db, 20, ties="keep", algorithm=algorithm, time_limit=0.3)
    assert not result.complete and result.bound > result.threshold
    assert all(tus.utility(db, pattern) == pattern.utility for pattern in result)


@pytest.mark.parametrize("threads", [1, 3])
def test_wherever_a_run_stops_its_bound_covers_what_is_missing(tiny_slices, monkeypatch, threads):
    partial, start, step, runs, ticks = 0, Run.__init__, Worker.call, [], [0]

    def remember(run, *arguments):
        start(run, *arguments)
        runs.append(run)

    def stop_in_the_end(*arguments):
        ticks[0] -= 1
        if ticks[0] < 0:
            runs[-1].stop.set()
        return step(*arguments)

    monkeypatch.setattr(Run, "__init__", remember)
    monkeypatch.setattr(Worker, "call", stop_in_the_end)
    for seed in range(400):
        rng = random.Random(seed)
        sequences, ticks[0] = random_database(rng), rng.randrange(60)
        sequences, ties = with_many_ties(rng, sequences) if seed % 3 == 0 else sequences, rng.choice(TIES)
        ranked, algorithm = enumeration.allowed_patterns(sequences), rng.choice(["fast", "fast", "tus", "naive"])
        result = tus.mine(database(sequences), 10, ties=ties, algorithm=algorithm, threads=threads)
        if result.complete:
            assert rows(result) == enumeration.top(ranked, 10, ties)
        else:
            partial += 1
            assert set(rows(result)) <= set(ranked)
            assert all(utility <= result.bound for _, utility, _ in set(ranked) - set(rows(result)))
    assert partial > 40


def test_a_threshold_as_a_share_of_the_total():
    db = tus.Database.from_sequences([[{"a": 0.03}], [{"b": 1.97}]])
    assert [len(tus.mine(db, min_utility=share)) for share in ("1.5%", "1.51%", "100%")] == [2, 1, 0]
    for share in ("101%", "x%", "%"):
        with pytest.raises(tus.InputError, match="from 0% to 100%"):
            tus.mine(db, min_utility=share)
