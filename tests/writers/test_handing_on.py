"""Stored results, and plots."""

import json
from datetime import timedelta

import pandas as pd
import pytest
from conftest import ROOT

import tus
from tus.writers.display import distinct_labels

HOSTILE = '<img src=http://127.0.0.1:9/x onerror="document.title=1"></script>'
LOG = pd.DataFrame(
    [
        *([who, "2024-01-01", "tea", 2.5] for who in ("ann", "bob", HOSTILE)),
        ["ann", "2024-01-03", HOSTILE, 10],
        ["bob", "2024-01-07", HOSTILE, 1],
        ["bob", "2024-03-01", "j" * 300, 3],
    ],
    columns=list("ctiu"),
)
DB = tus.Database.from_frame(LOG, sequence="c", time="t", item="i", utility="u")
OTHER = tus.Database.from_frame(
    LOG.iloc[[*range(6), 0]].assign(c=range(7)), sequence="c", time="t", item="i", utility="u"
)


@pytest.mark.parametrize(
    "options",
    [
        {"k": 5, "within": timedelta(days=30), "include": iter(["tea"]), "min_support": 0.5},
        {"k": 5, "against": OTHER, "alpha": 1},
        {"min_utility": 0.5, "against": "items", "seed": 3, "alpha": 1},
        {"k": 3, "diverse": True},
        {"k": 1, "min_length": 9},
    ],
)
def test_a_result_comes_back_whole(tmp_path, options):
    result = tus.mine(DB, **options)
    result.write(tmp_path / "top.json")
    for db in (None, DB):
        loaded = tus.load(tmp_path / "top.json", db)
        assert (list(loaded), loaded.threshold, loaded.settings) == (list(result), result.threshold, result.settings)
        assert loaded.transform(OTHER).equals(result.transform(OTHER)) and repr(loaded) == repr(result)
        loaded.write(tmp_path / "again.json")
        assert (tmp_path / "again.json").read_text("utf-8") == (tmp_path / "top.json").read_text("utf-8")
        loaded.write(tmp_path / "report.html")
    assert loaded.summary() == result.summary()
    with pytest.raises(tus.InputError, match="checksums differ"):
        tus.load(tmp_path / "top.json", OTHER)
    with pytest.raises(tus.InputError, match="needs the data"):
        tus.load(tmp_path / "top.json").summary()


@pytest.mark.parametrize("file", ["result.json", "partial_result.json"])
def test_the_unversioned_results_of_release_0_1_0(tmp_path, file):
    stored = json.loads((ROOT / "tests/release" / file).read_text("utf-8"))
    tus.load(ROOT / "tests/release" / file).write(tmp_path / "again.json")
    again = json.loads((tmp_path / "again.json").read_text("utf-8"))
    assert "format_version" not in stored and again.pop("stats").items() >= stored.pop("stats").items()
    assert {name: again[name] for name in stored} == stored
    assert tus.load(tmp_path / "again.json").exact_up_to == (None if stored["complete"] else 0)


@pytest.mark.parametrize(
    ("text", "cause"), [("[1]", "not a JSON result"), ("{", "damaged"), ('{"format_version": 9}', "later release")]
)
def test_a_file_that_is_no_result(tmp_path, text, cause):
    (tmp_path / "top.json").write_text(text)
    with pytest.raises(tus.InputError, match=f"top.json: .*{cause}"):
        tus.load(tmp_path / "top.json")


def test_long_patterns_get_distinct_labels():
    result = tus.mine(tus.Database.from_sequences([[{n: 1 if 150 < n < 170 else 9} for n in range(300)]]), 20)
    labels = [label.get_text() for label in result.plot().axes[0].get_yticklabels()]
    assert len(set(labels)) == 20 and "#" not in "".join(labels)
    assert len(set(distinct_labels(["a" * n + "b" + "a" * (400 - n) for n in (100, 200, 300)], 40))) == 3


def test_a_result_that_is_partial_and_has_no_bound_is_damaged(tmp_path):
    tus.mine(DB, 1).write(file := tmp_path / "top.json")
    file.write_text(file.read_text("utf-8").replace('"complete": true', '"complete": false'), "utf-8")
    with pytest.raises(tus.InputError, match="only a partial result has a bound"):
        tus.load(file)


@pytest.mark.parametrize("file", ["excess-0.2.0.json", "gain-0.2.0.json"])
def test_the_results_of_release_0_2_0(tmp_path, file):
    stored = json.loads((ROOT / "tests/release" / file).read_text("utf-8"))
    tus.load(ROOT / "tests/release" / file, tus.datasets.load("paper")).write(tmp_path / "again.json")
    again = json.loads((tmp_path / "again.json").read_text("utf-8"))
    assert again.pop("data").items() >= stored.pop("data").items()
    assert len(stored["patterns"]) == 3 and {name: again[name] for name in stored} == stored
