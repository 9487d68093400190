"""A log that is read in many small batches gives what it does in one."""

import random

import pandas as pd
import pytest

import tus

COLUMNS = {"sequence": "s", "time": "t", "item": "i", "utility": "u"}


def log(names=("tea", "thé", '12" pizza', "two\nlines", "a,b", " tea", "x\n\ny")):
    rng = random.Random(0)
    rows = [
        (f"c{rng.randrange(40)}", rng.randrange(9), rng.choice(names), rng.randrange(500) / 100) for _ in range(3000)
    ]
    return pd.DataFrame(rows, columns=list("stiu"))


@pytest.fixture(autouse=True)
def read(monkeypatch):
    def in_small_batches(file, **options):
        with monkeypatch.context() as patch:
            patch.setattr("tus.readers.source.BLOCK_BYTES", 509)
            patch.setattr("tus.readers.formats.parquet.BATCH_ROWS", 64)
            patch.setattr("tus.readers.log.assembly.BLOCK_ROWS", 100)
            return tus.read(file, **COLUMNS | options)

    return in_small_batches


def contents(db):
    return db.checksum, list(db.sequence_ids), db.itemset_start.tolist()


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_separated_text(tmp_path, read, ending, encoding):
    frame = log().replace("\n", ending, regex=True)
    frame.to_csv(file := tmp_path / "log.csv.gz", index=False, lineterminator=ending, encoding=encoding)
    assert contents(read(file)) == contents(tus.Database.from_frame(frame, **COLUMNS))


@pytest.mark.parametrize("kind", [object, "category"])
def test_parquet(tmp_path, read, kind):
    frame = log().astype({"i": kind})
    frame.loc[::7, "u"] = None
    frame.to_parquet(file := tmp_path / "log.parquet", row_group_size=500)
    whole = tus.Database.from_frame(frame, **COLUMNS, skip_missing=True)
    assert contents(read(file, skip_missing=True)) == contents(whole) and whole.row_counts.skipped == 429


@pytest.mark.parametrize(
    ("line", "message"),
    [
        (b"c1,1,a,b,2", r"row 2001 has 5 cells.*\(2 rows affected"),
        (b"c1,1,a,x", r"row 2001: 'x' in column 'u' is not a number \(2 rows"),
        (b'c1,1,"a,2', "line 2001 opens a quote"),
        (b"c1,1,\xe9,2", "line 2001 is not UTF-8"),
        (b"c1,1,\0,2", "line 2001 holds a NUL"),
    ],
)
def test_a_fault_far_down_is_found_by_its_row(tmp_path, read, line, message):
    lines = log(["a", "b"]).to_csv(index=False).encode().splitlines()
    lines[100], lines[2000], lines[2500] = b" ", line, line
    (file := tmp_path / "log.csv").write_bytes(b"\n".join(lines))
    with pytest.raises(tus.InputError, match=message):
        read(file)
