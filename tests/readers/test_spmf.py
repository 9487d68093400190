import bz2
import gzip
import lzma
import random
import zipfile

import pytest
from cases import random_database, rows
from hypothesis import given, settings
from hypothesis import strategies as st

import tus
from tus.readers.formats.spmf import parse_database
from tus.writers.spmf_database import database_text

CLEAN = b"1[1] 2[4] -1 3[10] -1 -2 SUtility:15\n2[3] -1 3[2] -1 -2 SUtility:5\n"
SEQUENCES = [[{1: 1, 2: 4}, {3: 10}], [{2: 3}, {3: 2}]]


def everything(db):
    return rows(tus.mine(db, min_utility=0))


def read(tmp_path, data, name="data.txt"):
    (tmp_path / name).write_bytes(data)
    return tus.read(tmp_path / name)


@pytest.mark.parametrize(
    "data",
    [
        CLEAN,
        CLEAN.rstrip(),
        CLEAN.replace(b"\n", b"\r\n"),
        CLEAN.replace(b"\n", b"\r"),
        b" " + CLEAN.replace(b" ", b"  "),
        CLEAN.replace(b" ", b"\t"),
        b"\xef\xbb\xbf" + CLEAN,
        CLEAN.decode().encode("utf-16"),
        b"# a, b [c]\n\n% d\n@CONVERTED_FROM_TEXT\n" + CLEAN + b"\n  \n",
        CLEAN.replace(b"SUtility:15", b"SUtility:999").replace(b" SUtility:5", b""),
        CLEAN.replace(b"1[1] 2[4]", b"2[1] 1[1] 2[3]"),
        CLEAN.replace(b"-1 -2", b"-2").replace(b"[10]", b"[10.000]"),
    ],
)
def test_published_spellings(tmp_path, data):
    assert everything(read(tmp_path, data)) == everything(tus.Database.from_sequences(SEQUENCES))


@pytest.mark.parametrize(("ending", "codec"), [("gz", gzip), ("bz2", bz2), ("xz", lzma)])
def test_compressed_both_ways(tmp_path, ending, codec):
    read(tmp_path, codec.compress(CLEAN), f"in.txt.{ending}").write_spmf(tmp_path / f"out.txt.{ending}")
    assert codec.decompress((tmp_path / f"out.txt.{ending}").read_bytes()) == CLEAN
    with pytest.raises(tus.InputError, match=f"cut.{ending}"):
        read(tmp_path, codec.compress(CLEAN)[:-9], f"cut.{ending}")


def test_zip(tmp_path):
    with zipfile.ZipFile(tmp_path / "data.zip", "w") as archive:
        archive.writestr("data.txt", CLEAN)
    assert len(tus.read(tmp_path / "data.zip")) == 2


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (b"1 -1 -2", "'1' has no utility"),
        (b"a[1] -1 -2", "found 'a\\[1\\]'"),
        (b"1[x] -1 -2", "'1\\[x\\]' is not a number"),
        (b"1[] -1 -2", "not a number"),
        (b"1[2", "not a number"),
        (b"1[2] -1 3[4] -1", "does not end with -2"),
        (b"1[2] -3 -2", "found '-3'"),
        (b"1[2] -1 -2 3[4] -1 -2", "more items after -2"),
        (b"1[2] -1 -2 3 -1 -2", "more items after -2"),
        (b"1[99999999999999999999] -1 -2", "overflow"),
        (b"1[0.0000000000000000000001] -1 -2", "overflow"),
    ],
)
def test_a_malformed_line_gets_file_line_and_cause(tmp_path, line, cause):
    with pytest.raises(tus.InputError, match=f"data.txt: line 3: .*{cause}"):
        read(tmp_path, CLEAN + line)


def test_an_empty_file_has_no_patterns(tmp_path):
    assert everything(read(tmp_path, b"")) == []


def test_an_endless_line_is_refused(tmp_path):
    with pytest.raises(tus.InputError, match="longer than the limit"):
        read(tmp_path, gzip.compress(b"1[1] " * 4_000_000, 1), "long.txt.gz")


def test_decimals_signs_and_large_item_numbers(tmp_path):
    db = read(tmp_path, b"5[2] -1 123456789012[-0.25] 7[+.5] -1 -2\n")
    assert [tus.utility(db, [item]) for item in (5, 123456789012, 7)] == [2, -0.25, 0.5]


def test_item_names(tmp_path):
    db = read(tmp_path, b"@ITEM=3=green tea\r\n@ITEM=2=milk\r\n" + CLEAN)
    assert tus.mine(db, 1)[0].itemsets == (("milk",), ("green tea",))


def test_round_trips(tmp_path):
    names = ["007", "a b", " pad ", 'say "x"', '"q"', "line\nbreak", "é=ü", "@ITEM=1=x"]
    for seed in range(50):
        sequences = random_database(random.Random(seed))
        named = [[{names[item]: u / 4 for item, u in itemset.items()} for itemset in row] for row in sequences]
        for db in map(tus.Database.from_sequences, (sequences, named)):
            db.write_spmf(tmp_path / "out.txt")
            assert everything(tus.read(tmp_path / "out.txt")) == everything(db)


WORDS = [
    "1",
    "23",
    "7 ",
    "[",
    "]",
    "-1",
    "-2",
    " ",
    " ",
    "\n",
    "\r",
    ".",
    "-",
    "4[5]",
    "0[1.5]",
    "#",
    "@ITEM=4=",
    '"',
    "\0",
]


@settings(max_examples=500, derandomize=True, deadline=None, database=None)
@given(st.lists(st.sampled_from(WORDS), max_size=25))
def test_any_text_gives_a_database_or_a_clear_error(words):
    try:
        db = parse_database("".join(words).encode() + b"\n")
    except tus.InputError as error:
        assert str(error).startswith("line ")
    else:
        assert everything(parse_database("".join(database_text(db)).encode() + b"\n")) == everything(db)


def test_too_many_events_are_refused_from_any_source(tmp_path, monkeypatch):
    monkeypatch.setattr("tus.model.database.MAX_EVENTS", 4)
    for build in (lambda: read(tmp_path, CLEAN), lambda: tus.Database.from_sequences(SEQUENCES)):
        with pytest.raises(tus.InputError, match="5 events are more than the limit of 4"):
            build()


def test_a_zip_archive_is_not_written(tmp_path):
    with pytest.raises(tus.InputError, match="cannot write a zip"):
        tus.Database.from_sequences(SEQUENCES).write_spmf(tmp_path / "out.ZIP")
    assert not list(tmp_path.iterdir())


def test_a_csv_file_of_one_column_is_not_taken_for_spmf(tmp_path):
    with pytest.raises(tus.InputError, match="it has one column"):
        read(tmp_path, b"product\ntea\n", "log.csv")


def test_items_without_utilities_count_one(tmp_path):
    db = read(tmp_path, b"@ITEM=1=tea [green]\r# 5[3]\r1 2 -1 3 -1 -2\r2\t-1 3 -2\r")
    assert (tus.utility(db, [2, 3]), db.row_counts.without_utility) == (4, 5)
    with pytest.raises(tus.InputError, match=r"line 2: '3\[4\]' has a utility, where earlier items have none"):
        read(tmp_path, b"1 -1 -2\n3[4] -1 -2\n")


def test_names_come_after_the_line_that_spmf_looks_for():
    text = "".join(database_text(tus.Database.from_sequences([["tea"]])))
    assert text.splitlines()[:2] == ["@CONVERTED_FROM_TEXT", "@ITEM=1=tea"]
