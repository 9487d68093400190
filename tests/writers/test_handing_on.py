"""Stored results, and plots."""

import json
from datetime import timedelta

import pandas as pd
import pytest
from cases import endless_database
from conftest import ROOT

import tus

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
        {"min_utility": 0.5, "against": "order", "seed": 3, "alpha": 1},
        {"k": 3, "diverse": True},
        {"k": 1, "min_length": 9},
    ],
)
def test_a_result_comes_back_whole(tmp_path, options):
    result = tus.mine(DB, **options)
    result.write(tmp_path / "top.json")
    for db in (None, DB):
        loaded = tus.load(tmp_path / "top.json", db)
        assert (loaded.threshold, loaded.settings) == (result.threshold, result.settings)
        assert loaded.to_frame().equals(result.to_frame())
        assert loaded.transform(OTHER).equals(result.transform(OTHER)) and repr(loaded) == repr(result)
        loaded.write(tmp_path / "again.json")
        assert (tmp_path / "again.json").read_text("utf-8") == (tmp_path / "top.json").read_text("utf-8")
        loaded.write(tmp_path / "report.html")
    assert loaded.summary() == result.summary() and list(loaded) == list(result)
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
    alike = tus.mine(tus.Database.from_sequences([["a" * n + "b" + "a" * (400 - n)] for n in (100, 200, 300)]), 3)
    assert len({label.get_text() for label in alike.plot().axes[0].get_yticklabels()}) == 3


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


def test_a_result_of_0_1_0_that_the_data_contradicts_is_refused(tmp_path):
    db = tus.Database.from_sequences(
        [[{"a": 1}, {"b": 2}, {"c": 0}, {"b": 1}, {"a": 1}, {"b": 0}], [{"a": 0}, {"c": 0}, {"b": 1}]]
    )
    for rules in ({}, {"max_gap": 1}):
        tus.mine(db, 3, max_length=2, **rules).write(file := tmp_path / "top.json")
        stored = json.loads(file.read_text("utf-8"))
        file.write_text(
            json.dumps({name: stored[name] for name in stored.keys() - {"format_version", "settings", "data"}})
        )
        assert len(tus.load(file)) == 3 and (rules or len(tus.load(file, db)) == 3)
    with pytest.raises(tus.InputError, match="max_gap"):
        tus.load(file, db)


def test_long_whole_numbers_are_text_in_json_and_come_back(tmp_path):
    long = 2**53 + 1
    db = tus.Database.from_sequences([[{long: long}, {str(long + 2): 1}, {7: 1}]])
    (result := tus.mine(db, 2, include=[long])).write(file := tmp_path / "top.json")
    assert json.loads(file.read_text("utf-8"), parse_int=float) == json.loads(file.read_text("utf-8"))
    for loaded in (tus.load(file), tus.load(file, db)):
        assert (list(loaded), loaded.threshold, loaded.settings) == (list(result), result.threshold, result.settings)


def test_barcodes_get_numbers_that_spmf_can_read(tmp_path):
    db = tus.Database.from_sequences([[{4006381333931: 2}, {7: 1}]])
    db.write_spmf(file := tmp_path / "db.txt")
    assert file.read_text().splitlines()[1:] == ["@ITEM=1=7", "@ITEM=2=4006381333931", "2[2] -1 1[1] -1 -2 SUtility:3"]
    assert list(tus.mine(tus.read(file), 3)) == list(tus.mine(db, 3))


def test_a_cell_with_a_semicolon_is_quoted(tmp_path):
    tus.mine(tus.Database.from_sequences([["x;=1+1;"]]), 1).write(file := tmp_path / "top.csv")
    assert file.read_text().splitlines()[1] == '1,"x;=1+1;",1,1,1'


@pytest.mark.parametrize("options", [{"k": 5}, {"k": 5, "against": "items", "alpha": 1}, {"min_utility": 999}])
def test_parquet_holds_the_frame(tmp_path, options):
    (result := tus.mine(DB, **options)).write(file := tmp_path / "top.parquet")
    frame = pd.read_parquet(file)
    pd.testing.assert_frame_equal(
        frame.drop(columns=["rank", "itemsets"]), result.to_frame().drop(columns="itemsets"), check_dtype=bool(result)
    )
    assert [tuple(map(tuple, pattern)) for pattern in frame["itemsets"]] == [each.itemsets for each in result]


@pytest.mark.parametrize(
    ("command", "column"),
    [
        ("mine -k 3 --rules", "confidence"),
        ("explain -p a->b", "time"),
        ("explain -p a->b --steps", "wait_50"),
        ("stats", "events"),
    ],
)
def test_every_command_writes_parquet(cli, tmp_path, command, column):
    assert cli(*command.split(), "--dataset", "paper", "-o", tmp_path / "out.parquet")[0] == 0
    assert pd.read_parquet(tmp_path / "out.parquet")[column].sum() > 0


def test_the_top_of_a_result_is_the_result_for_a_smaller_k():
    top, expected = tus.mine(DB, min_utility=1, ties="keep")[:2], tus.mine(DB, 2)
    assert (repr(top), top.threshold, top.settings, top.summary()) == (
        repr(expected),
        expected.threshold,
        expected.settings,
        expected.summary(),
    )


@pytest.mark.parametrize("places", [slice(2, 4), slice(None, None, -2), slice(0)])
def test_any_other_slice_keeps_its_ranks(tmp_path, places):
    result = tus.mine(DB, 5)
    result[places].write(tmp_path / "part.json")
    result[places].write(tmp_path / "part.html")
    tus.load(tmp_path / "part.json").write(tmp_path / "part.csv")
    assert list(result[places]) == list(result)[places] and "only a part" in (tmp_path / "part.html").read_text("utf-8")
    assert pd.read_csv(tmp_path / "part.csv")["rank"].tolist() == [1, 2, 3, 4, 5][places]


def test_the_top_of_a_partial_result_has_a_true_bound():
    db = tus.Database.from_sequences([*endless_database(), [{"a": 10**9}], [{"b": 10**8}]])
    assert tus.mine(db, 5, time_limit=0.1)[:1].bound == 10**8


def test_a_list_turned_round_twice_is_itself():
    result = tus.mine(tus.datasets.load("paper"), min_utility=150)
    twice = result[::-1][::-1]
    assert (twice.ranks, twice.notes, twice.settings) == (result.ranks, result.notes, result.settings)
    assert result[3::-1][::-1].settings == result[:4].settings


@pytest.mark.parametrize("part", [slice(1, None), slice(None, None, -1), slice(2, 3), slice(None, 2)])
def test_a_part_of_a_diverse_list_covers_its_gains(part, tmp_path):
    db = tus.datasets.load("paper")
    sliced = tus.mine(db, 5, diverse=True, max_length=3)[part]
    sliced.write(tmp_path / "part.json")
    gains = sum(each.gain for each in sliced)
    assert sliced.summary().utility == tus.load(tmp_path / "part.json", db).summary().utility == gains


def test_an_empty_parquet_file_has_the_schema_of_a_full_one(cli, tmp_path):
    import pyarrow.parquet

    (log := tmp_path / "log.csv").write_text("s,t,i,u\nann,2024-01-01,a,1.5\nann,2024-01-02,b,1\n")
    read = [log, *["--sequence", "s", "--time", "t", "--item", "i", "--utility", "u"], "-o", tmp_path / "out.parquet"]
    for command, full, empty in (
        ("mine", ["-k", 3], ["--min-utility", 9]),
        ("mine", ["-k", 3, "--rules"], ["-k", 3, "--rules", "--max-length", 1]),
        ("explain", ["-p", "a -> b"], ["-p", "b -> a"]),
    ):
        some, none = (cli(command, *read, *flags) and pyarrow.parquet.read_table(read[-1]) for flags in (full, empty))
        assert some.schema.equals(none.schema) and len(some) > len(none) == 0


@pytest.mark.filterwarnings("always")
def test_convert_names_the_way_to_whole_units(cli, tmp_path):
    (file := tmp_path / "db.txt").write_text("1[2.5] -1 2[0.25] -1 -2\n")
    assert "--whole-units" in cli("convert", file)[2]
    assert cli("convert", file, "--whole-units")[1:] == (
        "1[250] -1 2[25] -1 -2 SUtility:275\n",
        "Utilities are in units of 0.01.\n",
    )
