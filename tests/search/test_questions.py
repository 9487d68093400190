"""Durations, `diverse`, summaries and utility tables, against enumeration."""

import random
from dataclasses import replace
from datetime import timedelta
from fractions import Fraction
from itertools import accumulate

import numpy as np
import pandas as pd
import pytest
from cases import random_constraints, random_database, rows
from oracle import CASES, limits_in, mine, seeded, sequences_of, some_algorithm, some_constraints

import tus
from tus.experiments import enumeration
from tus.model.extensions import extensions_of
from tus.search.constraints import DURATIONS, MATCH_CONSTRAINTS, Constraints
from tus.search.matching.best_matches import MatchFinder

pytestmark = pytest.mark.filterwarnings("ignore:.*has no item -1", "ignore:against")


CLOCKS = {
    "integers": (lambda ticks: pd.Index(ticks) + 2**62, float),
    "decimals": (lambda ticks: pd.Index(ticks) / 10, lambda ticks: str(ticks / 10)),
    "text": (lambda ticks: pd.to_datetime(ticks, unit="h", utc=True), lambda ticks: f"{60 * ticks} minutes"),
    "timedelta": (lambda ticks: pd.to_datetime(ticks, unit="D"), lambda ticks: timedelta(days=ticks)),
}


@pytest.mark.parametrize("clock", CLOCKS)
def test_durations(clock):
    as_times, as_duration = CLOCKS[clock]
    for rng in seeded(f"durations {clock}", CASES // 2):
        sequences = random_database(rng)
        times = [list(accumulate(rng.choice([0, 1, 1, 2, 5]) for _ in sequence)) for sequence in sequences]
        db = replace(tus.Database.from_sequences(sequences), times=as_times([time for row in times for time in row]))
        limits = {name: rng.randint(0, 7) for name in rng.sample(DURATIONS, rng.randint(1, 3))}
        others = some_constraints(rng, sequences, without=DURATIONS)
        durations = {name: as_duration(ticks) for name, ticks in limits.items()}
        result = mine(db, k=10, algorithm=some_algorithm(rng), threads=1, **durations, **others)
        assert rows(result) == enumeration.allowed_patterns(sequences, times=times, **limits, **others)[:10]
        for pattern in result[:2]:
            assert tus.utility(db, pattern, **durations, **limits_in(others)) == pattern.utility


def test_a_duration_between_two_whole_times():
    db = tus.Database.from_sequences([[{"a": 1}, {"b": 1}, {"b": 2}, {"b": 4}, {"c": 1}]])
    for timed in (db, replace(db, times=pd.Index(range(5)))):
        assert [tus.utility(timed, "a -> b", max_wait=wait) for wait in (1.5, 2.5)] == [2, 3]
        assert [tus.utility(timed, "b -> c", min_wait=wait) for wait in (1.5, 2.5)] == [3, 2]


def test_diverse():
    """Which of two equal matches is used is left open, so each step takes the events that `matches` names."""
    for rng in seeded("diverse", CASES // 2):
        sequences = random_database(rng)
        db, constraints = tus.Database.from_sequences(sequences), some_constraints(rng, sequences, ["closed"])
        goal, rules = rng.choice([{"k": 3}, {"k": 12}, {"min_utility": 5}]), limits_in(constraints)
        result = mine(
            db, diverse=True, algorithm=some_algorithm(rng), threads=rng.choice([1, 2]), **goal, **constraints
        )
        whole, left, expected = enumeration.all_patterns(sequences, **rules), db, []
        while len(expected) != goal.get("k"):
            ranked = enumeration.allowed_patterns(sequences_of(left), **constraints | {"min_confidence": None})
            if (least := constraints.get("min_confidence")) is not None:  # which is that in the whole data
                ranked = [
                    row
                    for row in ranked
                    if row[0][:-1] and whole[row[0]][1] >= Fraction(str(least)) * whole[row[0][:-1]][1]
                ]
            unlisted = [row for row in ranked if row[0] not in [each[0] for each in expected]]
            if not unlisted or unlisted[0][1] < goal.get("min_utility", 1):
                break
            pattern, gain, _ = unlisted[0]
            expected.append((pattern, gain, *whole[pattern]))
            spelled = extensions_of(db.codes_of(each) for each in pattern)
            spent = MatchFinder(left, Constraints(rules).limits_in(db)).matches(spelled).entries
            left = left.keeping(~np.isin(np.arange(len(left.entries)), spent))
        assert [(each.itemsets, each.gain, each.utility, each.support) for each in result] == expected
        assert result.complete and result.summary().utility == sum(each.gain for each in result)


def test_a_diverse_list_that_is_stopped_is_partial():
    rng = random.Random(0)
    db = tus.Database.from_sequences([[{rng.randrange(8): 1} for _ in range(150)] for _ in range(200)])
    result = tus.mine(db, 5, diverse=True, time_limit=0.1)
    assert (result.complete, result.exact_up_to) == (False, 0) and result.bound > 0


def test_summary_and_utility_table():
    for rng in seeded("coverage", CASES // 5):
        sequences, other = random_database(rng, signed=False), random_database(rng)
        db, rules = (
            tus.Database.from_sequences(sequences),
            random_constraints(rng, sequences, rng.sample(list(MATCH_CONSTRAINTS), 1)),
        )
        result = tus.mine(db, 4, **rules)
        events, summary = pd.concat(map(result.matches, result)).drop_duplicates(), result.summary()
        assert (summary.utility, summary.sequences) == (events["utility"].sum(), events["sequence"].nunique())
        assert summary.utility_share == summary.utility / db.describe()["total_utility"]
        assert summary.sequence_share == summary.sequences / len(db)
        table = result.transform(tus.Database.from_sequences(other))
        assert (list(table), list(table.index)) == (list(map(str, result)), list(range(1, len(other) + 1)))
        held = [enumeration.best_matches(sequence, **rules) for sequence in other]
        assert table.to_numpy().tolist() == [[best.get(each.itemsets, 0) for each in result] for best in held]


def test_a_list_from_one_sequence_says_so(cli, tmp_path):
    db = tus.Database.from_sequences([[{"a": 50}, {"b": 60}], *[["c"]] * 9])
    assert "one sequence" in str(tus.mine(db, 2).summary())
    assert "--diverse" not in str(tus.mine(db, 2, min_support=0.5).summary())
    db.write_spmf(tmp_path / "log.txt")
    assert all(
        flag in cli("mine", tmp_path / "log.txt", "-k", 2)[2].splitlines()[-1]
        for flag in ("--min-support", "--diverse")
    )


def test_a_share_of_the_sequences_is_taken_as_typed():
    db = tus.Database.from_sequences([["a"]] * 7 + [["b"]] * 93)
    assert [len(tus.mine(db, 5, min_support=share)) for share in (0.07, 0.0701)] == [2, 1]


def test_the_flags(cli, tmp_path):
    (tmp_path / "now.csv").write_text("c,t,i\n1,2024-01-01,a\n1,2024-01-20,b\n1,2024-03-01,c\n")
    (tmp_path / "then.csv").write_text("c,t,i\n1,2023-01-01,a\n1,2023-03-01,b\n")
    log = [
        tmp_path / "now.csv",
        *["--sequence", "c", "--time", "t", "--item", "i", "--utility", "1", "--within", "30d", "--format", "csv"],
    ]
    flags = [
        "-k",
        "1",
        "--starts-with",
        "a",
        "--ends-with",
        "b",
        "--min-itemsets",
        "2",
        "--max-copies",
        "1",
        "--min-support",
        "0.5",
        "--max-wait",
        "3w",
    ]
    assert cli("mine", *log, *flags, "--against", tmp_path / "then.csv", "--paired", "--alpha", 1, "--no-productive")[
        1
    ].split("\n")[:2] == [
        "rank,pattern,support,length,occasions,total,baseline,excess,lift,p_value",
        "1,a -> b,1,2,1,2,0,2,inf,1.0",
    ]
    assert [cli("explain", *log, "-p", pattern)[1].count("\n") for pattern in ("a -> b", "a -> c")] == [3, 1]


DATED = tus.Database.from_frame(
    pd.DataFrame({"c": 1, "t": pd.to_datetime(["2024-01-01"]), "i": "a"}), sequence="c", time="t", item="i", utility=1
)
PLAIN = tus.Database.from_sequences([[{"a": 2}, {"b": -1}]])


@pytest.mark.parametrize(
    ("db", "options", "cause"),
    [
        (DATED, {"within": 30}, "the times are dates: give a unit"),
        (DATED, {"within": "3m"}, "with a unit"),
        (DATED, {"max_wait": timedelta(days=-1)}, "not negative"),
        (PLAIN, {"within": "30d"}, "there are no times"),
        (PLAIN, {"within": -1}, "not negative"),
        (PLAIN, {"min_support": 1.5}, "a share below 1"),
        (PLAIN, {"min_itemsets": 3, "max_length": 2}, "min_itemsets 3 is above"),
        (PLAIN, {"starts_with": "a", "exclude": ["a"]}, "both included and excluded"),
        (PLAIN, {"ends_with": ["a", "b"]}, "cannot be an item"),
        (PLAIN, {"against": "time"}, "'order', 'baskets', 'items', 'rest' or another Database"),
        (PLAIN, {"against": tus.Database.from_sequences([])}, "no sequences"),
        (PLAIN, {"against": "order", "diverse": True}, "diverse cannot go with against"),
        (PLAIN, {"alpha": 0.1}, "alpha goes with against"),
        (PLAIN, {"productive": False}, "productive goes with against"),
        (DATED, {"against": "order", "alpha": 5}, "at most 1"),
        (DATED, {"against": "order", "alpha": 0}, "above 0"),
        (DATED, {"against": DATED, "paired": "yes"}, "True or False"),
        (PLAIN, {"closed": True, "diverse": True}, "diverse cannot go with closed"),
        (PLAIN, {"ties": "keep", "diverse": True}, "diverse cannot go with ties=keep"),
    ],
)
def test_refusals(db, options, cause):
    with pytest.raises(tus.InputError, match=cause):
        tus.mine(db, 1, **options)
