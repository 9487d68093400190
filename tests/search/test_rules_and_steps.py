"""Rules against enumeration, and steps against plain pandas."""

from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from cases import random_constraints, random_database
from conftest import public_data
from oracle import CASES, limits_in, seeded, some_constraints

import tus
from tus.cli import main
from tus.experiments import enumeration
from tus.model.pattern import Pattern
from tus.search.constraints import MATCH_CONSTRAINTS

pytestmark = pytest.mark.filterwarnings("ignore:.*has no item -1")


def spelled(itemsets):
    return str(Pattern(itemsets, 0, 0))


def test_rules():
    for rng in seeded("rules", CASES // 2):
        sequences = random_database(rng)
        constraints = some_constraints(rng, sequences) | rng.choice([{}, {"min_confidence": 0.5, "max_length": 6}])
        result = tus.mine(tus.Database.from_sequences(sequences), 20, **constraints)
        figures, least = (
            enumeration.all_patterns(sequences, **limits_in(constraints)),
            constraints.get("min_confidence"),
        )
        expected = [
            [spelled(each.itemsets[:cut]), spelled(each.itemsets[cut:]), each.utility, each.support, float(share)]
            for each in result
            for cut in range(1, len(each.itemsets))
            if (share := Fraction(each.support, figures[each.itemsets[:cut]][1])) >= Fraction(str(least or 0))
        ]
        assert result.rules().to_numpy().tolist() == expected
        if least is not None:
            assert [each.confidence for each in result] == [
                each.support / figures[each.itemsets[:-1]][1] for each in result
            ]


@pytest.mark.parametrize(("least", "passes"), [(0.6, True), (0.6000000000000001, False), (Fraction(3, 5), True)])
def test_confidence_is_compared_exactly(least, passes):
    db = tus.Database.from_sequences([[{"a": 1}, {"b": 1}]] * 3 + [[{"a": 1}]] * 2)
    assert len(tus.mine(db, 5, min_confidence=least)) == passes


def steps_in_pandas(log, pattern, max_gap=99, min_wait=0, max_wait=99, within=99):
    """For each later element: the figures of `tus.steps`, but for its utility."""
    itemsets = log[["who", "time"]].drop_duplicates()

    def holding(element):
        totals = log[log["item"].isin(element)].groupby(["who", "time"])["utility"].agg(["sum", "size"])
        return totals[totals["size"] == len(element)].reset_index().rename(columns={"time": "then"})

    def following(ends, element):
        pairs = ends.merge(holding(element), on="who")
        wait = pairs["then"] - pairs["time"]
        return pairs.assign(wait=wait)[wait.between(max(min_wait, 1), min(max_wait, max_gap, within))]

    ends = holding(pattern[0]).assign(time=lambda each: each["then"], start=lambda each: each["then"])
    for element in pattern[1:]:
        ends = ends[["who", "time", "start"]].drop_duplicates()
        occasions = ends[["who", "time"]].drop_duplicates()
        others = pd.concat([itemsets[itemsets["who"].isin(ends["who"])], occasions]).drop_duplicates(keep=False)
        first, usual = (
            following(each, element).sort_values("wait").drop_duplicates(["who", "time"])
            for each in (occasions, others)
        )
        ends = following(ends, element).query(f"then - start <= {within}").assign(time=lambda each: each["then"])
        own, theirs = (
            some["who"].value_counts().reindex(every["who"].unique(), fill_value=0) / every["who"].value_counts()
            for some, every in ((first, occasions), (usual, others))
        )
        everyone = log["who"].drop_duplicates()
        is_holder, has_earlier = (everyone.isin(each["who"]) for each in (holding(element), occasions))
        shares = [occasions["who"].map(each).astype(float).mean() for each in (own, theirs.combine_first(own))]
        shares += [is_holder[has_earlier].mean(), is_holder[~has_earlier].mean()]
        yield [
            ends["who"].nunique(),
            len(occasions),
            *shares,
            first["sum"].mean(),
            *first["wait"].quantile([0.25, 0.5, 0.75]),
        ]


def test_steps():
    for rng in seeded("steps", CASES // 4):
        sequences = [
            [
                {item: rng.randint(1, 9) for item in rng.sample("abc", rng.randint(1, 2))}
                for _ in range(rng.randint(1, 9))
            ]
            for _ in range(6)
        ]
        events = [
            (who, time, *event)
            for who, row in enumerate(sequences)
            for time, itemset in enumerate(row)
            for event in itemset.items()
        ]
        log = pd.DataFrame(events, columns=["who", "time", "item", "utility"])
        db = tus.Database.from_frame(log, sequence="who", time="time", item="item", utility="utility")
        rules = random_constraints(rng, sequences, rng.sample(list(MATCH_CONSTRAINTS), rng.randint(0, 2)))
        pattern = [tuple(sorted(rng.sample("abc", rng.choice([1, 1, 2])))) for _ in range(3)]
        steps = tus.steps(db, pattern, **rules)
        found = steps.drop(columns=["element", "utility"]).iloc[1:].astype(float).to_numpy()
        np.testing.assert_allclose(found, list(steps_in_pandas(log, pattern, **rules)), err_msg=str((pattern, rules)))
        assert steps["utility"].tolist() == [
            group.sum() for group in element_utilities(tus.matches(db, pattern, **rules), len(pattern))
        ]


def element_utilities(matches, elements):
    totals = matches.groupby(["sequence", "time"])["utility"].sum().to_numpy()
    return totals.reshape(-1, elements).T


def test_sauce_does_not_lead_to_beef():
    db = public_data("journey_categories")
    beef = tus.steps(db, "PASTA SAUCE -> BEEF", max_wait="14d").iloc[1]
    assert beef[["occasions", "followed", "usual"]].tolist() == pytest.approx([6422, 0.405, 0.4405], abs=0.0005)
    assert round(beef["next_value"], 2) == 8.52
    for pattern, shares in {"BEEF -> BEEF": [0.496, 0.526], "BABY FOODS -> INFANT FORMULA": [0.207, 0.152]}.items():
        step = tus.steps(db, pattern, max_wait="14d").iloc[1]
        assert [step["followed"], step["usual"]] == pytest.approx(shares, abs=0.0005)
    assert tus.steps(db, "BEEF -> BEEF")["wait_50"][1] == pd.Timedelta(days=13)


def test_the_command_line_writes_both(tmp_path):
    db, file = tus.datasets.load("paper"), str(tmp_path / "sheet.csv")
    assert main(["mine", "--dataset", "paper", "-k", "5", "--min-confidence", "0.9", "--rules", "-o", file]) == 0
    pd.testing.assert_frame_equal(pd.read_csv(file), tus.mine(db, 5, min_confidence=0.9).rules(), check_dtype=False)
    assert main(["explain", "--dataset", "paper", "-p", "a -> b", "--steps", "-o", file]) == 0
    pd.testing.assert_frame_equal(pd.read_csv(file), tus.steps(db, "a -> b"), check_dtype=False)
