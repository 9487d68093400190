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
    ],
)
def test_the_rows_kept_and_the_rest(where, kept):
    db = pickle.loads(pickle.dumps(read(where=where)))
    assert events(db) == events(read(LOG.iloc[kept])) and db.row_counts.left_out == 6 - len(kept)
    options = {"k": 5, "alpha": 1, "paired": False}
    assert list(tus.mine(db, against="rest", **options)) == list(tus.mine(db, against=read(LOG.drop(kept)), **options))


def test_a_row_that_is_left_out_may_be_faulty():
    db = read(LOG.assign(u=["1", "2", "free", None, "5", "6"]), where={"shop": "north"})
    with pytest.raises(tus.InputError, match="against rest: row 3"):
        tus.mine(db, 1, against="rest")


def test_refusals():
    for where, cause in (
        ({"shop": "north", "c": "b"}, "no row has shop = north, and c = b"),
        ("shop=north", "a dict"),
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
