"""Types, streams and folders that are read rightly or refused."""

from decimal import Decimal

import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet
import pytest
from conftest import ROOT

import tus

NAMES = {"sequence": "s", "time": "t", "item": "i", "utility": "u"}
ROWS = {"s": [1, 1], "t": [1, 2], "i": ["a", "b"], "u": [1, 2]}


def best(source, **options):
    read = tus.read if hasattr(source, "is_dir") else tus.Database.from_frame
    return str(pattern := tus.mine(read(source, **NAMES | options), 1)[0]), pattern.utility


def folder_of(root, files):
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text or "s,t,i,u\n1,1,a,1\n")
    return root


def test_a_stream_that_was_read_and_an_empty_file_are_refused(tmp_path):
    stream = pa.table(ROWS).to_reader()
    assert best(stream) == ("a -> b", 3)
    with pytest.raises(tus.InputError, match="only once"):
        best(stream)
    (file := tmp_path / "log.jsonl").write_text("\n")
    with pytest.raises(tus.InputError, match="empty"):
        best(file)


@pytest.mark.parametrize(
    "mark",
    [
        "_spark_metadata/0",
        "_committed_123",
        "metadata/1.metadata.json.gz",
        ".m=2/b.csv",
        "_m=2/b.csv",
        ".b.csv",
        "_old/b.csv",
    ],
)
def test_a_folder_whose_parts_are_in_doubt(tmp_path, mark):
    with pytest.raises(tus.InputError, match=r"replaced|hidden"):
        best(folder_of(tmp_path, {"m=1/a.csv": "", mark: ""}))


def test_what_is_no_part_of_a_folder(tmp_path):
    others = ("_SUCCESS", ".a.csv.crc", "._a.csv", "_temporary/0/b.csv", ".ipynb_checkpoints/a.csv")
    assert best(folder_of(tmp_path, dict.fromkeys(("_day=1/a.csv", *others), ""))) == ("a", 1)


def test_a_partition_of_missing_values(tmp_path):
    folder = folder_of(tmp_path, {"i=NULL/a.csv": "s,t,u\n1,1,5\n", "i=tea/a.csv": "s,t,u\n1,2,1\n"})
    assert best(folder, skip_missing=True) == ("tea", 1)


def test_a_typed_number_beside_text_with_a_decimal_comma(tmp_path):
    for name, utility in {"a": "2,5", "b": Decimal("1.125")}.items():
        pyarrow.parquet.write_table(
            pa.table({"s": [1], "t": [1], "i": [name], "u": [utility]}), tmp_path / f"{name}.parquet"
        )
    assert best(tmp_path) == ("(a, b)", 3.625)


def test_a_month_of_timestamps_in_parquet(tmp_path):
    pd.read_csv(ROOT / "tests" / "inputs" / "days.csv", parse_dates=["day"]).to_parquet(
        file := tmp_path / "days.parquet"
    )
    assert best(file, time="day", where={"day": "2024-01"}) == ("w -> x -> y", 321)


def test_nan_in_a_column_of_arrow_is_missing():
    log = pd.DataFrame(ROWS).assign(s=pd.arrays.ArrowExtensionArray(pa.array([1.0, float("nan")])))
    assert best(log, skip_missing=True) == ("a", 1)


@pytest.mark.parametrize(
    "evening",
    [
        "20240101T200000-0800",
        "20240101T200000.25-0800",
        "20240101T2000-08",
        "2024-01-01T20-08:00",
        "2024-01-01 20:00:00.5 -0800 PST m=+0.01",
        "2024-01-01T20:00-08:00[America/Los_Angeles]",
        "Mon Jan 01 2024 20:00:00 GMT-0800 (Pacific Standard Time)",
    ],
)
def test_an_offset_counts_in_the_order_and_not_in_the_day(evening):
    log = pd.DataFrame(ROWS | {"t": [evening, "2024-01-02T03:00Z"]})
    assert (best(log), best(log, period="day")) == (("b -> a", 3), ("a -> b", 3))


@pytest.mark.skipif(not hasattr(pl, "Int128"), reason="needs a later Polars")
def test_wide_and_narrow_numbers():
    wide = pl.DataFrame(ROWS).with_columns(
        pl.col("u").cast(pl.Int128), unused=pl.Series([[2**100]] * 2, dtype=pl.List(pl.Int128))
    )
    assert best(wide) == ("a -> b", 3)
    narrow = pa.table(ROWS | {"u": pa.array([Decimal("1.25")] * 2, pa.decimal32(5, 2))})
    assert best(narrow) == best(narrow.to_pandas(types_mapper=pd.ArrowDtype)) == ("a -> b", 2.5)


@pytest.mark.parametrize(
    ("cells", "remedy"),
    [([[{"name": "a"}]] * 2, "unnest"), (pa.array([(1, 1, 1)] * 2, pa.month_day_nano_interval()), "Cast it")],
)
def test_a_type_that_is_not_taken(cells, remedy):
    table = pa.table(ROWS | {"i": cells})
    for frame in (table, table.to_pandas(types_mapper=pd.ArrowDtype)):
        with pytest.raises(tus.InputError, match=f"column 'i' holds .*{remedy}"):
            best(frame)
    assert best(table.append_column("name", [["a", "b"]]), item="name") == ("a -> b", 3)


def test_records_in_a_list_of_json(tmp_path):
    (file := tmp_path / "log.jsonl").write_text('{"s": 1, "t": 1, "i": [{"name": "a"}], "u": 1}')
    with pytest.raises(tus.InputError, match="holds lists or the like"):
        best(file, utility=1)
