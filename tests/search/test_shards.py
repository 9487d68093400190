"""A sharded log has the answers of the whole, by enumeration, and the same figures in every output."""

import json
import random
import re

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from cases import TIES, endless_database, random_constraints, random_database, with_many_ties
from oracle import CASES, check, scored, seeded, some_algorithm, some_constraints

import tus
from tus.experiments import enumeration
from tus.result import result_content
from tus.run.shards import search
from tus.search.constraints import CONSTRAINTS
from tus.search.measures import RANK_BY

pytestmark = pytest.mark.filterwarnings("ignore:.*has no item -1")
COLUMNS = {"sequence": "s", "time": "t", "item": "i", "utility": "u"}


def log_of(sequences):
    rows = [
        (f"s{number}", time, item, utility)
        for number, sequence in enumerate(sequences)
        for time, itemset in enumerate(sequence)
        for item, utility in itemset.items()
    ]
    return pa.Table.from_pandas(pd.DataFrame(rows, columns=list("stiu")).sample(frac=1, random_state=0))


def read(sequences, shards=None, **options):
    return tus.Database.from_frame(log_of(sequences), **COLUMNS, shards=shards, **options)


def some_sequences(rng):
    sequences = [each for _ in range(rng.randint(1, 3)) for each in random_database(rng) if each]
    return with_many_ties(rng, sequences) if rng.random() < 0.3 else sequences


@pytest.mark.parametrize("rank_by", RANK_BY)
def test_against_the_oracle(rank_by, monkeypatch):
    names = [name for name in CONSTRAINTS if name != "closed"]
    for number, rng in enumerate(seeded(f"shards {rank_by}", CASES // 4)):
        monkeypatch.setattr(search, "_SPARE", rng.choice([0, 10]))
        sequences = some_sequences(rng)
        asked = {names[number % len(names)], *some_constraints(rng, sequences, ["closed"])}
        question = random_constraints(rng, sequences, sorted(asked) if number % 5 else [])
        with read(sequences, rng.choice([1, 2, 3, 5])) as db:
            algorithm = some_algorithm(rng) if rank_by == "utility" else "fast"
            results = check(rng, sequences, [algorithm], rng.choice([1, 2]), TIES, db, rank_by=rank_by, **question)
            whole = tus.mine(read(sequences), **results[1].settings)
            assert (results[1].tie, results[1].to_frame().to_dict()) == (whole.tie, whole.to_frame().to_dict())


def test_a_stopped_run_has_true_scores_and_an_honest_bound(monkeypatch):
    """It is stopped after each count of tasks in turn."""
    tasks = {name: getattr(search, name) for name in ("search_shard", "score_shard")}
    for rng in seeded("stopped shards", CASES // 4):
        sequences, left = some_sequences(rng), [rng.randint(0, 9)]

        def stopping(task, left=left):
            def run(asked, *others):
                left[0] -= 1
                if left[0] < 0:
                    asked.stop.set()
                return task(asked, *others)

            return run

        for name, task in tasks.items():
            monkeypatch.setattr(search, name, stopping(task))
        question = {"rank_by": rng.choice(RANK_BY), **some_constraints(rng, sequences, ["closed"])}
        goal, ranked = (
            rng.choice([{"k": 3}, {"k": 30}, {"min_utility": 2}]),
            enumeration.allowed_patterns(sequences, **question),
        )
        listed = scored(result := tus.mine(read(sequences, 3), **goal, **question))
        assert set(listed) <= set(ranked)
        if result.complete:
            assert listed == enumeration.top(ranked, **goal)
        else:
            assert all(float(score) <= result.bound for _, score, _ in set(ranked) - set(listed))


def test_a_time_limit_ends_an_endless_search():
    result = tus.mine(db := read(endless_database(), 2), 3, time_limit=0.3, progress=False)
    assert not result.complete and len(result) == 3 and result.bound >= result[0].utility == tus.utility(db, result[0])


def test_a_few_sequences_that_outweigh_a_shard_end_the_run_with_advice():
    rng = random.Random(0)
    sequences = [[{str(item): 1} for item in rng.sample(range(999), 40)] for _ in range(8)]
    sequences += [[{"a": 9}, {"b": 9}]] * 4
    with pytest.warns(UserWarning, match="fewer shards, or a smaller --max-length"):
        result = tus.mine(db := read(sequences, 4), 1)
    assert not result.complete and result.bound >= 72
    assert tus.mine(db, 1, max_length=2)[0].utility == 72
    common = tus.mine(read(sequences + [[{"a": 1}, {"b": 1}]] * 36, 4), 5, min_support=40)
    assert common.complete and list(map(str, common)) == ["a -> b", "a", "b"]


def shopping(rng, customers=150, items=12):
    def basket():
        chosen = set(rng.sample(range(items), rng.randint(1, 5)))
        chosen |= {item + 1 for item in chosen if item % 4 == 0 and rng.random() < 0.8}
        return {item: rng.randint(-1, 9) for item in chosen}

    return [[basket() for _ in range(rng.choice([1, 1, 2, 4, 9]))] for _ in range(customers)]


def test_pairs_are_those_of_the_whole_log(monkeypatch):
    listed = 0
    for rng in seeded("sharded pairs", CASES // 6):
        monkeypatch.setattr("tus.run.shards.pairs.PAIRS_AT_ONCE", rng.choice([1, 24, 10**6]))
        sequences = shopping(rng, rng.choice([3, 150]))
        question = random_constraints(
            rng,
            sequences,
            rng.sample(["include", "exclude", "min_support", "min_confidence", "ends_with"], rng.randint(0, 2)),
        )
        question |= rng.choice([{"k": 2}, {"k": 30, "ties": "drop"}, {"min_utility": 20}])
        question |= {"against": rng.choice(["baskets", "items"]), "alpha": rng.choice([None, 1]), "max_length": 2}
        whole, split = (tus.mine(read(sequences, shards), **question) for shards in (None, rng.randint(1, 4)))
        pd.testing.assert_frame_equal(split.to_frame(), whole.to_frame(), rtol=1e-9)
        pd.testing.assert_frame_equal(split.rules(), whole.rules())
        assert split.complete and split.notes == whole.notes
        listed += len(whole)
    assert listed > CASES // 6


def test_every_output_is_that_of_the_whole_log(tmp_path):
    for rng in seeded("sharded outputs", max(CASES // 20, 1)):
        sequences = shopping(rng, 40, 6)
        question = {"rank_by": rng.choice(RANK_BY), "max_length": 3, "min_itemsets": 2}
        question |= rng.choice([{}, {"max_gap": 1}, {"within": 3}, {"min_wait": 2, "min_confidence": 0.1}])
        whole, db = read(sequences), read(sequences, 3)
        expected, result = (tus.mine(each, 8, **question) for each in (whole, db))
        assert (db.describe(), db.sequence_names) == (whole.describe(), whole.sequence_names)
        assert result.summary() == expected.summary() and list(result) == list(expected)
        assert [each.utility for each in result] == [each.utility for each in expected]
        for ask in (
            lambda result, db: result.transform(db),
            lambda result, db: result.transform(db, sparse=True),
            lambda result, db: result.matches(result[0]),
            lambda result, db: result.steps(result[-1]),
            lambda result, db: result.rules(),
            lambda result, db: result.on(db).to_frame(),
        ):
            pd.testing.assert_frame_equal(ask(result, db), ask(expected, whole))
        for format in ("table", "csv", "spmf", "html"):
            texts = [re.sub(r"[0-9a-f]{12,}", "", result_content(each, format)) for each in (result, expected)]
            assert texts[0] == texts[1]
    result.write(file := tmp_path / "top.json")
    assert json.loads(file.read_text())["data"]["shards"] == 3 and tus.load(file, read(sequences, 3)) == expected
    with pytest.raises(tus.InputError, match="shards=3"):
        tus.load(file, whole)
    for each, name in ((db, "split.txt"), (whole, "whole.txt")):
        each.write_spmf(tmp_path / name)
    assert sorted((tmp_path / "split.txt").read_text().splitlines()) == sorted(
        (tmp_path / "whole.txt").read_text().splitlines()
    )


def test_many_distinct_waits_are_rounded_only_a_little():
    waits = np.random.default_rng(0).integers(1, 10**7, 20_000)
    log = pa.table(
        {"s": np.arange(40_000) // 2, "t": np.column_stack([0 * waits, waits]).ravel(), "i": ["a", "b"] * 20_000}
    )
    steps = tus.steps(tus.Database.from_frame(log, **COLUMNS | {"utility": 1}, shards=3), "a -> b")
    assert steps.iloc[1, -3:].tolist() == pytest.approx(np.quantile(waits, [0.25, 0.5, 0.75]), rel=0.002)


@pytest.mark.parametrize(
    "question",
    [
        {"diverse": True},
        {"closed": True},
        {"against": "order"},
        {"against": "rest"},
        {"against": "baskets"},
        {"outcome": 1},
    ],
)
def test_what_needs_the_whole_log_is_refused_and_can_be_asked_of_a_sample(question):
    sequences = shopping(random.Random(0), 400)
    with pytest.raises(tus.InputError, match=r"sample=0\.01"):
        tus.mine(read(sequences, 2), 3, **question)
    sample = read(sequences, sample=0.25, where="t>=1")
    question = question | ({"paired": True} if question.get("against") == "rest" else {})
    assert 30 < len(sample) < 90 and tus.mine(sample, 3, max_length=3, **question).complete
