"""A query reads a text file as `tus.read` does, and can still compute with its columns."""

import signal
import threading

import pandas as pd
import pytest
from conftest import ROOT
from test_log_options import events

import tus

duckdb = pytest.importorskip("duckdb")
INPUTS = ROOT / "tests" / "inputs"
NAMES = {"sequence": "s", "time": "t", "item": "i", "utility": "u"}
QUERIES = ("FROM '{}'", "SELECT s, t, i, u FROM '{}'")


def best(db):
    return str(pattern := tus.mine(db, 1)[0]), pattern.utility


@pytest.mark.parametrize("ending", ["csv", "jsonl"])
def test_late_cells_count_as_much_as_early_ones(tmp_path, ending):
    log = pd.DataFrame({"s": 1, "t": 1, "i": [7] * 59_999 + ["007"], "u": [1] * 30_000 + [0.49] * 30_000}, dtype=object)
    file = tmp_path / f"x.{ending}"
    log.to_csv(file, index=False) if ending == "csv" else log.to_json(file, orient="records", lines=True)
    call = f"read_{ending.removesuffix('l')}_auto('{{}}')"
    for query in (*QUERIES, f"SELECT * REPLACE (u * 1 AS u) FROM {call} WHERE u > 0"):
        db = tus.read(sql=query.format(file), **NAMES)
        assert (db.describe()["total_utility"], db.items) == (44_700, ["007", "7"])


@pytest.mark.parametrize("query", QUERIES)
def test_dates_are_not_guessed(query):
    def read(name, **options):
        return tus.read(sql=query.format(INPUTS / name), **NAMES, **options)

    assert best(read("short_year.csv", date_order="day")) == ("tea -> jam", 3)
    assert best(read("short_year.csv", date_format="%d/%m/%y")) == ("tea -> jam", 3)
    assert best(read("evening.csv", period="day")) == ("(a, b) -> c", 5)
    with pytest.raises(tus.InputError, match="give --date-order"):
        read("either_order.csv")


@pytest.mark.parametrize("query", QUERIES)
@pytest.mark.parametrize(
    ("column", "cells", "options"),
    [
        ("i", ["250.0", "250.00"], {}),
        ("i", ["true", "no"], {}),
        ("i", ["01/02/2024", "2024-02-01"], {}),
        ("s", ["123456789012345678901234567890", "123456789012345678901234567891"], {}),
        ("s", ["1234567890123456789", "1234567890123456788"], {}),
        ("t", ["2024.10", "2024.9"], {"date_format": "%Y.%m"}),
        ("u", ["1.234", "2.500"], {"decimal": ","}),
        ("u", ["1.234", "2.500"], {"decimal": "."}),
    ],
)
def test_cells_are_read_as_without_a_query(tmp_path, query, column, cells, options):
    pd.DataFrame({"s": 1, "t": [1, 2], "i": ["a", "b"], "u": 1} | {column: cells}).to_csv(
        file := tmp_path / "it's.csv", index=False
    )
    db = tus.read(sql=query.format(str(file).replace("'", "''")), **NAMES, **options)
    assert (events(db), db.checksum) == (events(plain := tus.read(file, **NAMES, **options)), plain.checksum)


@pytest.mark.parametrize(
    "spelling", ["%Y-%m-%d", "%d/%m/%Y", "%m/%d/%y %H:%M", "%Y-%m-%d %H:%M:%S", "%Y-%m-%dT%H:%M:%S+01:00"]
)
def test_a_query_compares_dates(tmp_path, spelling):
    days = pd.to_datetime(["2024-01-31 12:00", "2024-02-01 12:00", "2024-12-02 12:00"]).strftime(spelling)
    pd.DataFrame({"s": 1, "t": days, "i": list("abc"), "u": 1}).to_csv(file := tmp_path / "log.csv", index=False)
    for condition in (
        "t >= '2024-02-01'",
        "log.t > DATE '2024-01-31' + INTERVAL 23 HOUR",
        "t < '2025-01-01' AND month(t) > 1",
    ):
        assert best(tus.read(sql=f"FROM '{file}' WHERE {condition}", **NAMES)) == ("b -> c", 2)


def test_a_title_above_the_header(tmp_path):
    (file := tmp_path / "log.csv").write_text("Sales, by day;;;\ns;t;i;u\n1;1;a;2,5\n")
    assert best(tus.read(sql=f"FROM '{file}'", **NAMES)) == ("a", 2.5)


def test_a_call_with_options_stays_duckdbs():
    query = f"FROM read_csv_auto('{INPUTS / 'either_order.csv'}', dateformat='%d/%m/%Y')"
    assert best(tus.read(sql=query, **NAMES)) == ("feb -> jan", 2)


@pytest.mark.parametrize("way", ["query", "frame"])
def test_types_that_arrow_would_misread(way):
    query = f"""SELECT {2**128 - 1}::UHUGEINT AS s, t::TIMETZ AS t, [i::VARINT] AS i, 1::VARINT AS u
        FROM (VALUES ('10:00:00+05', 1), ('09:00:00+00', 2)) AS rows(t, i)"""
    db = tus.read(sql=query, **NAMES) if way == "query" else tus.Database.from_frame(duckdb.sql(query), **NAMES)
    assert (best(db), db.sequence_names) == (("1 -> 2", 2), [str(2**128 - 1)])


def test_ctrl_c_ends_an_aggregation():
    endless = "SELECT 1 AS s, 1 AS t, 1 AS i, max(hash(range)) AS u FROM range(1000000000000000)"
    threading.Timer(0.3, signal.raise_signal, [signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        tus.read(sql=endless, **NAMES)
