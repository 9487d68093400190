"""`tus-bench` with thresholds, constraints and outside miners."""

import json
import re
import sys
from pathlib import Path

import pytest
from conftest import ROOT
from hydra.core.global_hydra import GlobalHydra

import tus
from tus.experiments import app, records
from tus.experiments.reporting.rows import flatten
from tus.native.cache import kernel_folder

MINER = """
from tus.experiments.enumeration import allowed_patterns, top
from tweak import tweak

def mine(sequences, k, min_utility=None, exclude=()):
    ranked = allowed_patterns(sequences, exclude=exclude)
    return tweak([(itemsets, utility) for itemsets, utility, _ in top(ranked, k, "drop", min_utility)])
"""
OWN = ("miner=mine.py:mine", "miner_files=[tweak.py]", "dataset=file")


@pytest.fixture
def bench(tmp_path, monkeypatch, capfd):
    """Runs `tus-bench` in this process, and returns (exit code, output, errors, the sweep's records)."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("sys.path", list(sys.path))
    monkeypatch.setenv("TUS_FILE", "shop.txt")
    monkeypatch.setenv("HYDRA_FULL_ERROR", "0")
    monkeypatch.setattr(
        "tus.experiments.reporting.sweep_report.publish", lambda *_: ""
    )  # drawing is slow, and tested apart
    tus.Database.from_sequences([[{"tea": 2.5}, {"milk": 0.1, "jam": 0.2}], [{"tea": 4}]]).write_spmf("shop.txt")
    Path("mine.py").write_text(MINER)
    tweak("found")

    def run(*overrides):
        monkeypatch.setenv("TUS_WHOLE_PROCESS", "false")
        monkeypatch.setattr("sys.argv", ["tus-bench", *overrides, "max_repeats=1", f"runs={tmp_path}/runs"])
        for name, module in list(sys.modules.items()):  # as in a new process
            if name == "tweak" or (name.startswith("tus.search.outside.") and module.__file__.endswith("mine.py")):
                del sys.modules[name]
        GlobalHydra.instance().clear()
        code = 0
        try:
            app.main()
        except SystemExit as stop:
            code = stop.code
        sweeps = sorted(tmp_path.glob("runs/sweeps/*"))
        return code, *capfd.readouterr(), records.load(sweeps[-1] / "records.jsonl") if sweeps else []

    return run


def tweak(expression):
    Path("tweak.py").write_text(f"def tweak(found):\n    return {expression}\n")


def test_thresholds_and_items_are_in_the_users_terms(bench):
    code, _, errors, made = bench("-m", *OWN, "algorithm=uspan,own,cli", "min_utility=2.6", "exclude=jam")
    assert code == 0, errors
    assert [(record["patterns"], record["threshold"]) for record in made] == [(2, 26)] * 3
    assert [record["clock"] for record in made] == ["mining", "mining", "process"]
    assert all(record["process_seconds"] >= record["seconds"] for record in made)
    assert [made[0]["config"][name] for name in ("k", "min_utility", "exclude")] == [None, 2.6, ["jam"]]


def test_each_value_of_a_constraint_is_a_question_of_its_own(bench):
    code, _, _, made = bench("-m", "dataset=file", "+max_length=1,2")
    assert code == 0 and [record["patterns"] for record in made] == [3, 6]


@pytest.mark.parametrize(
    ("overrides", "message"),
    [
        ("max_lenght=1", "nearest is 'max_length'"),
        ("-m +max_lenght=1,2", "nearest is 'max_length'"),
        ("-m D=1,2", "nearest is 'dataset.D'"),
        ("dataset.pricing.max_prize=3", "nearest is 'dataset.pricing.max_price'"),
        ("++dataset.pricing.max_prize=3", "nearest is 'dataset.pricing.max_price'"),
        ("+algorithm.witout=sru", "nearest is 'algorithm.without'"),
        ("algorithm.without=seding", "nearest is 'seeding'"),
        ("-m algorithm=fsat,tus", "nearest is 'fast'"),
        ("seed=1", "dataset.seed"),
        ("dataset=file alpha=0.1", "alpha goes with against"),
        ("k=3 min_utility=5", "either k or min_utility"),
        ("dataset=file include=coffee", "no item 'coffee'"),
        ("dataset=file max_length=0", "max_length must be"),
        ("dataset=file algorithm=printed closed=true", "cannot take closed"),
        ("dataset=file algorithm=command algorithm.command=true min_utility=3", "cannot take min_utility"),
        ("dataset=file algorithm=own miner=mine.py:mine max_gap=1", "cannot take max_gap"),
        ("dataset=file algorithm=own miner=mine.py:mine miner_files=[lost.py]", "no file or folder lost.py"),
        ("algorithm=own", "miner=FILE.py:FUNCTION"),
    ],
)
def test_bad_settings_are_refused(bench, overrides, message):
    code, _, errors, made = bench(*overrides.split())
    assert (code, made) == (2, []) and message in errors


def test_an_edited_miner_runs_again_and_its_faults_are_listed(bench):
    sweep = ("-m", *OWN, "algorithm=fast,own", "k=3")
    assert bench(*sweep)[0] == 0
    tweak('[(found[0][0], 6.55), found[1], ([["milk"]], 9)]')
    for reused in ([True, None], [True, True]):
        code, _, errors, made = bench(*sweep)
        assert code == 1 and [record.get("reused") for record in made] == reused
        assert "missing: tea -> jam (true utility 2.7)" in errors
        assert "extra: milk (given 9.0, true utility 0.1)" in errors
        assert "wrong utility: tea (given 6.55, true utility 6.5)" in errors
    assert "reused" not in bench("dataset=file", "k=3", "fresh=true")[3][0]


def test_an_edited_command_runs_again_and_must_give_an_answer(bench, monkeypatch):
    monkeypatch.setenv("TUS_COMMAND", "sh run.sh")
    for printed, status in (("3 -1 #UTIL: 65", "ok"), ("tea is best", "failed")):
        Path("run.sh").write_text(f"echo '{printed}'\n")
        code, _, _, (record,) = bench("dataset=file", "algorithm=command", "k=1")
        assert (record["status"], code) == (status, int(status == "failed"))
        assert printed in Path("runs", record["output"], "output.log").read_text()


@pytest.mark.parametrize(
    ("expression", "status"), [("sum(range(10**12))", "timeout"), ("None", "failed"), ("[([['tee']], 1)]", "failed")]
)
def test_a_python_miner_that_gives_no_answer(bench, expression, status):
    tweak(expression)
    limit = 0.3 if status == "timeout" else 60
    assert bench(*OWN, "algorithm=own", f"time_limit={limit}")[3][0]["status"] == status


def test_both_sides_of_an_ablation_get_the_same_threads(bench):
    made = bench("-m", "dataset=file", "threads=null", "algorithm.without=null,seeding")[3]
    assert made[0]["threads"] == made[1]["threads"] and made[0]["candidates"] > 0


def test_the_check_prints_a_smallest_wrong_database(bench):
    check = ("check=true", "check_cases=30", "check_medium=0", "algorithm=own", "miner=mine.py:mine")
    assert bench(*check)[0] == 0
    tweak("[row for row in found if len(row[0]) < 3]")
    code, output, _, _ = bench(*check)
    assert code == 1 and "missing: " in output
    assert [len(sequence) for sequence in eval(output.splitlines()[1])] == [3]


def test_the_check_runs_a_command(bench):
    assert bench("check=true", "check_cases=2", "check_medium=1", "algorithm=cli")[0] == 0
    code, output, _, _ = bench("check=true", "check_cases=2", "algorithm=command", "algorithm.command=/bin/true")
    assert code == 1 and output.count("[") == 3 and "missing: " in output


def test_a_missing_data_set_is_tried_once(bench, monkeypatch):
    tries = []

    def load(name):
        tries.append(name)
        raise tus.DatasetUnavailableError("it is out of reach")

    monkeypatch.setattr("tus.datasets.load", load)
    made = bench("-m", "dataset=bms", "k=1,2,3")[3]
    assert tries == ["bms"] and json.dumps(made).count("out of reach") == 3


def test_a_baseline_and_its_tests_are_settings(bench, monkeypatch):
    monkeypatch.setenv("TUS_FILE", "now.csv")
    Path("now.csv").write_text("s,t,i,u\nann,1,tea,2.5\nbob,1,tea,4\nbob,2,jam,1\n")
    Path("then.csv").write_text("s,t,i,u\ncy,1,bun,1\nbob,1,tea,3\nann,1,tea,4\nann,2,jam,1\n")
    log = ("dataset=file", "dataset.sequence=s", "dataset.time=t", "dataset.item=i", "dataset.utility=u")
    code, _, errors, made = bench(
        "-m", *log, "algorithm=fast,cli", "against=then.csv", "paired=true,false", "alpha=1", "productive=false"
    )
    assert code == 0, errors
    assert [record["patterns"] for record in made] == [0, 3, 0, 3]
    assert "give --paired" in bench(*log, "against=then.csv")[2]
    assert [record["patterns"] for record in bench("-m", *log, "against=order", "alpha=0.05", "seed=0,1")[3]] == [0, 0]
    Path("left.csv").write_text("s,left\nann,no\nbob,yes\n")
    made = bench("-m", *log, "algorithm=fast,cli", "outcome=jam,left.csv", "alpha=1", "productive=false")[3]
    assert len(made) == 4 and all(record["status"] == "ok" for record in made)


def test_the_ways_in_are_settings(bench, monkeypatch):
    monkeypatch.delenv("TUS_FILE")
    Path("paths.csv").write_text("steps,shop\na>b,north\nc,south\n")
    log = ("dataset=file", "dataset.path=steps", "dataset.item_separator='>'", "dataset.utility=1")
    for source in ("dataset.file=paths.csv", """dataset.sql="FROM 'paths.csv'\""""):
        code, _, errors, made = bench(*log, source, "dataset.where={shop:north}")
        assert (code, [record["patterns"] for record in made]) == (0, [3]), errors
    assert bench(*log, source, "dataset.where={shop:north}", "against=rest", "alpha=1")[3][0]["baseline"]["events"] == 1
    Path("log.csv").write_text("t,i,w\n1,a,2\n2,a,2\n3,b,2\n9,a,2\n")
    shaped = ("dataset.time=t", "dataset.item=i", "dataset.session=1", "dataset.merge_repeats=true", "dataset.weight=w")
    (record,) = bench("dataset=file", "dataset.file=log.csv", "dataset.utility=1", "dataset.where=['i!=b']", *shaped)[3]
    assert (record["data"]["sequences"], record["data"]["events"]) == (4, 4)
    assert bench("dataset=file", "dataset.file=shop.txt")[3][0]["config"]["dataset"]["label"] == "shop.txt"


def test_medium_databases_catch_a_miner_that_stops_at_ten_items(bench):
    Path("short.py").write_text(
        "import tus\ndef mine(sequences, k):\n"
        "    found = tus.mine(tus.Database.from_sequences(sequences), k, ties='drop', max_length=10)\n"
        "    return [(each.itemsets, each.utility) for each in found]\n"
    )
    check = ("check=true", "check_cases=20", "algorithm=own", "miner=short.py:mine")
    assert bench(*check, "check_medium=0")[0] == 0
    code, output, _, _ = bench(*check)
    assert code == 1 and [sum(map(len, sequence)) for sequence in eval(output.splitlines()[1])] == [11]


LABELLED = 'from tus.search.core.strategy import Strategy\nSTRATEGY = Strategy(switch_on, label="Half RSU")\n'


def test_the_manuals_own_strategy(bench):
    (text,) = re.findall(r"```python\n(.*?switch_on.*?)```", (ROOT / "docs/extending.md").read_text("utf-8"), re.DOTALL)
    Path("rsu.py").write_text(text)
    sweep = (
        "-m",
        "dataset=ds2",
        "dataset.D=300",
        "algorithm=naive",
        "k=5",
        "algorithm.plus=null,./rsu.py,[sorting,./rsu.py]",
    )
    code, _, errors, (plain, bounded, both) = bench(*sweep)
    assert code == 0, errors
    assert len(text.splitlines()) < 50 and bounded["candidates"] < plain["candidates"]
    assert both["config"]["algorithm"]["plus"] == ["sorting", "rsu.py"]
    check = ("check=true", "algorithm=naive", "algorithm.plus=./rsu.py", "check_cases=60", "check_medium=3")
    assert bench(*check, "check_signed=true")[0] == 0

    cached = set(kernel_folder().glob("RSU.children_found*"))
    Path("rsu.py").write_text(text.replace("+= peu", "+= peu // 2") + f"{LABELLED}# {Path.cwd()}\n")
    code, _, errors, _ = bench(*check)
    assert code == 1 and "TUSNaive + Half RSU gives a wrong answer" in errors
    assert len(set(kernel_folder().glob("RSU.children_found*")) - cached) == 1
    for mistake, cause in (
        ("def switch_on(", "cannot load"),
        ("", "no function switch_on"),
        (text.replace("children_found", "found"), "never be called"),
    ):
        Path("rsu.py").write_text(mistake)
        code, _, errors, _ = bench(*check)
        assert code == 2 and cause in errors


def test_a_share_a_sample_and_what_a_miner_reports(bench):
    tweak("print('Candidates: 1,234') or found")
    code, _, errors, made = bench("-m", *OWN, "algorithm=own,cli", "min_utility=50%")
    assert (code, [(record["patterns"], record.get("candidates")) for record in made]) == (0, [(1, 1234), (1, None)]), (
        errors
    )
    assert all(0 < record["idle_mb"] < 1.2 * record["peak_mb"] for record in made)
    made = bench("-m", "dataset=paper", "k=1", "dataset.fraction=0.67", "dataset.seed=0,1")[3]
    assert [record["data"]["sequences"] for record in made] == [2, 2] and made[0]["data"] != made[1]["data"]
    assert "goes with dataset.fraction" in bench("dataset=paper", "dataset.seed=1")[2]


def test_a_peer_gets_its_own_spelling_and_only_its_own_question(bench, monkeypatch):
    monkeypatch.setenv("FUCPM", "sh -c 'echo HUCSPs~ $(grep -c \"  SUtility\" {input}) at {share}'")
    assert bench("dataset=file", "algorithm=fucpm", "min_utility=1", "max_gap=1")[3][0]["patterns"] == 2
    assert "needs max_gap=1" in bench("dataset=file", "algorithm=fucpm")[2]
    rules = ("dataset=file", "min_utility=1", "min_confidence=0.5")
    assert [record["patterns"] for record in bench("-m", *rules, "algorithm=cli_rules")[3]] == [3]


def test_a_command_that_had_to_compile_is_timed_again(bench, monkeypatch):
    monkeypatch.setenv(
        "TUS_COMMAND", "sh -c 'echo {input} >> calls; touch {output}; [ -e warm ] || echo tus: compiling; touch warm'"
    )
    (record,) = bench("dataset=file", "algorithm=command", "k=1")[3]
    timed = [line for line in Path("calls").read_text().splitlines() if record["data"]["sha256"][:16] in line]
    assert (len(timed), len(record["times"])) == (2, 1)


@pytest.mark.parametrize("goal", [("k=5",), ("min_utility=2",)])
@pytest.mark.parametrize("rank_by", ["support", "occasions", "average"])
def test_each_measure_is_a_setting(bench, rank_by, goal):
    code, _, _, made = bench("-m", "dataset=file", "algorithm=fast,cli", f"rank_by={rank_by}", "ties=keep", *goal)
    setting, value = goal[0].split("=")
    expected = tus.mine(tus.read("shop.txt"), rank_by=rank_by, ties="keep", **{setting: int(value)})
    assert code == 0 and [record["patterns"] for record in made] == [len(expected)] * 2
    assert flatten(made)["threshold"].tolist() == pytest.approx([expected.threshold] * 2)


@pytest.mark.parametrize("rank_by", ["support", "occasions", "average"])
def test_each_measure_can_be_checked(bench, rank_by):
    assert bench("check=true", f"rank_by={rank_by}", "check_cases=20", "check_medium=2")[0] == 0


def test_min_support_is_a_goal_by_support(bench):
    assert bench("dataset=file", "rank_by=support", "k=null", "min_support=0.9")[3][0]["patterns"] == 1


def test_an_ablation_names_all_that_went_off(bench):
    made = bench("-m", "dataset=paper", "k=3", "algorithm.without=null,sru")[3]
    assert flatten(made)["algorithm.without"].tolist() == [None, "sru, pairing"]
    assert bench("dataset=paper", "k=3", "rank_by=average", "algorithm.without=average_insertion")[0] == 0
    assert set(made[0]["strategies"]) - set(made[1]["strategies"]) == {"sru", "pairing"}
    assert bench("dataset=paper", "algorithm=naive", "algorithm.plus=pairing")[0] == 2
