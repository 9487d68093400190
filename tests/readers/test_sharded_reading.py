"""A log is read alike whole and in shards, and the shards' files never outlive it."""

import errno
import gc
import io
import shlex
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet
import pytest
from conftest import ROOT

import tus
from tus.model.shards import each_shard

COLUMNS = {"sequence": "s", "time": "t", "item": "i", "utility": "u"}
FLAGS = [f"--{role}={name}" for role, name in COLUMNS.items()]
PLENTY = 64  # shards, so that nearly every sequence has its own


def everything(db):
    sequences = []
    for shard in each_shard(db):
        for number, name in enumerate(shard.names_of(np.arange(len(shard))).tolist()):
            first, stop = shard.itemset_start[shard.sequence_start[number : number + 2]]
            events = [
                (
                    at - shard.sequence_start[number],
                    shard.times is None or shard.times[at],
                    repr(shard.items[item]),
                    utility,
                )
                for item, at, utility in shard.entries[first:stop].tolist()
            ]
            sequences.append((shard.places_of(number), repr(name), events))
    ordered = [each[1:] for each in sorted(sequences, key=lambda each: each[0])]
    return ordered, db.decimals, list(map(repr, db.items)), db.row_counts, db.origin, db.describe()


def written(folder, rows, header="s,t,i,u"):
    (file := folder / "log.csv").write_text("\n".join([header, *rows.split()]).replace("~", " "), "utf-8")
    return file


@pytest.mark.parametrize(
    ("rows", "options"),
    [
        ("a,03/04/2024,x,1 a,04/03/2024,y,1 b,25/04/2024,x,1", {}),
        ('a,1,x,"1,500" b,1,x,"2,5"', {}),
        ("a,1,x,2 b,1,x,0.125 c,1,x,1.5", {}),
        ("a,1,x,0.30000000000000004 b,1,x,1234567.123456789 c,1,x,0.123456789", {}),
        ("a,1,10,1 a,1,9,2 b,1,x,1", {}),
        ("a,1,7,1 b,1,007,1 c,1,7.0,1", {}),
        ("a,1,7.0,1 b,1,7,1 b,1,8,1", {}),
        ("a,1,caf\u00e9,1 b,1,cafe\u0301,1", {}),
        ("7,1,x,1 7.0,2,y,1 8,1,x,1 \u00a08,2,y,1", {}),
        ("caf\u00e9,1,x,1 cafe\u0301,2,y,1 7,1,x,1", {}),
        ("a,20240105,x,1 b,99,x,1", {}),
        ("a,1,['x'],1 b,1,y,1 c,1,[z],1", {}),
        ("a,x~y,z,1 b,x,y~z,1", {"time": None, "in_file_order": True, "item": ["t", "i"]}),
        ("a,3,x,1 a,3,y,1 b,2,x,1 b,2,y,1", {"in_file_order": True}),
        ("a,3,x,1 a,3,y,1 b,2,x,1 b,2,y,1 c,4,x,1", {"in_file_order": True}),
        ("a,2,x,1 a,1,y,1 b,2,x,1 b,2,y,1", {"in_file_order": True}),
        ("a,1,x,1 ,2,y,1 b,,x,1 ,,, ,3,z,1", {"fill_down": ["s", "t"]}),
        ("a,1,x,1 ,2,y,1 NA,1,x,1 b,1,x,", {"skip_missing": True}),
        ("a,1,x,2 a,2,x,-2 b,1,y,3 b,2,y,-1", {"utility": None, "quantity": "u", "price": {"x": 1, "y": 0.5}}),
        ("a,1,x,1 a,9,x,1 a,10,x,1 b,1,y,1", {"session": 2, "merge_repeats": True}),
        ("a,1,x,2 b,1,y,3 c,1,z,0", {"weight": "u", "utility": 1}),
        ("a,03/04/2024,x,1 b,25/04/2024,y,1 c,01/05/2024,x,1", {"where": ["i!=y"], "period": "week"}),
        ("a,1,x>y,1 a,1,y>x,2", {"sequence": None, "time": None, "item": None, "path": "i", "item_separator": ">"}),
        ("1,1,x,1 1,1,y,1 R2,1,x,1", {"time": "s"}),
        ("a,03/04/2024,x,1 b,25/04/2024,y,1 c,01/05/2024,x,1", {"where": "t<2024-05"}),
        ("", {}),
    ],
)
def test_what_one_shard_shows_holds_for_all(tmp_path, rows, options):
    file, options = written(tmp_path, rows), COLUMNS | options
    assert everything(tus.read(file, **options, shards=PLENTY)) == everything(tus.read(file, **options))


@pytest.mark.parametrize(
    ("rows", "options", "cause"),
    [
        ("a,03/04/2024,x,1 b,05/04/2024,x,1", {}, "--date-order"),
        ("a,25/04/2024,x,1 b,04/25/2024,x,1", {}, "is no date with the|no one order"),
        ('a,1,x,1.5 b,1,x,"1,5"', {}, "another decimal mark"),
        ("a,1,x,$1 b,1,x,\u20ac1", {}, "second currency"),
        ("a,1,x,1.5 b,1,x,free", {}, "row 3: 'free'.*1 row affected in one shard"),
        ("a,25/04/2024,x, b,03/04/2024,x,1", {}, "row 2.*is empty"),
        ("a,1,x,1 b,soon,x,1 c,2,x,1", {}, "row 3: 'soon'"),
        ("a,2024-01-01~10:00Z,x,1 b,2024-01-01~10:00,x,1", {}, "row 3.*no time zone"),
        ("a,1,x,1 b,1,x,1", {"where": "i=y"}, "no row has 'y'"),
        ("a,1,x,1 b,1,x,1,1,1", {}, "row 3 has 6 cells"),
        (f"a,1,x,{3 * 10**18} b,1,x,{3 * 10**18}", {}, "overflow"),
        ("a,1,x,1", {"sequence": None}, "go by the sequences"),
        ("a,1,x,1", {"shards": 0}, "shards must be"),
        ("a,1,x,1", {"sample": 2}, "sample must be"),
        ("a,1,x,1", {"shards": None}, "shard_dir goes with"),
    ],
)
def test_a_refusal_leaves_no_file(tmp_path, rows, options, cause):
    with pytest.raises(tus.InputError, match=cause):
        tus.read(file := written(tmp_path, rows), **COLUMNS | {"shards": PLENTY, "shard_dir": tmp_path} | options)
    assert list(tmp_path.iterdir()) == [file]


def test_every_kind_of_source(tmp_path, monkeypatch):
    rng = np.random.default_rng(0)
    log = pd.DataFrame({name: rng.integers(1, top, 600) for name, top in zip("stiu", (40, 9, 9, 9), strict=True)})
    pyarrow.parquet.write_table(pa.table(log), tmp_path / "log.parquet", row_group_size=70)
    log.to_csv(tmp_path / "log.csv.gz")
    log.to_json(tmp_path / "log.jsonl", orient="records", lines=True)
    log.to_parquet(tmp_path / "by_sequence", partition_cols=["s"])
    (tmp_path / "parts").mkdir()
    log[:300].to_parquet(tmp_path / "parts" / "1.parquet")
    log[300:].astype({"s": float}).to_parquet(tmp_path / "parts" / "2.parquet")
    monkeypatch.setattr("tus.readers.source.BLOCK_BYTES", 509)
    for source in [*({"file": each} for each in tmp_path.iterdir()), {"sql": f"FROM '{tmp_path}/log.parquet'"}]:
        assert everything(tus.read(**source, **COLUMNS, shards=3)) == everything(tus.read(**source, **COLUMNS))
    whole = everything(tus.Database.from_frame(log, **COLUMNS))
    for frame in (log, pa.table(log).to_reader(50), pa.table(log.astype({"s": "category"}))):
        assert everything(tus.Database.from_frame(frame, **COLUMNS, shards=3)) == whole
    spmf = ROOT / "tests" / "inputs" / "plain.spmf.txt"
    assert everything(tus.read(spmf, shards=3)) == everything(tus.read(spmf))


def test_a_sample_has_whole_sequences_and_is_the_same_from_any_source():
    log = pd.DataFrame({"s": np.arange(4000) // 2, "t": [1, 2] * 2000, "i": "x", "u": 1})
    samples = [
        tus.Database.from_frame(frame, **COLUMNS, sample=0.1, shards=shards)
        for frame, shards in ((log, None), (pa.table(log), None), (pa.table(log), 3))
    ]
    assert samples[0].sequence_names == samples[1].sequence_names == samples[2].sequence_names
    for each in samples:
        assert 150 < len(each) < 250 and each.describe()["events"] == 2 * len(each) and "10%" in each.origin.rows


def test_rows_without_a_name_are_spread_over_the_shards(tmp_path, monkeypatch):
    monkeypatch.setattr("tus.readers.table.check_room", lambda read, _, log: sizes.append(read))
    sizes = []
    tus.read(written(tmp_path, "a,1,x,1" + " NA,1,x,1 ,1,x,1" * 200), **COLUMNS, skip_missing=True, shards=4)
    assert max(sizes) < 150


@pytest.fixture
def folder(tmp_path):
    (folder := tmp_path / "shards").mkdir()
    return folder


def test_the_files_go_with_the_last_use(tmp_path, folder):
    options = {"file": written(tmp_path, "a,1,x,1 b,1,x,2"), "shards": 2, "shard_dir": folder, **COLUMNS}
    result = tus.mine(tus.read(**options), 1)
    gc.collect()
    assert result.summary().utility == 3
    del result
    gc.collect()
    assert not any(folder.iterdir())
    with tus.read(**options) as db:
        assert any(folder.iterdir())
    assert not any(folder.iterdir())
    with pytest.raises(tus.InputError, match="is gone"):
        tus.mine(db, 1)


@pytest.mark.parametrize("stop", [subprocess.Popen.terminate, subprocess.Popen.kill])
def test_the_files_go_after_a_signal(folder, stop):
    words = [sys.executable, "-m", "tus", "stats", "-", *FLAGS, "--shards=2", f"--shard-dir={folder}"]
    with subprocess.Popen(words, stdin=subprocess.PIPE) as process:
        process.stdin.write(b"s,t,i,u\n" + b"a,1,x,1\n" * 10**5)  # which returns only once it is being read
        assert any(folder.iterdir())
        stop(process)
    for _ in range(200):
        time.sleep(0.05 * any(folder.iterdir()))
    assert process.returncode and not any(folder.iterdir())


def test_a_full_disk_gets_one_line(tmp_path, folder, cli, monkeypatch):
    class Full(io.BytesIO):
        def write(self, _):
            raise OSError(errno.ENOSPC, "No space left on device")

    file, opened = written(tmp_path, "a,1,x,1"), Path.open
    monkeypatch.setattr(
        Path, "open", lambda path, mode="r", **more: Full() if mode == "wb" else opened(path, mode, **more)
    )
    code, _, errors = cli("stats", file, *FLAGS, "--shards=2", "--shard-dir", folder)
    assert code == 2 and errors.count("\n") == 1 and "no room for the shards" in errors and not any(folder.iterdir())


@pytest.mark.parametrize("name", ["log.parquet", "log.csv"])
def test_a_log_that_cannot_fit_is_refused_with_a_count_that_does(tmp_path, monkeypatch, name):
    monkeypatch.setattr("tus.readers.room._ALWAYS_FIT", 0)
    monkeypatch.setattr("tus.readers.room.memory_limit", lambda: 100_000)
    log = pd.DataFrame({"s": range(5000), "t": 1, "i": "x", "u": 1})
    getattr(log, f"to_{name[4:]}")(tmp_path / name)
    with pytest.raises(tus.InputError, match=r"about 5,00\d rows.*--shards 2[01] "):
        tus.read(tmp_path / name, **COLUMNS)
    assert len(tus.read(tmp_path / name, **COLUMNS, shards=20)) == 5000


@pytest.mark.parametrize(
    "words", ["mine -k 3 --format csv", "mine -k 3 --rules", "stats", "explain -p 'x -> y'", "explain -p x --steps"]
)
def test_each_command(tmp_path, cli, words):
    file = written(tmp_path, "a,1,x,1 a,2,y,1.5 b,1,x,2 b,3,y,2 c,1,y,4")
    whole, split = (cli(*shlex.split(words), file, *FLAGS, *more)[:2] for more in ([], ["--shards=3"]))
    assert split == whole and whole[0] == 0 and whole[1]


def test_the_command_refuses_a_question_before_it_reads(cli):
    code, _, errors = cli("mine", "absent.csv", *FLAGS, "-k3", "--shards=2", "--diverse")
    assert code == 2 and "--sample" in errors
