"""Support, occasions and average against enumeration, and measures of a user's own."""

import csv
import io
import json
import pickle
import re
from decimal import Decimal

import pytest
from cases import random_constraints, random_database, with_many_ties
from conftest import ROOT, public_data
from oracle import CASES, check, limits_in, scored, seeded, some_constraints

import tus
from tus.experiments import enumeration
from tus.experiments.small_databases import medium_database
from tus.result import result_content
from tus.search.constraints import CONSTRAINTS, MATCH_CONSTRAINTS
from tus.writers.formats import ENDINGS

pytestmark = pytest.mark.filterwarnings("ignore:.*has no item -1")
MEASURES = ("support", "occasions", "average")
PAPER = tus.datasets.load("paper")
database = tus.Database.from_sequences
FREQUENT = list(csv.DictReader((ROOT / "tests/expected/frequent.csv").read_text().splitlines()))
by_each = pytest.mark.parametrize("rank_by", MEASURES)


@by_each
def test_against_the_oracle_under_each_constraint(force, rank_by):
    for name in CONSTRAINTS:
        for rng in seeded(f"{rank_by} {name}", max(CASES // 10, 1)):
            sequences = random_database(rng)
            check(rng, sequences, ["fast", "naive"], rank_by=rank_by, **random_constraints(rng, sequences, [name]))


@by_each
@pytest.mark.parametrize("threads", [1, 3])
def test_against_the_oracle_with_split_tasks_and_growing_buffers(force, tiny_slices, rank_by, threads):
    for rng in seeded(f"{rank_by} {threads}", CASES // 4):
        force(rng.choice([0, 1, 10**9]))
        sequences = with_many_ties(rng, random_database(rng)) if rng.random() < 0.3 else random_database(rng)
        check(rng, sequences, ["fast"], threads, rank_by=rank_by, **some_constraints(rng, sequences))


@by_each
def test_on_a_cluster(force, simulated_cluster, rank_by):
    for rng in seeded(f"{rank_by} cluster", CASES // 10):
        sequences = random_database(rng)
        check(rng, sequences, ["fast"], rank_by=rank_by, **some_constraints(rng, sequences))


def test_every_figure_keeps_its_meaning_by_the_oracle():
    for rng in seeded("figures", CASES // 2):
        sequences = random_database(rng)
        question = random_constraints(rng, sequences, rng.sample(list(MATCH_CONSTRAINTS), rng.randint(0, 3)))
        question = some_constraints(rng, sequences) | question
        known, earned = (
            each(sequences, **limits_in(question)) for each in (enumeration.all_patterns, enumeration.all_occasions)
        )
        for rank_by in MEASURES:
            for each in tus.mine(database(sequences), 20, rank_by=rank_by, **question):
                assert (each.utility, each.support) == known[each.itemsets]
                if rank_by == "occasions":
                    assert (each.occasions, each.total) == (len(earned[each.itemsets]), sum(earned[each.itemsets]))


@pytest.mark.parametrize(("items", "itemsets", "width"), [(5, 150, 1), (6, 90, 3), (200, 30, 4), (700, 64, 3)])
def test_bitmaps_of_several_words_and_blocks(items, itemsets, width):
    """Too large to enumerate, so the plain walk is the reference."""
    for rng in seeded(f"bitmaps {items}", 3):
        db = database(
            [
                [rng.sample(range(items), rng.randint(1, width)) for _ in range(rng.randint(1, itemsets))]
                for _ in range(300)
            ]
        )
        question = {"k": 400, "rank_by": "support", "max_length": rng.choice([3, 4])}
        assert tus.mine(db, algorithm=["bitmaps"], **question) == tus.mine(db, algorithm="naive", **question)


def test_growth_by_average_on_long_patterns(force):
    for rng in seeded("long averages", CASES // 20):
        db = database(medium_database(rng))
        assert tus.mine(db, 30, rank_by="average") == tus.mine(db, 30, rank_by="average", algorithm="naive")


def test_an_occasion_ends_first_and_starts_last(cli, tmp_path):
    db = database([[{"a": 5}, {"a": 1}, {"a": 2, "b": 3}, {"b": 9}, {"a": 4}, {"b": 1}]])
    found = {str(each): each for each in tus.mine(db, min_utility=2, rank_by="occasions")}["a -> b"]
    assert (found.occasions, found.total, found.utility) == (2, 9, 14)
    db.write_spmf(file := tmp_path / "log.txt")
    assert "as above.\ntotal 9 on 2 occasions\nutility 14 in 1 sequence" in cli("explain", file, "-p", "a->b")[1]
    explained = json.loads(cli("explain", file, "-p", "a->b", "--format", "json")[1])
    assert (explained["occasions"], explained["total"]) == (2, 9)
    page = result_content(tus.mine(db, 1, max_length=2, min_itemsets=2, include=["b"]), "html")
    assert "on 2 occasions, with a total of 9 in utility. The figure of 14" in page


def test_averages_tie_exactly_where_floats_would_not_tell():
    large = 10**16
    db = database([[{"a": large, "b": large, "c": large + 1}], [{"d": large}]])
    listed = tus.mine(db, 5, rank_by="average", ties="keep")
    assert [str(each) for each in listed] == ["c", "(a, c)", "(b, c)", "(a, b, c)", "a", "b", "d", "(a, b)"]
    least = Decimal(large) + Decimal("0.34")
    assert len(tus.mine(db, min_utility=least, rank_by="average")) == 3


def test_min_support_stands_in_place_of_k(cli):
    frequent = tus.mine(PAPER, rank_by="support", min_support=3)
    assert (
        frequent
        == tus.mine(PAPER, min_utility=3, rank_by="support")
        == tus.mine(PAPER, min_utility="70%", rank_by="support")
    )
    assert {each.support for each in frequent} == {3} and frequent.threshold == 3
    code, output, _ = cli(
        "mine", "--dataset", "paper", "--rank-by", "support", "--min-support", 0.9, "--format", "spmf"
    )
    assert code == 0 and output.count(" -1 #SUP: 3\n") == len(frequent) and "UTIL" not in output


@pytest.mark.parametrize("format", ["table", "csv", "spmf"])
def test_a_list_by_support_leaves_the_utility_out(format, monkeypatch):
    monkeypatch.setattr("tus.result.UtilityFinder.__call__", None)
    result = tus.mine(PAPER, 5, rank_by="support")
    assert "util" not in result_content(result, format).lower() + repr(result[0]) + "".join(result.to_frame())


@by_each
@pytest.mark.parametrize("format", ENDINGS)
def test_every_output(rank_by, format, tmp_path):
    result = tus.mine(PAPER, 30, rank_by=rank_by, min_itemsets=2, min_confidence=0.1)
    result.write(file := tmp_path / "list", format)
    if format == "json":
        assert tus.load(file) == result and list(tus.load(file, PAPER)) == list(result)
        assert tus.load(file).threshold == result.threshold and "Which 30" in result_content(tus.load(file), "html")
    elif format == "csv":
        scores = [float(row[rank_by]) for row in csv.DictReader(io.StringIO(file.read_text()))]
        assert scores == pytest.approx([getattr(each, rank_by) for each in result])
    else:
        assert (
            b"SUP" if (format, rank_by) == ("spmf", "support") else rank_by.encode()
        ).lower() in file.read_bytes().lower()


@by_each
def test_what_a_result_can_do(rank_by):
    result = tus.mine(PAPER, 30, rank_by=rank_by, min_itemsets=2)
    assert result.plot().get_suptitle() == f"Top 20 patterns by {rank_by}"
    assert len(result.rules()) >= 30 and result.summary().sequences == 3
    assert result.transform(PAPER).sum().tolist() == [each.utility for each in result]
    assert pickle.loads(pickle.dumps(result[0])) == result[0] == pickle.loads(pickle.dumps(result))[0]


@pytest.mark.parametrize(
    ("question", "cause"),
    [
        ({"k": 3, "rank_by": "total"}, "rank_by must be"),
        ({"k": 3, "rank_by": "support", "diverse": True}, "cannot go with rank_by"),
        ({"k": 3, "rank_by": "average", "against": "order"}, "cannot go with rank_by"),
        ({"rank_by": "occasions", "min_support": 2}, "give either k or min_utility"),
        ({"rank_by": "occasions", "min_utility": "5%"}, "cannot be a share"),
        ({"rank_by": "support", "min_support": 2, "ties": "drop"}, "goes with k"),
        ({"k": 3, "closed": "no"}, "closed must be True or False"),
        ({"k": 3, "diverse": "false"}, "diverse must be True or False"),
    ],
)
def test_what_has_no_meaning_is_refused(question, cause):
    with pytest.raises(tus.InputError, match=cause):
        tus.mine(PAPER, **question)


def test_the_manuals_own_measure_against_enumeration(tmp_path):
    (text,) = re.findall(r"```python\n([^`]*MEASURE = [^`]*)```", (ROOT / "docs/extending.md").read_text())
    (file := tmp_path / "per_holder.py").write_text(text)
    for rng in seeded("own measure", CASES // 3):
        sequences = random_database(rng, near_copies=True)
        rows = [
            (pattern, utility // support, support)
            for pattern, utility, support in enumeration.allowed_patterns(sequences)
        ]
        result = tus.mine(database(sequences), 10, rank_by=file)
        assert scored(result) == sorted((row for row in rows if row[1] > 0), key=enumeration.list_order)[:10]
    assert result.stats.strategies == () and "highest score" in result_content(result, "html")
    result.write(tmp_path / "list.json")
    assert tus.load(tmp_path / "list.json") == result


OWN = """
from typing import NamedTuple
from tus.native import kernel

class Own(NamedTuple):
    @kernel
    def rejects_shape(self, search, length) -> bool:
        return length % 2 == 0

def switch_on(problem):
    return problem.plus(Own())
"""


def test_a_strategy_of_ones_own_runs_only_where_it_is_sound(tmp_path):
    (file := tmp_path / "odd.py").write_text(OWN)
    for rng in seeded("own strategy", CASES // 6):
        sequences = random_database(rng, near_copies=True)
        odd = [row for row in enumeration.allowed_patterns(sequences) if sum(map(len, row[0])) % 2]
        assert scored(tus.mine(database(sequences), 10, algorithm=["dominance", file])) == odd[:10]
    with pytest.raises(tus.InputError, match="not declared sound for a list by support"):
        tus.mine(PAPER, 3, rank_by="support", algorithm=["bitmaps", file])


@pytest.mark.parametrize("row", FREQUENT, ids=lambda row: row["dataset"])
def test_the_frequent_patterns_of_public_data(row):
    result = tus.mine(public_data(row["dataset"]), rank_by="support", min_support=int(row["min_support"]))
    assert (len(result), result.scores.values.sum()) == (int(row["patterns"]), int(row["supports"]))
