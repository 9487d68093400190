"""Keeping some rows or sequences, and comparing with the rest."""

import pickle

import pandas as pd
import pytest
from test_log_options import NAMES, events

import tus

pytestmark = pytest.mark.filterwarnings("ignore:against")
LOG = pd.DataFrame(
    {
        "c": list("aabbcc"),
        "t": [1, 2] * 3,
        "i": ["tea", "jam", "tea", "rye", "tea", "jam"],
        "u": [1, 2, 3, 4, 5, 6],
        "shop": ["north", "north", "south", "east", None, "south"],
        "rate": [1, 1.5] * 3,
        "floor": ["1", "1.0", "", "2", "2", "2"],
        "paid": [True, False, True] * 2,
        "day": pd.to_datetime(["2024-01-01", "2024-01-02"] * 3),
    }
)


def read(log=LOG, **options):
    return tus.Database.from_frame(log, **NAMES, utility="u", **options)


@pytest.mark.parametrize(
    ("where", "kept"),
    [
        ({"shop": ["north", "east"]}, [0, 1, 3]),
        ({"Shop": "south", "t": "2"}, [5]),
        ({"shop": None}, [4]),
        ({"rate": "1"}, [0, 2, 4]),
        ({"floor": "1"}, [0, 1]),
        ({"paid": "false"}, [1, 4]),
        ({"day": "2024-01-02", "i": "jam"}, [1, 5]),
        ({"day": pd.Timestamp("2024-01-02")}, [1, 3, 5]),
        ("shop!=north", [2, 3, 4, 5]),
        (["shop != north", "shop!="], [2, 3, 5]),
        (["u>2", "u<=5", {"i": "tea"}], [2, 4]),
        ("rate>=1.5", [1, 3, 5]),
        ("floor<2", [0, 1]),
        ("day>2024-01-01", [1, 3, 5]),
    ],
)
def test_the_rows_kept_and_the_rest(where, kept):
    db = pickle.loads(pickle.dumps(read(where=where)))
    assert events(db) == events(read(LOG.iloc[kept])) and db.row_counts.left_out == 6 - len(kept)
    options = {"k": 5, "alpha": 1, "paired": False}
    assert list(tus.mine(db, against="rest", **options)) == list(tus.mine(db, against=read(LOG.drop(kept)), **options))


STAMPS = pd.to_datetime(
    ["2023-12-31 23:59", "2024-01-01 00:00", "2024-01-31 18:00", "2024-02-01 00:00", "2025-01-13 00:00"]
)


@pytest.mark.parametrize(
    ("times", "options"),
    [
        (STAMPS, {}),
        (STAMPS.tz_localize("America/Los_Angeles"), {}),
        (STAMPS.date, {}),
        (STAMPS.to_period("D"), {}),
        (STAMPS.strftime("%Y-%m-%dT%H:%M-08:00"), {}),
        (STAMPS.strftime("%d/%m/%y %H:%M"), {"date_order": "day"}),
        (STAMPS.strftime("%m/%d/%Y"), {}),
        (STAMPS.strftime("%b %d, %Y"), {}),
        (STAMPS.strftime("%Y%m%d").astype(int), {}),
        (STAMPS.strftime("%d%m%Y %H%M"), {"date_format": "%d%m%Y %H%M"}),
        (STAMPS.as_unit("ms").asi8, {"time_unit": "ms"}),
    ],
)
def test_a_year_a_month_or_a_day_means_all_of_it(times, options):
    log = pd.DataFrame({"c": "x", "t": times, "shipped": times, "i": list("abcde"), "u": 1})
    for condition, kept in {
        "=2024-01": "bc",
        "=2024-01-31": "c",
        "=2024-01-01": "b",
        "=2024Q1": "bcd",
        "!=Jan 2024": "ade",
        "<=2024-01": "abc",
        ">2024-01": "de",
        "<2024-01-31": "ab",
        ">=2024-01-31": "cde",
    }.items():
        for column in ("t", "shipped"):
            assert "".join(read(log, where=column + condition, **options).items) == kept, column + condition
    assert ["".join(read(log, where=each, **options).items) for each in ("t=2024", "t>2024")] == ["bcd", "e"]


def test_a_date_in_a_condition_is_read_as_the_column_is():
    log = pd.DataFrame({"c": "x", "t": ["01/02/2024", "02/01/2024", "13/02/2024"], "i": list("abc"), "u": 1})
    assert read(log, where="t>=01/02/2024").items == ["a", "c"]
    with pytest.raises(tus.InputError, match="date-order"):
        read(log[:2], where="t>=2024-01-15")
    by_file = {"sequence": "c", "item": "i", "utility": 1, "in_file_order": True}
    assert tus.Database.from_frame(log[:2], **by_file, where="t>=2024-01-15", date_order="day").items == ["a"]


def test_a_condition_on_numbers_uses_no_option_for_dates():
    with pytest.raises(tus.InputError, match="date_order is for"):
        read(where="u>2", date_order="day")


def test_a_sign_may_be_part_of_a_name_or_a_value():
    log = LOG.assign(**{"income": [">50K", "<=50K"] * 3, "age>65": ["yes", "no", "no"] * 2})
    assert events(read(log, where=["income=>50K", "age>65=no"])) == events(read(LOG.iloc[[2, 4]]))


def test_a_value_to_leave_out_that_no_row_has():
    with pytest.warns(UserWarning, match="nearest is 'north'"):
        assert read(where="shop!=nroth").row_counts.left_out == 0


def test_a_row_that_is_left_out_may_be_faulty():
    db = read(LOG.assign(u=["1", "2", "free", None, "5", "6"]), where={"shop": "north"})
    with pytest.raises(tus.InputError, match="against rest: row 3"):
        tus.mine(db, 1, against="rest")


def test_refusals():
    for where, cause in (
        ({"shop": "north", "c": "b"}, "no row has shop = north, and c = b"),
        ("shop", "COLUMN=VALUE"),
        ({"u": ">3"}, "give the whole condition as text: u>3"),
        ("shop>m", "no number"),
        ("day>=soon", "no date"),
        ("day>=09:00", "time of day"),
        ("day>=2024-01-01T00:00Z", "time zone"),
        ({"day": "x"}, "no row"),
    ):
        with pytest.raises(tus.InputError, match=cause):
            read(where=where)
    for db in (read(), read(where={"t": [1, 2]}), read(where={"t": 1}).rename({"tea": "cha"})):
        with pytest.raises(tus.InputError, match="read with where"):
            tus.mine(db, 1, against="rest")


def test_two_segments_in_one_command(cli, tmp_path):
    LOG.to_csv(tmp_path / "log.csv")
    flags = [
        "--sequence",
        "c",
        "--time",
        "t",
        "--item",
        "i",
        "--utility",
        "u",
        "--where",
        "c=b",
        "--where",
        "c=c",
        "--against",
        "rest",
        "--alpha",
        "1",
        "-k",
        "1",
    ]
    code, _, errors = cli("mine", tmp_path / "log.csv", *flags, "-o", tmp_path / "page.html")
    page = (tmp_path / "page.html").read_text("utf-8")
    assert code == 0 and "2 rows left out" in errors
    assert all(words in page for words in ("Only those with c = b or c", "in the other rows", "all but those with c"))


def test_select():
    part = read().select(["c", "a", "c"])
    assert (part.sequence_names, part.items) == (["c", "a"], ["jam", "tea"])
    assert events(part) == events(read(LOG[LOG["c"] != "b"])) and len(read().select([])) == 0
    assert tus.mine(part, 1).transform(tus.datasets.load("paper").select({3, 2})).index.tolist() == [2, 3]
    assert read(LOG.assign(c=["250", "250.0", "x"] * 2)).select(["250.0"]).sequence_names == ["250.0"]
    with pytest.raises(tus.InputError, match="not a mask"):
        tus.datasets.load("paper").select([True, True, True])
    with pytest.raises(tus.InputError, match="no sequence 'z'"):
        read().select(["a", "z"])
