"""`against`: exact by its definition, silent where there is nothing to find, and able to find what is planted."""

import json
import math
import random
from collections import Counter
from functools import cache

import numpy as np
import pandas as pd
import pytest
from cases import endless_database
from conftest import public_data
from oracle import CASES, check_against, p_value, seeded, sequences_of, some_algorithm

import tus
from tus.experiments.small_databases import random_database
from tus.native import bind
from tus.result import result_content
from tus.search.baseline.productive import is_product_at_least
from tus.writers.formats import ENDINGS

pytestmark = pytest.mark.filterwarnings("ignore:.*has no item -1", "ignore:against")
SHUFFLES = ("order", "baskets", "items")
ALL = {"alpha": 1, "productive": False}
database = tus.Database.from_sequences


@pytest.mark.parametrize("threads", [1, 3])
def test_against_enumeration(tiny_slices, threads):
    rngs = seeded(f"against {threads}")
    assert sum(check_against(rng, threads, [some_algorithm(rng)]) for rng in rngs) > 0


@pytest.mark.parametrize(("threads", "most_sums"), [(1, 1 << 22), (1, 1), (2, 1 << 22)])
def test_dense_scoring_against_enumeration(dense_scoring_at_once, tiny_slices, monkeypatch, threads, most_sums):
    monkeypatch.setattr("tus.search.fast.dense_scoring.scoring.MOST_SUMS", most_sums)
    rngs = seeded(f"dense scoring {threads} {most_sums}")
    assert sum(check_against(rng, threads, [["dense_scoring"], "fast"]) for rng in rngs) > 0


def test_on_a_cluster(dense_scoring_at_once, simulated_cluster):
    for rng in seeded("against cluster", CASES // 4):
        check_against(rng, 1, [["dense_scoring"], "fast", "tus"])


@pytest.mark.parametrize("rules", [{}, {"max_gap": 2}, {"min_wait": 2, "max_wait": 4}])
@pytest.mark.parametrize("paired", [True, False])
def test_dense_scoring_of_more_items_than_a_vector_has_lanes(dense_scoring_at_once, rules, paired):
    """Too many to enumerate, so the walk alone is the reference."""
    db, other = (shop(np.random.default_rng(seed), 150, planted=share, items=40) for seed, share in ((0, 0.7), (1, 0)))
    for alpha in (0.5, 1):
        question = {
            "against": other,
            "paired": paired,
            "alpha": alpha,
            "productive": False,
            "max_length": 3,
            "threads": 1,
            **rules,
        }
        walked, scored = (
            tus.mine(db, 300, algorithm=["one_pass", *more], **question) for more in ([], ["dense_scoring"])
        )
        assert list(walked) == list(scored) != []
    assert 3 * scored.stats.nodes < walked.stats.nodes


def test_products_past_a_word_are_compared_exactly():
    rng, compare = random.Random(0), bind(is_product_at_least)
    for _ in range(500):
        a, b = (rng.choice([0, 2**62 - 1, rng.getrandbits(rng.randint(1, 62))]) for _ in range(2))
        c, d = (min(max(each + rng.randint(-1, 1), 0), 2**62 - 1) for each in (b, a))
        assert bool(compare(a, b, c, d) & 1) == (a * b >= c * d)


def shop(rng, customers, planted=0.0, how="together", items=12):
    """Each event is drawn by itself, so nothing is to be found but what is planted."""
    weights = 1 / np.arange(1, items + 1)
    rows = []
    for _ in range(customers):
        row = [
            dict.fromkeys(rng.choice(items, rng.integers(1, 5), p=weights / weights.sum()).tolist(), 1)
            for _ in range(rng.integers(2, 7))
        ]
        if rng.random() < planted:
            places = rng.choice(len(row), 2, replace=False)
            first, second = (places[0], places[0]) if how == "together" else sorted(places)
            row[first][100] = row[second][101] = 1
        rows.append([{item: int(rng.integers(1, 20)) for item in itemset} for itemset in row])
    return database(rows)


@cache
def nothing_to_find(seed):
    """Each itemset holds each item by that item's own chance."""
    rng, kind = np.random.default_rng(seed), ("prices", "heavy tails", "counts", "wholesaler")[seed % 4]
    customers = np.repeat(np.arange(400), rng.integers(2, 7, 400))
    itemsets, items = np.nonzero(rng.random((len(customers), 12)) < 0.7 / np.arange(1, 13))
    worths = {"heavy tails": 1 + 5 * rng.pareto(1.1, len(items)), "counts": np.ones(len(items))}
    worths = worths.get(kind, rng.integers(1, 20, len(items))).astype(int)
    log = pd.DataFrame({"s": customers[itemsets], "t": itemsets, "i": items, "u": worths})
    if kind == "wholesaler":
        log.loc[log["s"] == rng.integers(400), "u"] *= 10_000
    return from_log(log)


def from_log(log):
    return tus.Database.from_frame(log, sequence="s", time="t", item="i", utility="u")


@pytest.mark.parametrize("baseline", [*SHUFFLES, 200, 20, 380])
def test_where_there_is_nothing_to_find_at_most_one_list_in_twenty_has_anything(baseline):
    """A number is the size of the first of two groups."""
    listed = 0
    for seed in range(200):
        db, against = nothing_to_find(seed), baseline
        if baseline not in SHUFFLES:
            db, against = db.taking(np.arange(baseline)), db.taking(np.arange(baseline, len(db)))
        listed += len(tus.mine(db, 1, against=against, max_length=3, productive=False, threads=1)) > 0
    assert listed <= 10


@pytest.mark.parametrize(
    ("how", "pattern", "found_by"),
    [("together", "(100, 101)", ["baskets", "items"]), ("apart", "100 -> 101", ["order", "items"])],
)
def test_a_pair_in_one_sequence_of_twenty_is_found_by_the_right_baseline(how, pattern, found_by):
    db = shop(np.random.default_rng(0), 4000, planted=0.05, how=how)
    lists = {what: list(map(str, tus.mine(db, 5, against=what, max_length=2))) for what in SHUFFLES}
    should_not = "order" if how == "together" else "baskets"
    assert [lists[what][0] for what in found_by] == [pattern] * 2
    assert "(100, 101)" not in lists[should_not] and (how == "apart" or not lists[should_not])


def test_what_the_same_households_buy_is_not_bought_together():
    rng = random.Random(0)
    rows = [[{rng.randrange(9): 1} for _ in range(3)] for _ in range(2000)]
    for row in rows[:100]:
        for item in ("food", "formula"):
            for itemset in rng.sample(row, 2):
                itemset[item] = 5
    found = {what: list(map(str, tus.mine(database(rows), 9, against=what, max_length=2))) for what in SHUFFLES}
    assert "(food, formula)" in found["items"] and found["baskets"] == found["order"] == []


def test_a_p_value_is_the_same_under_every_constraint():
    db = shop(np.random.default_rng(0), 500, planted=0.3)
    asked = [{}, {"exclude": [0, 1, 2]}, {"starts_with": 100}, {"ends_with": 101}]
    assert len({tus.mine(db, 1, against="baskets", max_length=2, **each)[0] for each in asked}) == 1


def test_utilities_that_are_nearly_alike_do_not_cancel():
    db, other = (database([[{"a": 10**12 + step + n % 3}] for n in range(60)]) for step in (2, 0))
    own, theirs = ([10**12 + step + n % 3 for n in range(60)] for step in (2, 0))
    assert tus.mine(db, 1, against=other)[0].p_value == pytest.approx(p_value(own, theirs, False, 1, 1))


def month(spending):
    return from_log(pd.DataFrame({"s": list(spending), "t": 1, "i": "beef", "u": list(spending.values())}))


def test_the_same_customers_twice_must_be_paired_or_not():
    before, after = month({f"c{n}": 1 + n for n in range(100)}), month({f"c{n}": 1 + n for n in range(99, 29, -1)})
    with pytest.raises(tus.InputError, match=r"70 of the data's 70 .*--paired \(paired=True\).*paired=False"):
        tus.mine(after, 1, against=before)
    assert len(tus.mine(after, 1, against=before, paired=False, **ALL)) == 1
    assert len(tus.mine(after, 1, against=before, paired=True, **ALL)) == 0
    (lost,) = tus.mine(before, 1, against=after, paired=True)
    assert (lost.excess, lost.p_value) == (465, pytest.approx(p_value(range(1, 31), [], True, 1, 1)))


def test_names_are_matched_as_they_look_and_half_is_not_most():
    before, after = month({"1": 5, "2": 5, "x": 1}), month({2: 7, 3: 9})
    assert tus.mine(after, 1, against=before, **ALL).settings["paired"] is False
    assert tus.mine(after, 1, against=before, paired=True, **ALL)[0].excess == 5
    with pytest.warns(UserWarning, match="no sequence of the baseline has the name"):
        tus.mine(after, 1, against=month({"y": 1}), paired=True)


def test_the_numbers_of_lines_name_nobody(tmp_path):
    (file := tmp_path / "paths.txt").write_text("a b\nb\n")
    assert tus.mine(tus.read(file, input_format="lines"), 1, against=tus.read(file, input_format="lines")).complete


@pytest.mark.parametrize(
    ("customers", "options", "words"),
    [
        (9, {}, "too few sequences for any pattern to be beyond chance at alpha = 0.05. To list"),
        (
            500,
            {},
            "beyond chance at alpha = 0.05 and not explained by a shorter pattern. To list the",
        ),
        (500, {"include": [100, 101], "productive": False}, "Only 1 pattern is beyond chance at alpha = 0.05. To list"),
        (500, {"include": [11], "productive": False}, "No pattern is beyond chance at alpha = 0.05. To list"),
        (9, {"alpha": 1}, "are above the baseline and not explained by a shorter pattern. To list the rest, give --no"),
    ],
)
def test_a_short_list_says_why(tmp_path, customers, options, words):
    result = tus.mine(
        shop(np.random.default_rng(0), customers, planted=0.3), 999, against="baskets", max_length=2, **options
    )
    result.write(tmp_path / "top.json")
    assert words in repr(result) and tus.load(tmp_path / "top.json").notes == result.notes


def test_every_format_shows_the_lift_and_the_p_value(tmp_path):
    result = tus.mine(shop(np.random.default_rng(0), 500, planted=0.3), 1, against="items", include=[100])
    for format in ENDINGS:
        assert all(name in str(result_content(result, format)).lower() for name in ("lift", "p_value"))
    assert result.notes == [] and result.to_frame().loc[0, "p_value"] == result[0].p_value < 0.05
    endless = tus.mine(database([["a"]]), 1, against=database([["b"]]), alpha=1)
    endless.write(tmp_path / "top.json")
    assert json.loads((tmp_path / "top.json").read_text())["patterns"][0]["lift"] is None
    assert tus.load(tmp_path / "top.json")[0].lift == math.inf


@pytest.mark.parametrize("what", ["baskets", "items"])
def test_swaps_keep_each_itemsets_size_and_each_event(what):
    def events(rows):
        return sorted(event for row in rows for itemset in row for event in itemset.items())

    for rng in seeded(f"swaps {what}", 30):
        db = database(random_database(rng))
        before, after = sequences_of(db), sequences_of(db.shuffled(what))
        assert [list(map(len, row)) for row in after] == [list(map(len, row)) for row in before]
        assert events(after) == events(before) and after == sequences_of(db.shuffled(what, 0))
        assert what == "items" or [events([row]) for row in after] == [events([row]) for row in before]


@pytest.mark.parametrize("what", SHUFFLES)
def test_a_shuffle_draws_each_arrangement_equally_often(what):
    db = database([[{"a": 1, "b": 1}, {"a": 1, "c": 1}, {"d": 1}]])
    draws = Counter(db.shuffled(what, seed).entries.tobytes() for seed in range(1200))
    assert len(draws) == (6 if what == "order" else 12) and max(draws.values()) < 1.6 * min(draws.values())


def test_what_a_grocers_customers_buy_together():
    listed = set(map(str, tus.mine(public_data("journey_categories"), 30, against="baskets", max_length=2)))
    assert {"(CHEESES, DELI MEATS)", "(DRY NOODLES/PASTA, PASTA SAUCE)"} <= listed


def test_bms_against_a_shuffle_needs_no_length_limit():
    assert tus.mine(public_data("bms"), 20, against="order", time_limit=120).complete


def test_against_the_same_data():
    result = tus.mine(
        tus.Database.from_sequences(endless_database()),
        5,
        against=tus.Database.from_sequences(endless_database()),
        time_limit=60,
    )
    assert result.complete and not len(result)


def test_against_data_with_other_decimals_and_items():
    db = tus.Database.from_sequences([[{"a": 1.5}, {"b": 2}]])
    other = tus.Database.from_sequences([[{"z": 9, "b": 0.25}], [{"b": 1}], [{"z": 1}]])
    assert [(str(each), each.excess) for each in tus.mine(db, 2, against=other, **ALL)] == [
        ("a -> b", 3.5),
        ("b", 19 / 12),
    ]


@pytest.mark.parametrize("what", SHUFFLES)
def test_a_shuffle_does_not_depend_on_the_order_of_the_rows(what):
    log = pd.DataFrame(np.random.default_rng(0).integers(1, 6, (60, 4)), columns=list("ctiu"))
    dbs = (tus.Database.from_frame(each, sequence="c", time="t", item="i", utility="u") for each in (log, log[::-1]))
    first, second = (list(tus.mine(db, 5, max_length=2, against=what, **ALL)) for db in dbs)
    assert first == second != []
