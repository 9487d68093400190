"""No output is lost in silence, no input is overwritten, and no small file unpacks without end."""

import bz2
import gzip
import lzma
import os
import subprocess
import sys
import zipfile

import openpyxl
import pandas as pd
import pytest

import tus
from tus.mining import answer

TUS = f"'{sys.executable}' -m tus"
SPMF = "1[1] -1 2[2] -1 -2\n"
in_a_shell = pytest.mark.skipif(sys.platform == "win32", reason="needs a POSIX shell")


def shell(folder, command, **variables):
    done = subprocess.run(command, shell=True, cwd=folder, env=os.environ | variables, capture_output=True, text=True)
    assert "Traceback" not in done.stderr and "Exception" not in done.stderr
    return done


@in_a_shell
@pytest.mark.parametrize("unbuffered", ["", "1"])
def test_a_short_write_fails_the_command(tmp_path, unbuffered):
    tus.mine(tus.datasets.load("paper"), 1)  # the limit would also stop the kernels from being cached
    command = f"ulimit -f 1; {TUS} mine --dataset paper -k 300 > out"
    done = shell(tmp_path, command, PYTHONUNBUFFERED=unbuffered, PYTHONDONTWRITEBYTECODE="1")
    assert done.returncode == 2 and "standard output" in done.stderr


@in_a_shell
@pytest.mark.parametrize("name", ["/dev/stdout", "/dev/fd/1"])
def test_a_named_stream_is_appended_to(tmp_path, name):
    (tmp_path / "log").write_text("earlier\n")
    shell(tmp_path, f"({TUS} mine --dataset paper -k 1 --format csv -o {name}; echo later) >> log")
    lines = (tmp_path / "log").read_text().splitlines()
    assert (lines[0], lines[1][:4], lines[3:]) == ("earlier", "rank", ["later"])


@in_a_shell
@pytest.mark.parametrize("files", ["- -o in.txt < in.txt", "/dev/stdin -o in.txt < in.txt", "in.txt >> in.txt"])
def test_the_input_is_not_written_to(tmp_path, files):
    (tmp_path / "in.txt").write_text(SPMF)
    done = shell(tmp_path, f"{TUS} mine -k 1 {files}")
    assert (done.returncode, (tmp_path / "in.txt").read_text()) == (2, SPMF) and "is an input" in done.stderr


def test_a_read_only_file_stays(tmp_path, cli, monkeypatch):
    (file := tmp_path / "top.csv").write_text("kept")
    file.chmod(0o444)
    with pytest.raises(PermissionError, match=r"top\.csv"):
        tus.mine(tus.datasets.load("paper"), 1).write(file)
    monkeypatch.setattr("tus.mining.answer", lambda *_, **__: pytest.fail("it searched first"))
    for output in (file, tmp_path / "absent" / "top.csv", file / "top.csv"):
        code, _, errors = cli("mine", "--dataset", "paper", "-k", 1, "-o", output)
        assert code == 2 and "cannot write" in errors
    assert (file.read_text(), list(tmp_path.iterdir())) == ("kept", [file])


def test_an_output_that_is_locked_during_the_search_loses_no_answer(tmp_path, cli, monkeypatch):
    (file := tmp_path / "top.csv").write_text("kept")
    monkeypatch.setattr("tus.mining.answer", lambda *given, **named: (file.chmod(0o444), answer(*given, **named))[1])
    code, _, errors = cli("mine", "--dataset", "paper", "-k", 1, "-o", file)
    (spare,) = tmp_path.glob("top-*.csv")
    assert (code, file.read_text(), pd.read_csv(spare)["utility"].tolist()) == (2, "kept", [163])
    assert spare.name in errors


@pytest.mark.skipif(sys.platform != "win32", reason="only Windows cannot replace an open file")
def test_an_open_output_is_refused_before_the_search(tmp_path, cli):
    command = ("mine", "--dataset", "paper", "-k", 1, "-o", tmp_path / "top.csv")
    with (tmp_path / "top.csv").open("w"):
        code, _, errors = cli(*command)
    assert code == 2 and "open in another program" in errors
    assert cli(*command)[0] == 0


def write_packed(file):
    text, log = (SPMF * 1000).encode(), pd.DataFrame({"c": 1, "t": range(3000), "i": "a"})
    if codec := {".gz": gzip, ".bz2": bz2, ".xz": lzma}.get(file.suffix):
        file.write_bytes(codec.compress(text))
    elif file.suffix == ".zip":
        with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr("data.txt", text)
    else:
        (log.to_parquet if file.suffix == ".parquet" else log.to_excel)(file)
        return {"sequence": "c", "time": "t", "item": "i", "utility": 1}
    return {}


@pytest.mark.parametrize("ending", ["gz", "bz2", "xz", "zip", "xlsx", "parquet"])
def test_the_limit_on_unpacked_size(tmp_path, monkeypatch, ending):
    monkeypatch.setattr("tus.readers.source._HELD_UNCHECKED", 0)
    options = write_packed(file := tmp_path / f"data.{ending}")
    with pytest.raises(tus.InputError, match=r"limit of 1e-05 GiB.*--max-unpacked"):
        tus.read(file, max_unpacked=1e-5, **options)
    assert len(tus.read(file, **options).entries) in (2000, 3000)


def test_a_cell_in_the_far_corner_of_a_sheet(tmp_path):
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["XFD1048576"] = "x"
    book.save(tmp_path / "far.xlsx")
    with pytest.raises(tus.InputError, match="limit of 2 GiB"):
        tus.read(tmp_path / "far.xlsx")


def test_an_output_inside_a_folder_of_parts_is_refused(cli, tmp_path):
    pd.DataFrame({"s": [1], "t": 1, "i": "a"}).to_parquet(tmp_path / "part.parquet")
    log = ["--sequence", "s", "--time", "t", "--item", "i", "--utility", "1"]
    code, _, errors = cli("mine", tmp_path, *log, "-k", 1, "-o", tmp_path / "top.csv")
    assert code == 2 and "lies in one" in errors


@pytest.mark.skipif(sys.platform == "win32", reason="it has no such permissions")
def test_a_private_file_stays_private_when_it_is_replaced(tmp_path):
    (file := tmp_path / "top.csv").touch(0o600)
    tus.mine(tus.datasets.load("paper"), 1).write(file)
    assert file.stat().st_mode & 0o777 == 0o600
