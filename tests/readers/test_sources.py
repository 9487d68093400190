"""Frames of other libraries, queries, folders, and the containers that logs come in."""

import datetime
import gzip
import json
import random
import subprocess
import sys

import duckdb
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from test_log_options import NAMES, best, events

import tus

LOG = pd.DataFrame({"c": ["007", "007", "7"], "t": [1, 2, 1], "i": ["tea", "jam", "tea"], "u": [2.5, 1, 4]})
EVENTS = [("007", 0, "tea", 2.5), ("007", 1, "jam", 1), ("7", 0, "tea", 4)]
COLUMNS = NAMES | {"utility": "u"}


@pytest.mark.parametrize(
    "convert",
    [
        pl.from_pandas,
        lambda log: pl.from_pandas(log).with_columns(pl.col("i", "c").cast(pl.Categorical)),
        lambda log: pl.from_pandas(log).with_columns(pl.col("i").cast(pl.Enum(["tea", "jam", "rye"]))),
        lambda log: pl.from_pandas(log).with_columns(pl.concat_list("i"), pl.concat_list("u")),
        lambda log: pl.from_pandas(log).with_columns(pl.col("i").cast(pl.Binary), pl.col("t").cast(pl.Date)),
        pa.Table.from_pandas,
        lambda log: pa.Table.from_pandas(log).to_reader(1),
        lambda log: duckdb.from_df(log).project("c, t, i, u::DECIMAL(9, 2) AS u"),
    ],
)
def test_any_arrow_stream(convert):
    assert events(tus.Database.from_frame(convert(LOG), **COLUMNS)) == EVENTS


def test_a_stream_with_nested_fields_no_rows_or_prices():
    nested = pl.from_pandas(LOG).select(pl.struct("c", "t").alias("who"), "i", "u")
    assert events(tus.Database.from_frame(nested, **COLUMNS | {"sequence": "who.c", "time": "who.t"})) == EVENTS
    assert len(tus.Database.from_frame(pl.from_pandas(LOG).head(0), **COLUMNS)) == 0
    prices = pl.DataFrame({"i": ["tea", "jam"], "price": [2, 3]})
    assert tus.utility(tus.Database.from_frame(LOG, **NAMES, price=prices), "tea -> jam") == 5
    with pytest.raises(tus.InputError, match="collect"):
        tus.Database.from_frame(nested.lazy(), **COLUMNS)


def test_a_query_installs_nothing_and_its_files_are_not_written_over(cli, tmp_path, monkeypatch):
    setting = "SELECT 1 c, 1 t, current_setting('autoinstall_known_extensions')::TEXT i, 1 u"
    assert tus.read(sql=setting, **COLUMNS).items == ["false"]
    monkeypatch.chdir(tmp_path)
    LOG.to_csv("log.csv", index=False)
    flags = ["--sequence", "c", "--time", "t", "--item", "i", "--utility", "u", "-k", "1"]
    assert "6.5" in cli("mine", "--sql", "FROM 'lo*.csv'", *flags)[1]
    assert (
        "No pattern"
        in cli("mine", "--sql", "FROM 'lo*.csv'", *flags, "--against", "log.csv", "--paired", "--alpha", 1)[1]
    )
    assert "is an input" in cli("mine", "--sql", "FROM 'lo*.csv'", *flags, "-o", "log.csv")[2]
    for query, cause in (("SELEC 1", "syntax"), ("FROM 'lost.csv'", "lost.csv"), ("-- nothing", "no rows")):
        code, _, errors = cli("mine", "--sql", query, *flags)
        assert (code, errors.count("\n")) == (2, 1) and cause in errors and "\\n" not in errors


def test_the_keys_of_a_folder_are_text_and_a_files_own_column_wins(tmp_path):
    pl.from_pandas(LOG).write_parquet(tmp_path / "polars", partition_by="c")
    pq.write_to_dataset(pa.Table.from_pandas(LOG), tmp_path / "arrow", ["c", "t"])
    duckdb.from_df(LOG).write_csv(str(tmp_path / "text"), partition_by=["c"])
    for folder in ("polars", "arrow", "text"):
        assert events(tus.read(tmp_path / folder, **COLUMNS)) == EVENTS
    (tmp_path / "polars/c=7").rename(tmp_path / "polars/c=8")
    assert events(tus.read(tmp_path / "polars", **COLUMNS)) == EVENTS


def test_parts_may_differ_in_their_columns(tmp_path):
    LOG[:2].to_csv(tmp_path / "part-2.csv", index=False)
    LOG[2:][["u", "i", "t", "c"]].rename(columns=str.upper).to_csv(tmp_path / "part-10.csv.gz", sep=";")
    (tmp_path / "_SUCCESS").touch()
    assert events(tus.read(tmp_path, **COLUMNS)) == EVENTS
    for text, cause in (
        ("c,t,i,u\na,1,b,free", "row 2 of z.csv: 'free'"),
        ("c,t,i\na,1,b", "z.csv has no column 'u'"),
        ('{"c": 1}', "one format"),
    ):
        (tmp_path / "z.csv").write_text(text)
        with pytest.raises(tus.InputError, match=cause):
            tus.read(tmp_path, **COLUMNS)


def test_a_field_may_be_absent_from_a_whole_part(tmp_path):
    (tmp_path / "1.json").write_text('{"c": 1, "t": 1, "i": "view"}')
    (tmp_path / "2.json").write_text('{"c": "1", "t": 2, "i": "buy", "u": 5}')
    assert events(tus.read(tmp_path, **COLUMNS, blank_utility=0)) == [(1, 0, "view", 0), (1, 1, "buy", 5)]


@pytest.mark.parametrize(
    ("mark", "kind"), [("_delta_log", "Delta"), (".hoodie", "Hudi"), ("metadata/1.metadata.json", "Iceberg")]
)
@pytest.mark.parametrize("opened", [".", "table", "table/month=1"])
def test_a_table_that_keeps_replaced_parts_is_refused(tmp_path, mark, kind, opened):
    for folder in (mark, "month=1"):
        (tmp_path / "table" / folder).mkdir(parents=True)
    LOG.to_parquet(tmp_path / "table/month=1/part.parquet")
    with pytest.raises(tus.InputError, match=f"{kind} table.*replaced"):
        tus.read(tmp_path / opened, **COLUMNS)


def test_parquet_as_spark_writes_it(tmp_path):
    days = [datetime.datetime(9999, 12, 31), datetime.datetime(2024, 1, 1)]
    table = pa.table({"c": [b"\xff\x01"] * 2, "t": days, "i": [b"last", b"first"], "u": [1, 1]})
    pq.write_table(table, tmp_path / "x.parquet.gzip", use_deprecated_int96_timestamps=True, store_schema=False)
    db = tus.read(tmp_path / "x.parquet.gzip", **COLUMNS)
    assert (best(db), db.sequence_names) == ("first -> last", ["ff01"])


def test_zstandard(tmp_path):
    with pa.output_stream(tmp_path / "log.csv.zst") as stream:
        stream.write(LOG.to_csv().encode())
    db = tus.read(tmp_path / "log.csv.zst", **COLUMNS)
    assert events(db) == EVENTS
    db.write_spmf(tmp_path / "db.txt.zst")
    assert best(tus.read(tmp_path / "db.txt.zst")) == "tea"
    packed = (tmp_path / "log.csv.zst").read_bytes()
    for name, content, cause in (
        ("cut.zst", packed[:-5], "ended before"),
        ("log.csv", packed, "compressed"),
        ("x.gz", gzip.compress(LOG.to_parquet()), "Parquet"),
    ):
        (tmp_path / name).write_bytes(content)
        with pytest.raises(tus.InputError, match=cause) as raised:
            tus.read(tmp_path / name, **COLUMNS)
        assert "UTF-16" not in str(raised.value)


def test_a_json_array_may_be_one_long_line(tmp_path, monkeypatch):
    monkeypatch.setattr("tus.readers.source.MAX_LINE_BYTES", 50)
    LOG.to_json(tmp_path / "log.json", orient="records")
    assert events(tus.read(tmp_path / "log.json", **COLUMNS)) == EVENTS
    (tmp_path / "log.json").write_text(json.dumps([{"c": 1}, 2]))
    with pytest.raises(tus.InputError, match="an object for each row"):
        tus.read(tmp_path / "log.json", **COLUMNS)


@pytest.mark.parametrize("separator", [",", "\t", "::", " ", "\u00a6", "~"])
def test_any_names_come_back_under_any_separator(tmp_path, separator):
    for seed in range(40):
        rng = random.Random(seed)
        pieces = ["a", "b", '"', " ", separator, ":", "\n"]
        names = [f"x{''.join(rng.choices(pieces, k=rng.randrange(4)))}{n}" for n in range(3)]
        cells = [
            '"' + name.replace('"', '""') + '"' if rng.random() < 0.3 or {*name} & {*separator, *"\n"} else name
            for name in names
        ]
        if rng.random() < 0.5:
            names[1] = cells[1] = '"Big"box'
        rows = [["c", "t", "i", "u"], *(["ann", str(time), cell, "1"] for time, cell in enumerate(cells))]
        (tmp_path / "log").write_bytes("".join(separator.join(row) + "\n" for row in rows).encode())
        assert [event[2] for event in events(tus.read(tmp_path / "log", **COLUMNS, separator=separator))] == names


def test_parquet_parts_of_other_types(tmp_path):
    first = LOG[:2].assign(t=pd.to_datetime(LOG["t"][:2], unit="D").dt.date, u=np.float32([2.5, 0.1]), unused=1)
    first.astype({"i": "category"}).to_parquet(tmp_path / "1.parquet")
    LOG[2:].assign(t=pd.Timestamp("2024-01-01 10:00"), unused="x").to_parquet(tmp_path / "2.parquet")
    assert events(tus.read(tmp_path, **COLUMNS)) == [EVENTS[0], ("007", 1, "jam", 0.1), EVENTS[2]]


def test_periods_and_uuids_in_parquet(tmp_path):
    months = pd.period_range("2024-01", periods=2, freq="M")
    table = pa.Table.from_pandas(pd.DataFrame({"t": months, "i": months, "u": 1}))
    pq.write_table(table.append_column("c", pa.array([bytes(16)] * 2, pa.uuid())), tmp_path / "log.parquet")
    flags = ["--sequence", "c", "--time", "t", "--item", "i", "--utility", "u", "-k", "1", "--within", "31d"]
    printed = subprocess.check_output(
        [sys.executable, "-m", "tus", "mine", tmp_path / "log.parquet", *flags], text=True
    )
    assert "2024-01 -> 2024-02" in printed
