"""`against` and `outcome`: exact by their definitions, and clear about what they say."""

import csv
import json
import math
import random
from collections import Counter

import numpy as np
import pandas as pd
import pytest
from cases import endless_database
from conftest import ROOT, public_data
from findings_oracle import KINDS, check_finding, log_q_of_samples, p_value, random_finding
from oracle import CASES, seeded, some_algorithm

import tus
from tus.native import bind
from tus.result import result_content
from tus.search.core.worker import Worker
from tus.search.findings.deletions import is_product_at_least
from tus.writers.formats import ENDINGS

pytestmark = pytest.mark.filterwarnings("ignore:.*has no item -1", "ignore:against")
ALL = {"alpha": 1, "productive": False}
database = tus.Database.from_sequences


@pytest.mark.parametrize("kind", KINDS)
def test_against_the_oracle(kind):
    results = [check_finding(rng, kind, rng.choice(["fast", "fast", "naive"])) for rng in seeded(f"findings {kind}")]
    assert CASES < 100 or any(len(result) and result.settings["alpha"] < 1 for result in results)


@pytest.mark.parametrize("kind", KINDS)
def test_against_the_oracle_with_split_tasks_and_growing_buffers(tiny_slices, kind):
    for rng in seeded(f"split findings {kind}", CASES // 4):
        check_finding(rng, kind, some_algorithm(rng), rng.choice([1, 3]))


@pytest.mark.parametrize(("threads", "most_sums"), [(1, 1 << 21), (1, 1), (2, 1 << 21)])
def test_dense_scoring_against_the_oracle(dense_scoring_at_once, tiny_slices, monkeypatch, threads, most_sums):
    monkeypatch.setattr("tus.search.fast.dense_scoring.scoring.MOST_DENSE_SUMS", most_sums)
    call, methods = Worker.call, set()
    monkeypatch.setattr(
        Worker, "call", lambda self, method, *rest: methods.add(method.__name__) or call(self, method, *rest)
    )
    for rng in seeded(f"dense scoring {threads} {most_sums}", CASES // 2):
        check_finding(rng, rng.choice(["order", "other"]), rng.choice([["dense_scoring"], "fast"]), threads)
    assert "sum_on" in methods


def test_on_a_cluster(dense_scoring_at_once, simulated_cluster):
    for rng in seeded("against cluster", CASES // 4):
        check_finding(rng, rng.choice(KINDS))


@pytest.mark.parametrize("limits", [{}, {"max_gap": 2}, {"min_wait": 2, "max_wait": 4}, {"within": 3}])
@pytest.mark.parametrize("paired", [True, False])
def test_dense_scoring_of_more_items_than_a_vector_has_lanes(dense_scoring_at_once, limits, paired):
    """Too many to enumerate, so the walk alone is the reference."""
    db, other = (shop(np.random.default_rng(seed), 150, planted=share, items=40) for seed, share in ((0, 0.7), (1, 0)))
    for alpha, against in ((0.5, other), (1, "order"), (1, other)):
        question = {
            "against": against,
            "paired": paired,
            "alpha": alpha,
            "productive": False,
            "max_length": 3,
            **limits,
        }
        walked, scored = (
            tus.mine(db, 300, algorithm=names, threads=1, **question) for names in ([], ["dense_scoring"])
        )
        assert walked == scored != []
    assert 3 * scored.stats.nodes < walked.stats.nodes


@pytest.mark.parametrize("constraints", [{}, {"min_length": 3}, {"min_itemsets": 2}])
def test_the_bitmaps_of_an_outcome_with_several_words(constraints):
    """Likewise."""
    rng = random.Random(0)
    rows = [[rng.sample(range(rng.choice([4, 90])), 2) for _ in range(rng.randint(1, 9))] for _ in range(3000)]
    holds = [{item for itemset in row for item in itemset} for row in rows]
    answers = {n: rng.random() < (0.9 if {0, 1, 2} <= items else 0.2) for n, items in enumerate(holds, 1)}
    for tests in ({}, ALL):
        question = {"outcome": answers, "max_length": 4, "threads": 1, **tests, **constraints}
        walked, counted = (
            tus.mine(database(rows), 50, algorithm=names, **question) for names in ([], ["outcome_bitmaps"])
        )
        assert walked == counted and walked.stats.records != counted.stats.records
    assert len(counted) == 50


@pytest.mark.parametrize("kind", KINDS)
def test_wherever_a_run_stops_its_marks_are_true(tiny_slices, monkeypatch, kind):
    call, ticks, lengths = Worker.call, [0], []

    def stop_in_the_end(worker, *arguments):
        ticks[0] -= 1
        if ticks[0] < 0:
            worker.problem.built.stop.set()
        return call(worker, *arguments)

    monkeypatch.setattr(Worker, "call", stop_in_the_end)
    for rng in seeded(f"stopped findings {kind}", CASES // 3):
        (db, question, ranked, _), ticks[0] = random_finding(rng, kind), rng.randrange(rng.choice([25, 250]))
        result = tus.mine(db, 5, threads=1, **question)
        missing = [each for each in ranked[:5] if each.pattern not in [listed.itemsets for listed in result]]
        lengths.append(result.exact_up_to or 0)
        assert all(float(each.excess) <= result.bound + 1e-6 for each in missing)
        assert all(sum(map(len, each.pattern)) > result.exact_up_to for each in missing)
    assert max(lengths) >= 2


def test_baskets_that_are_longer_than_what_a_constraint_leaves():
    """No sequence has z before y, so the constraints leave nothing. The test of chance still reads every basket."""
    sequences = [[dict.fromkeys("abcdefy", 1), {"z": 1}], [dict.fromkeys("ghijklm", 1)]] * 5
    db = tus.Database.from_sequences(sequences)
    assert len(tus.mine(db, 5, against="items", starts_with="z", ends_with="y", **ALL)) == 0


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


def from_log(log):
    return tus.Database.from_frame(log, sequence="s", time="t", item="i", utility="u")


def test_what_the_same_households_buy_is_not_bought_together():
    rng = random.Random(0)
    rows = [[dict.fromkeys(rng.sample(range(20), 4), 1) for _ in range(3)] for _ in range(2000)]
    for row in rows[:100]:
        for item in ("food", "formula"):
            for itemset in rng.sample(row, 2):
                itemset[item] = 5
    found = {what: list(map(str, tus.mine(database(rows), 9, against=what, max_length=2))) for what in KINDS[:3]}
    assert "(food, formula)" in found["items"] and found["baskets"] == found["order"] == []


def test_a_p_value_is_the_same_under_every_constraint():
    db = shop(np.random.default_rng(0), 500, planted=0.3)
    asked = [{}, {"exclude": [0, 1, 2]}, {"starts_with": 100}, {"ends_with": 101}]
    assert len({tus.mine(db, 1, against="baskets", max_length=2, **each)[0] for each in asked}) == 1


def test_utilities_that_are_nearly_alike_do_not_cancel():
    db, other = (database([[{"a": 10**12 + step + n % 3}] for n in range(60)]) for step in (2, 0))
    own, theirs = ([10**12 + step + n % 3 for n in range(60)] for step in (2, 0))
    assert tus.mine(db, 1, against=other, productive=False)[0].p_value == pytest.approx(
        p_value(log_q_of_samples(own, theirs, False), 1, 1)
    )


def month(spending):
    return from_log(pd.DataFrame({"s": list(spending), "t": 1, "i": "beef", "u": list(spending.values())}))


def test_the_same_customers_twice_must_be_paired_or_not():
    before, after = month({f"c{n}": 1 + n for n in range(100)}), month({f"c{n}": 1 + n for n in range(99, 29, -1)})
    with pytest.raises(tus.InputError, match=r"70 of the data's 70 .*--paired \(paired=True\).*paired=False"):
        tus.mine(after, 1, against=before)
    assert len(tus.mine(after, 1, against=before, paired=False, **ALL)) == 1
    assert len(tus.mine(after, 1, against=before, paired=True, **ALL)) == 0
    (lost,) = tus.mine(before, 1, against=after, paired=True, productive=False)
    assert (lost.excess, lost.p_value) == (465, pytest.approx(p_value(log_q_of_samples(range(1, 31), [], True), 1, 1)))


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
        (2, {}, "too few sequences to tell any pattern from chance. That is no proof"),
        (500, {"include": [11]}, "That is no proof that there is no difference"),
        (500, {}, "be beyond chance and not be explained by a shorter pattern. To list the rest, which may be"),
        (
            500,
            {"include": [100, 101], "productive": False},
            "No other pattern passes: it would have to be beyond chance.",
        ),
        (500, {"include": [11], "productive": False}, "No pattern passes: it would have to be beyond chance."),
        (9, {"alpha": 1}, "above the baseline and not be explained by a shorter pattern. To list the rest, give --no"),
    ],
)
def test_a_short_list_says_why(tmp_path, customers, options, words):
    result = tus.mine(
        shop(np.random.default_rng(0), customers, planted=0.3), 999, against="baskets", max_length=2, **options
    )
    result.write(tmp_path / "top.json")
    assert words.partition(".")[0] in result_content(result, "html")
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


def test_only_the_order_is_shuffled():
    db = database([[{"a": 1, "b": 1}, {"a": 1, "c": 1}, {"d": 1}]])
    draws = Counter(db.shuffled("order", seed).entries.tobytes() for seed in range(1200))
    assert len(draws) == 6 and max(draws.values()) < 1.6 * min(draws.values())
    with pytest.raises(tus.InputError, match="give against='baskets'"):
        db.shuffled("baskets")


def test_what_a_grocers_customers_buy_together():
    rows = list(csv.DictReader((ROOT / "tests/expected/together.csv").read_text().splitlines()))
    for dataset, against in {(row["dataset"], row["against"]) for row in rows if row["dataset"] in tus.datasets.NAMES}:
        expected = [row for row in rows if (row["dataset"], row["against"]) == (dataset, against)]
        result = tus.mine(public_data(dataset), 20, against=against, max_length=3)
        assert [" + ".join(map(str, each.itemsets[0])) for each in result] == [row["pattern"] for row in expected]
        for name, error in {"occasions": 0, "lift": 1e-4, "excess": 0.01}.items():
            assert result.to_frame()[name].tolist() == pytest.approx([float(row[name]) for row in expected], abs=error)


def test_what_comes_before_a_return_to_the_emergency_room():
    db = public_data("process/sepsis.csv.gz", sequence="case_id", time="timestamp", item="activity", utility=1)
    first, second = tus.mine(db, 20, outcome="Return ER", max_length=2)
    assert (str(first), first.support, str(second)) == ("Release A", 671, "Admission NC")
    assert (first.rate, first.expected_rate) == pytest.approx((0.413, 0.358), abs=5e-4)
    step = tus.steps(db, "Release A -> Return ER").iloc[1]
    assert (step["held_with"], step["held_without"]) == pytest.approx((0.413, 0.045), abs=5e-4)


def test_receipts_without_customers_give_basket_rules(tmp_path):
    rng = random.Random(0)
    extras = [("tea", "milk")] * 60 + [("milk",)] * 20 + [()] * 320
    rows = [(f"R{n}", item) for n, more in enumerate(extras) for item in (*rng.sample(range(20), 4), *more)]
    pd.DataFrame(rows, columns=["receipt", "item"]).to_csv(tmp_path / "till.csv")
    baskets = tus.read(tmp_path / "till.csv", sequence="receipt", time="receipt", item="item", utility=1)
    result = tus.mine(baskets, 5, against="baskets")
    rules = result.rules()[["before", "after", "occasions", "confidence"]].to_numpy().tolist()
    assert rules == [["tea", "milk", 60, 1], ["milk", "tea", 60, 0.75]]
    assert len(tus.mine(baskets, 5, against="baskets", include=["tea"], min_confidence=0.8).rules()) == 1


def test_sales_that_fall_are_no_growth():
    before, after = (database([[{"cola": price}] * times] * 100) for price, times in ((10, 4), (12, 1)))
    assert tus.mine(after, 1, against=before, paired=True, productive=False) == []
    fall = tus.mine(before, 1, against=after, paired=True, productive=False, max_length=1)
    assert (fall[0].total, fall[0].occasions, fall[0].excess) == (4000, 400, 2800)
    assert fall.summary().lift == 4000 / 1200 and "whole data has a lift of 3.33" in str(fall.summary())


def dated(days, rng):
    rows = [(who, day, rng.randrange(5), 1) for who in range(30) for day in pd.date_range("2024-01-01", periods=days)]
    return from_log(pd.DataFrame(rows, columns=list("stiu")))


def test_paired_periods_of_unlike_lengths_are_refused():
    rng = random.Random(0)
    with pytest.raises(tus.InputError, match="spans 28 days and the baseline 7 days"):
        tus.mine(dated(28, rng), 5, against=dated(7, rng), paired=True)
    assert tus.mine(dated(31, rng), 5, against=dated(28, rng), paired=True, max_length=1).complete


def test_an_order_on_dated_data_may_be_the_calendar():
    for db, is_said in ((dated(6, random.Random(0)), True), (shop(np.random.default_rng(0), 9), False)):
        result = tus.mine(db, 3, against="order", max_length=2, **ALL)
        assert ("calendar" in str(result.summary())) == ("calendar" in result_content(result, "html")) == is_said
        assert "rhythm" in str(result.summary()) and "rhythm" in result_content(result, "html")


def test_an_empty_list_of_a_small_group_names_the_outcome():
    result = tus.mine(shop(np.random.default_rng(0), 20), 3, against=shop(np.random.default_rng(1), 200))
    assert all(
        "no proof" in text and "as the outcome" in text for text in (repr(result), result_content(result, "html"))
    )


SESSIONS = database([["a", "x", "b"]] * 40 + [["b", "c"]] * 40 + [["b"]] * 20 + [["x"]])
ANSWERS = {number: number <= 40 for number in range(1, 102)}


def test_an_outcome_is_an_item_a_dict_a_series_or_a_file(tmp_path, cli):
    by_item = tus.mine(SESSIONS, 1, outcome="x")
    assert (str(by_item[0]), by_item[0].rate, by_item[0].expected_rate) == ("a", 1, pytest.approx(2 / 3))
    assert by_item.transform(SESSIONS)["a"].sum() == 40 and by_item.matches("b")["sequence"].min() == 41
    answers = ANSWERS | {41: True, 1: False}
    db, series = database([["a", "b"]] * 40 + [["b", "c"]] * 61), pd.Series(answers, name="churned")
    series.map({True: "Yes", False: "no"}).to_csv(tmp_path / "named.csv", sep=";")
    (tmp_path / "trailing.csv").write_text(series.to_csv().replace("\n", ",\n"))
    series.astype(int).to_csv(tmp_path / "bare.csv", header=False)
    series.reset_index().iloc[:, ::-1].to_parquet(tmp_path / "turned.parquet")
    results = [tus.mine(db, 3, outcome=each) for each in (answers, series, *tmp_path.iterdir())]
    assert all(each == results[0] != [] for each in results) and "cases of \u201cchurned\u201d" in result_content(
        results[1], "html"
    )
    db.write_spmf(tmp_path / "log.txt")
    assert "expected_rate" in cli("mine", tmp_path / "log.txt", "-k", 1, "--outcome", tmp_path / "named.csv")[1]
    assert (
        cli("mine", tmp_path / "log.txt", "-k", 1, "--outcome", tmp_path / "named.csv", "-o", tmp_path / "named.csv")[0]
        == 2
    )


@pytest.mark.parametrize(
    ("question", "cause"),
    [
        ({"outcome": "z"}, "has no item 'z'"),
        ({"outcome": "left.csv"}, "no such file, and the database has no item"),
        ({"outcome": {1: True}}, "no yes or no for 100 sequences, such as 2"),
        ({"outcome": ANSWERS | {7: math.nan}}, "nan for the sequence 7 is not yes or no"),
        ({"outcome": pd.Series([1, 0], [1, 1])}, "named more than once"),
        ({"outcome": [True] * 101}, "not list"),
        ({"outcome": "x", "against": "order"}, "either against or outcome"),
        ({"outcome": "x", "paired": True}, "paired goes with other data"),
        ({"outcome": "x", "rank_by": "support"}, "cannot go with rank_by"),
        ({"against": "baskets", "seed": 1}, "seed goes with against order"),
        ({"against": "items", "min_itemsets": 2}, "lists single elements"),
        ({"against": "baskets", "max_length": 1}, "lists single elements"),
    ],
)
def test_what_has_no_meaning_is_refused(question, cause):
    with pytest.raises(tus.InputError, match=cause):
        tus.mine(SESSIONS, 1, **question)


@pytest.mark.parametrize("kind", KINDS)
def test_on_the_same_data_only_the_p_values_change(kind, tmp_path):
    for rng in seeded(f"on {kind}", CASES // 8):
        db, question, ranked, _ = random_finding(rng, kind)
        result = tus.mine(db, 10, **question)
        again = result.on(db)
        assert again.to_frame().drop(columns="p_value").equals(result.to_frame().drop(columns="p_value"))
        chances = [min(1, math.exp(each.log_q) * len(result)) for each in ranked[:10]]
        assert [each.p_value for each in again] == pytest.approx(chances, rel=1e-6, abs=1e-300)
        for each in (result, again):
            each.write(tmp_path / "list.json")
            loaded = tus.load(tmp_path / "list.json", db)
            assert loaded.to_frame().equals(each.to_frame()) and loaded.notes == each.notes
            assert result_content(loaded, "html") == result_content(each, "html")


@pytest.mark.parametrize("question", [{"against": "baskets"}, {"against": "order"}, {"outcome": 101}])
def test_a_finding_holds_up_where_it_is_planted_and_not_elsewhere(question):
    how = "together" if question == {"against": "baskets"} else "apart"
    mined, alike, other = (
        shop(np.random.default_rng(seed), 1500, share, how) for seed, share in enumerate((0.2, 0.2, 0))
    )
    result = tus.mine(mined, 1, max_length=2, **question)
    (held,), (lost,) = result.on(alike), result.on(other)
    assert (
        held.itemsets == lost.itemsets == result[0].itemsets and held.p_value < 0.01 and held.excess != result[0].excess
    )
    assert (lost.support, lost.excess, lost.p_value) == (0, 0, 1) and "mined from other data" in repr(result.on(other))
    for format in ENDINGS:
        assert result_content(result.on(other), format)


def test_a_baseline_must_be_given_again_where_the_list_lacks_it(tmp_path):
    before, after = (shop(np.random.default_rng(seed), 60) for seed in (0, 1))
    first, second = list(range(1, 31)), list(range(31, 61))
    result = tus.mine(after.select(first), 3, against=before.select(first), paired=True, **ALL)
    with pytest.raises(tus.InputError, match="has none of these sequences"):
        result.on(after.select(second))
    result.write(tmp_path / "list.json")
    with pytest.raises(tus.InputError, match="does not hold its against"):
        tus.load(tmp_path / "list.json").on(after)
    held = tus.load(tmp_path / "list.json").on(after.select(second), against=before.select(second))
    assert held.to_frame().equals(result.on(after.select(second), against=before.select(second)).to_frame())
    totals = [result.transform(each.select(second)).sum().to_numpy() for each in (after, before)]
    assert [each.excess for each in held] == (totals[0] - totals[1]).tolist()


@pytest.mark.parametrize(
    "question",
    [
        {"max_gap": 2},
        {"rank_by": "support"},
        {"rank_by": "occasions"},
        {"rank_by": "average"},
        {"diverse": True},
        {"min_confidence": 0.5},
    ],
)
def test_any_list_has_figures_on_other_data(question):
    db, other = tus.datasets.load("paper"), database([[{"c": 2.5}, {"b": 1, "z": 9}, {"a": 4}]])
    result = tus.mine(db, 6, max_length=3, **question)
    assert result.on(db) == result and result[2:].on(db) == result[2:]
    moved = result.on(other)
    assert [each.itemsets for each in moved] == [each.itemsets for each in result] and result_content(moved, "html")
    assert [each.utility for each in moved] == result.transform(other).sum().tolist()


@pytest.mark.parametrize("name", ["baskets", "order", "groups"])
def test_the_findings_of_release_0_3_0_keep_their_figures(name, tmp_path):
    stored = json.loads((file := ROOT / f"tests/release/{name}-0.3.0.json").read_text())
    for result in (tus.load(file), tus.load(file, tus.datasets.load("paper"))):
        result.write(tmp_path / "again.json")
        assert json.loads((tmp_path / "again.json").read_text()) == stored and stored["patterns"]
        assert all("mine them again" in text for text in (repr(result), result_content(result, "html")))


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


def test_a_shuffle_does_not_depend_on_the_order_of_the_rows():
    log = pd.DataFrame(np.random.default_rng(0).integers(1, 6, (60, 4)), columns=list("ctiu"))
    dbs = (tus.Database.from_frame(each, sequence="c", time="t", item="i", utility="u") for each in (log, log[::-1]))
    first, second = (list(tus.mine(db, 5, max_length=2, against="order", **ALL)) for db in dbs)
    assert first == second != []
