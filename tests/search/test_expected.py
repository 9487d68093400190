"""Right answers on the public data sets that are at hand or can be downloaded."""

import csv
from decimal import Decimal

import pytest
from cases import rows
from conftest import LISTS, ROOT, public_data

import tus
from tus.writers import spmf

ANSWERS, DENSE, RULES = (
    list(csv.DictReader((ROOT / "tests/expected" / file).read_text().splitlines()))
    for file in ("answers.csv", "dense.csv", "rules.csv")
)
TIME_LIMIT = 300  # far above what any case needs: it only makes a failure end
# The paper's algorithm enumerates the subsets of long patterns, and does not finish these within a minute.
BEYOND_TUS = {("bms", 1000), ("kosarak10k", 1000), ("kosarak10k", 10000)}
SLOW_FOR_FAST = {"journey-100--", "journey_categories-100-8-", "online_retail/sales.txt.gz-10--2"}
SLOW_FOR_TUS = {"bms", "kosarak10k"}


def case_name(row):
    return "-".join(row[field] for field in ("dataset", "k", "max_length", "min_support"))


def spmf_lines(text):
    return sorted((line.partition(" #UTIL: ")[0], Decimal(line.split()[-1])) for line in text.splitlines())


def check(row, algorithm):
    limits = {name: int(row[name]) for name in ("max_length", "min_support") if row[name]}
    db, k = public_data(row["dataset"]), int(row["k"])
    result = tus.mine(db, k, ties="keep", algorithm=algorithm, threads=2, time_limit=TIME_LIMIT, **limits)
    assert result.complete
    utilities = list(map(Decimal, result.scores.texts()))
    expected = [Decimal(row[field]) for field in ("patterns", "threshold", "best", "total")]
    assert [len(utilities), utilities[-1], utilities[0], sum(utilities)] == expected
    if row["k"] == "100" and not limits and LISTS.is_dir():
        assert spmf_lines(spmf.ranking_text(result)) == spmf_lines((LISTS / f"{row['dataset']}.top100.txt").read_text())


def marked(row, is_slow):
    return pytest.param(row, id=case_name(row), marks=[pytest.mark.slow] if is_slow else [])


@pytest.mark.parametrize("row", [marked(row, case_name(row) in SLOW_FOR_FAST) for row in ANSWERS + DENSE])
def test_fast(row):
    check(row, "fast")


@pytest.mark.parametrize("row", RULES, ids=lambda row: row["dataset"])
def test_rules(row):
    question = {"min_utility": int(row["min_utility"]), "min_confidence": float(row["min_confidence"])}
    result = tus.mine(public_data(row["dataset"]), max_copies=1, **question)
    found = len(result), sum(each.utility for each in result), len(result.rules())
    assert found == tuple(int(row[field]) for field in ("patterns", "total", "rules"))


def within_reach_of_tus(row):
    constrained = row["max_length"] or row["min_support"]
    return constrained or (row["dataset"] != "journey" and (row["dataset"], int(row["k"])) not in BEYOND_TUS)


@pytest.mark.parametrize(
    "row",
    [marked(row, int(row["k"]) > 100 or row["dataset"] in SLOW_FOR_TUS) for row in ANSWERS if within_reach_of_tus(row)],
)
def test_tus(row):
    check(row, "tus")


@pytest.mark.parametrize("name", ["bms", "kosarak10k", "journey_january"])
def test_any_number_of_threads_gives_one_answer(name):
    first, *others = (rows(tus.mine(public_data(name), 300, threads=threads)) for threads in (1, 2, 7))
    assert others == [first, first]
