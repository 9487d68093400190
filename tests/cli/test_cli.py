import json
import os
import signal
import subprocess
import sys
import tomllib

import pytest
from cases import endless_database
from conftest import ROOT

import tus

LOG = (
    "who,when,what,worth\nann,2024-01-01,=tea,2.50\nann,2024-01-03,007,1\nbob,2024-01-02,=tea,4\nbob,2024-02-01,007,3\n"
)
FLAGS = ["--sequence", "who", "--time", "when", "--item", "what", "--utility", "worth"]
TUS = [sys.executable, "-m", "tus"]


@pytest.fixture
def log(tmp_path):
    (tmp_path / "a=b, [é].csv").write_text(LOG)
    return tmp_path / "a=b, [é].csv"


@pytest.fixture
def endless(tmp_path):
    tus.Database.from_sequences(endless_database()).write_spmf(tmp_path / "endless.txt")
    return tmp_path / "endless.txt"


def test_results_and_summary_go_to_their_own_streams(cli):
    code, out, err = cli("mine", "--dataset", "paper", "-k", 7)
    assert code == 0 and out.splitlines()[1].split()[:2] == ["1", "163"] and len(out.splitlines()) == 8
    assert "7 patterns, threshold 151" in err


def test_constraints_and_files(cli, log, tmp_path):
    options = ["--min-utility", "3", "--include", "007", "--max-length", 1, "--plot", tmp_path / "top.svg"]
    assert cli("mine", log, *FLAGS, *options, "-o", tmp_path / "top.json")[:2] == (0, "")
    assert json.loads((tmp_path / "top.json").read_text())["patterns"] == [
        {"itemsets": [["007"]], "utility": 4, "support": 2}
    ]
    assert "<svg" in (tmp_path / "top.svg").read_text()


def test_explain(cli, log):
    explain = ("explain", log, *FLAGS, "-p", "=tea -> 007")
    assert cli(*explain)[1].endswith("utility 10.5 in 2 sequences\n")
    assert cli(*explain, "--format", "csv")[1].splitlines()[1] == "bob,2024-01-02,'=tea,4.0"
    document = json.loads(cli(*explain, "--format", "json")[1])
    assert [(match["sequence"], match["share"]) for match in document["matches"]] == [("bob", 7), ("ann", 3.5)]
    assert cli("explain", log, *FLAGS, "-p", "007 -> =tea")[1].endswith("in 0 sequences\n")


def test_explain_under_a_gap(cli, tmp_path):
    (tmp_path / "gap.txt").write_text("1[9] -1 3[1] -1 1[1] -1 2[1] -1 -2\n")
    explain = ("explain", tmp_path / "gap.txt", "-p", "1 -> 2")
    assert cli(*explain)[1].endswith("utility 10 in 1 sequence\n")
    assert cli(*explain, "--max-gap", 1)[1].endswith("utility 2 in 1 sequence\n")


def test_stats_as_csv_and_as_a_table(cli, tmp_path):
    names, figures = cli("stats", "--dataset", "paper", "--format", "csv")[1].splitlines()
    assert dict(zip(names.split(","), figures.split(","), strict=True))["total_utility"] == "334"
    assert cli("stats", "--dataset", "paper", "-o", tmp_path / "stats.txt")[0] == 0
    assert "total utility  334" in (tmp_path / "stats.txt").read_text()


def test_stats_and_convert(cli, log, tmp_path):
    assert cli("convert", log, *FLAGS, "-o", tmp_path / "log.txt")[0] == 0
    assert cli("mine", tmp_path / "log.txt", "-k", 9)[1] == cli("mine", log, *FLAGS, "-k", 9)[1]
    figures = json.loads(cli("stats", tmp_path / "log.txt", "--format", "json")[1])
    assert (figures["sequences"], figures["events"], figures["total_utility"]) == (2, 4, 10.5)


def test_bad_input_gets_one_line_and_code_2(cli, log, tmp_path):
    for arguments, cause in [
        (["mine", log, "-k", 1], "The columns are: who, when, what, worth. Add --sequence"),
        (["mine", tmp_path / "none.txt", "-k", 1], "none.txt: No such file"),
        (["mine", tmp_path, "-k", 1], ".csv: say which column"),
        (["mine", "--dataset", "nope", "-k", 1], "choose from paper"),
        (["mine", "--dataset", "paper", "-k", 0], "k must be"),
        (["mine", log, *FLAGS, "-k", 1, "-o", log], "is an input"),
        (["mine", log, *FLAGS, "-k", 1, "-o", tmp_path / "no" / "top.csv"], "does not exist"),
        (["mine", log, *FLAGS, "-k", 1, "-o", tmp_path / "top.xlsx"], "cannot tell how to write"),
        (["mine", log, *FLAGS, "-k", 1, "--plot", tmp_path / "top.doc"], "cannot tell how to draw"),
        (["mine", log, *FLAGS, "-k", 1, "--period", "year"], "period must be"),
        (["mine", "--dataset", "paper", "-k", 1, "--date-order", "day"], "--date-order describes a FILE"),
        (["mine", "--dataset", "paper", "-k", 1, "--algorithm", "slow"], "algorithm must be one of"),
        (["explain", log, *FLAGS, "-p", "coffee"], "no item 'coffee'"),
    ]:
        code, out, err = cli(*arguments)
        assert (code, out, err.count("\n")) == (2, "", 1) and cause in err
    assert log.read_text() == LOG


def test_standard_input_in_a_second_process_on_the_warm_cache(cli, log):
    expected = cli("mine", log, *FLAGS, "-k", 9)[1]
    done = subprocess.run([*TUS, "mine", "-", *FLAGS, "-k", "9"], input=LOG, capture_output=True, text=True)
    assert done.stdout == expected and "compiling" not in done.stderr


@pytest.mark.parametrize("flag", ["--version", "--vers"])
def test_the_version(flag):
    declared = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["version"]
    assert subprocess.check_output([*TUS, flag], text=True).split() == ["tus", declared]


def test_a_time_limit_exits_with_3(cli, endless):
    code, out, _ = cli("mine", endless, "-k", 5, "--time-limit", 0.1)
    assert code == 3 and "PARTIAL" in out


@pytest.mark.skipif(os.name != "posix", reason="needs a pseudo-terminal and signals")
def test_progress_on_a_terminal_and_then_ctrl_c(endless):
    screen, terminal = os.openpty()
    command = [*TUS, "mine", endless, "-k", "5", "--format", "json", "--time-limit", "120"]
    pytest.importorskip("termios").tcsetwinsize(terminal, (20, 100))
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=terminal) as process:
        os.close(terminal)
        shown = b""
        while b"threshold" not in shown:
            shown += os.read(screen, 1000)
        process.send_signal(signal.SIGINT)
        document = json.load(process.stdout)
    os.close(screen)
    assert b"mining" in shown and process.returncode == 3
    assert not document["complete"] and document["patterns"] and document["stats"]["seconds"] < 120


def test_heavy_libraries_load_only_where_they_are_used(endless, cli):
    cli("mine", endless, "-k", 1, "--max-length", 1)  # compiles
    script = "import sys, tus.cli\ntry: tus.cli.main(sys.argv[1:])\nfinally: print(*sys.modules)"

    def loaded(*arguments):
        return set(subprocess.check_output([sys.executable, "-c", script, *arguments], text=True).split())

    assert "numpy" not in loaded("--help")
    for data in ([endless], ["--dataset", "paper"]):
        modules = loaded("mine", *data, "-k", "1", "--max-length", "1")
        assert "numpy" in modules and not {"numba", "pandas", "pyarrow", "matplotlib", "hydra"} & modules


def test_the_command_runs_without_docstrings(cli):
    mine = ["mine", "--dataset", "paper", "-k", "7"]
    assert subprocess.check_output([sys.executable, "-OO", "-m", "tus", *mine], text=True) == cli(*mine)[1]
