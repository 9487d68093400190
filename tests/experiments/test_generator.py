import hashlib

import numpy as np
import pytest

import tus
from tus.generators.quest import generate
from tus.generators.utilities import Pricing

SMALL = {"C": 5, "T": 2, "S": 4, "I": 2, "D": 300, "N": 100}


@pytest.mark.parametrize(
    ("settings", "original"),
    [
        ((10, 2.5, 10, 2.5, 100_000, 1000), (100_000, 8.30, 3.12, 2.94, 24.4, 970)),
        ((8, 2.5, 6, 2.5, 10_000, 10_000), (10_000, 6.43, 2.63, 3.12, 20.0, 6988)),
    ],
    ids=["DS1", "DS2"],
)
def test_sizes_are_within_a_tenth_of_the_original_programs(settings, original):
    db = generate(*settings)
    sizes = db.describe()
    realised = [sizes["sequences"], sizes["itemsets_per_sequence"], np.diff(db.sequence_start).std()]
    realised += [sizes["items_per_itemset"], sizes["items_per_sequence"], sizes["distinct_items"]]
    assert realised == pytest.approx(original, rel=0.1)


def test_the_seed_settles_the_data():
    first, again, other = (generate(**SMALL, seed=seed).entries.tobytes() for seed in (1, 1, 2))
    assert first == again != other


@pytest.mark.parametrize(
    ("settings", "digest"),
    [((10, 2.5, 10, 2.5, 500, 1000), "72562629b03f4531"), ((8, 2.5, 6, 2.5, 500, 10_000), "b41d2fe0d4efc9d8")],
    ids=["DS1", "DS2"],
)
def test_a_seed_gives_the_data_that_it_gave_in_the_first_release(settings, digest, tmp_path):
    generate(*settings, seed=7).write_spmf(tmp_path / "data.txt")
    assert hashlib.sha256((tmp_path / "data.txt").read_text().encode()).hexdigest()[:16] == digest


def test_pricing():
    utilities = generate(**SMALL, pricing=Pricing(price_mu=9, max_price=7, max_quantity=3)).entries["utility"]
    assert set(utilities) == {7, 14, 21}


@pytest.mark.parametrize("extreme", [{"N": 1}, {"C": 1, "T": 1}, {"S": 30, "I": 12}, {"D": 1}, {"N_I": 1, "N_S": 1}])
def test_extreme_settings(extreme):
    assert len(generate(**SMALL | extreme)) == (SMALL | extreme)["D"]


@pytest.mark.parametrize("bad", [{"C": 0}, {"D": 0}, {"N": 2.5}, {"T": "x"}])
def test_bad_settings(bad):
    with pytest.raises(tus.InputError, match=f"{next(iter(bad))} must be"):
        generate(**SMALL | bad)
