"""The decisions of `make regress`, on made-up measurements."""

import random
import shutil
import subprocess
from contextlib import contextmanager

import pytest
from conftest import ROOT

import tus
from tus.experiments import records
from tus.experiments.regress import comparison, counters, history, pairs, processes, suite, trees
from tus.experiments.regress.__main__ import main

FAST, CSV = "Mine fast", "Read csv"
RUN = {"nodes": 100, "candidates": 500, "records": 1000, "answer": "a"}


@pytest.mark.parametrize(
    ("change", "fails"),
    [
        ({"nodes": 105}, False),
        ({"records": 10}, False),
        ({"nodes": 106}, True),
        ({"records": 1051}, True),
        ({"candidates": 526}, True),
        ({"answer": "b"}, True),
    ],
)
def test_counters(change, fails):
    assert bool(counters.compare({"run": RUN | change}, {"run": RUN})) == fails


def test_a_run_without_a_baseline_fails():
    assert counters.compare({"new": RUN}, {})


def test_only_more_accepted_work_excuses_time():
    then = {"nodes": 100, "records": 900, "answer": "b"}
    now = {"same": then | {"candidates": 50}, "less": then | {"records": 899}, "more": then | {"records": 1400}}
    assert counters.accepted_growth(now | {"new": RUN}, dict.fromkeys(now, then)) == {"more": 1.5}


def drifting_machine(seed, slowdown):
    """Its speed jumps by a third about once a second, each process has a bias, and a tenth of runs are disturbed."""
    rng, pace = random.Random(seed), 1

    @contextmanager
    def timers(_):
        biases = [rng.gauss(1, 0.02), rng.gauss(1, 0.02)]

        def time_once(side, name):
            nonlocal pace
            pace = rng.choice([1, 1.33]) if rng.random() < 0.05 else pace
            noise = rng.gauss(1, 0.03) * (rng.uniform(1, 3) if rng.random() < 0.1 else 1)
            return 0.02 * pace * biases[side] * noise * (slowdown if (side, name) == (pairs.HEAD, FAST) else 1)

        yield time_once

    return timers


@pytest.mark.parametrize(("slowdown", "caught"), [(1, []), (1.2, [FAST])])
def test_a_fifth_slower_is_told_from_noise(slowdown, caught):
    for seed in range(20):
        timings = pairs.compare(drifting_machine(seed, slowdown), list(suite.SETUPS), {})
        assert [name for name in timings if timings[name].slower] == caught


def test_one_slow_process_does_not_fail():
    head_times = iter([0.02, 0.02, 0.01, 0.01, 0.01])

    @contextmanager
    def timers(_):
        times = (next(head_times), 0.01)
        yield lambda side, _: times[side]

    timing = pairs.compare(timers, [FAST], {})[FAST]
    assert (timing.slower, timing.ratio) == (False, 1)


@pytest.mark.parametrize(("work", "remark"), [(2, "FAILED, 2.00 times the work"), (3.1, "3.10 times the work")])
def test_more_work_excuses_time_in_proportion(work, remark):
    measured = comparison.Comparison(pairs.compare(drifting_machine(0, 3), [FAST], {FAST: work}), {}, {}, {FAST: work})
    assert measured.figures()["ratios"][FAST] == pytest.approx(3, rel=0.2)
    assert measured.rows()[0][-1] == remark
    assert bool(measured.failures()) == (work < 3)


@pytest.mark.parametrize(("peaks", "fails"), [([140], False), ([200, 100], False), ([200, 160], True)])
def test_only_confirmed_growth_in_memory_fails(peaks, fails):
    head = iter(peaks)
    weighed = comparison.weigh(lambda _: [{FAST: next(head)}, {FAST: 100}])
    assert bool(comparison.Comparison({}, *weighed, ()).failures()) == fails


def test_each_tree_runs_its_own_code_and_only_the_base_may_lack_a_benchmark(tmp_path):
    readers = {"large": "b'x' * 300_000_000", "small": "print('noise')", "broken": "1 / 0"}
    for name, body in readers.items():
        (tmp_path / "tus").mkdir(exist_ok=True)
        (tmp_path / "tus/__init__.py").write_text(f"Database = None\ndef read(*_, **__): {body}")
        trees.stage(tmp_path, None, tmp_path / name)

    def bench(*names):
        return processes.Bench([tmp_path / name for name in names], tmp_path)

    large, small = bench("large", "small").weigh([CSV])
    assert large[CSV] - small[CSV] == pytest.approx(3e8, rel=0.1)
    timing = pairs.compare(bench("small", "broken").timers, [CSV], {})[CSV]
    assert timing.seconds > 0 and timing.ratio is None and not timing.slower
    with pytest.raises(tus.InputError, match="failed in the broken: ZeroDivisionError"):
        pairs.compare(bench("broken", "small").timers, [CSV], {})


def test_staging_touches_only_what_changed(tmp_path):
    (source := tmp_path / "tus").mkdir()
    for name in ("kept", "edited", "removed"):
        (source / name).write_text("old")
    trees.stage(tmp_path, None, tmp_path / "head")
    written = (tmp_path / "head/tus/kept").stat().st_mtime_ns
    (source / "edited").write_text("new")
    (source / "removed").unlink()
    trees.stage(tmp_path, None, tmp_path / "head")
    assert {path.name: path.read_text() for path in (tmp_path / "head/tus").iterdir()} == {
        "kept": "old",
        "edited": "new",
    }
    assert (tmp_path / "head/tus/kept").stat().st_mtime_ns == written


def test_the_base_of_a_first_commit_an_edit_and_a_shallow_clone(tmp_path):
    def commit(text):
        for folder in ("tus", "generators"):
            (repository / folder).mkdir(exist_ok=True)
            (repository / folder / "code.py").write_text(text)
        trees.git(repository, "add", ".")
        trees.git(repository, "-c", "user.name=test", "-c", "user.email=", "commit", "-m", text)
        return trees.commit_of(repository, "HEAD")

    (repository := tmp_path / "repository").mkdir()
    trees.git(repository, "init")
    first = commit("one")
    assert first and trees.find_base(repository, None) is None
    second = commit("two")
    assert trees.find_base(repository, None) == trees.find_base(repository, "0" * 40) == first
    assert trees.latest_before_head(repository, [first[:8], second[:8]]) == first
    assert trees.latest_before_head(repository, []) is None
    assert trees.stage(repository, first, tmp_path / "staged")
    assert (tmp_path / "staged/tus/generators/code.py").read_text() == "one"
    trees.git(tmp_path, "clone", "--depth=1", repository.as_uri(), "shallow")
    assert trees.find_base(tmp_path / "shallow", None) is None
    with pytest.raises(tus.InputError, match="no commit in this clone"):
        trees.find_base(tmp_path / "shallow", first)
    (repository / "tus/code.py").write_text("edited")
    assert trees.find_base(repository, None) == second


def test_the_history_keeps_every_run_and_survives_damage(tmp_path):
    path = tmp_path / "history.jsonl"
    for commit in ("aaa", "bbb"):
        history.append(path, {"commit": commit, "seconds": {FAST: 0.5}})
        path.write_bytes(path.read_bytes() + b'{"cut sho')
    assert [entry["commit"] for entry in history.load(path)] == ["aaa", "bbb"]


def test_the_history_of_the_first_release_loads_redraws_and_goes_on(tmp_path):
    path = shutil.copy(ROOT / "tests/release/history-0.1.0.jsonl", tmp_path / "history.jsonl")
    assert main(["--redraw", "--history", str(path)]) == 0
    assert (tmp_path / "history.png").read_bytes().startswith(b"\x89PNG")
    (old,), (stored,) = history.load(path), records.load(path)
    assert set() < old["peak_bytes"].keys() <= old["seconds"].keys() <= suite.SETUPS.keys()
    assert sorted([*old["seconds"].values(), *old["peak_bytes"].values()]) == sorted(stored["figures"].values())
    history.append(path, {"commit": "new", "base": old["commit"], "seconds": {FAST: 0.5}, "ratios": {FAST: 2}})
    (line,), first = history.plot(history.load(path)).axes[0].lines, old["seconds"][FAST] / old["base_seconds"][FAST]
    assert list(line.get_ydata()) == [first, 2 * first]


def test_the_history_shows_a_creep_whatever_the_runners():
    runs = [("aaaaaaaa", None, 9), ("bbbbbbbb", "a", 1), ("bbbbbbbb+edits", "b", 5), ("cccccccc", "b", 2)]
    entries = [
        {"commit": name, "base": base and base * 40, "seconds": {FAST: s}, "ratios": {FAST: 1.05}}
        for name, base, s in runs
    ]
    assert [level[FAST] for level in history.levels_of(entries).values()] == pytest.approx(
        [1.05**n for n in (1, 2, 3, 3)]
    )


def test_a_commit_that_failed_is_no_base_and_an_unmeasured_one_is_a_break():
    runs = [("a", "0", True), ("b", "a", False), ("c", "a", True), ("e", "d", True)]
    entries = [
        {"commit": name * 8, "base": base * 40, "passed": passed, "seconds": {FAST: 1}, "ratios": {FAST: 1.05}}
        for name, base, passed in runs
    ]
    assert history.passed_commits(entries[:2]) == ["a" * 8] and history.breaks_in(entries) == ["e" * 8]
    times = history.plot(entries).axes[0].lines[0].get_ydata()
    assert list(times) == pytest.approx([1.05, 1.05**2, 1.05**2, float("nan"), 1.05], nan_ok=True)


def test_redrawing_no_history_says_so(tmp_path):
    with pytest.raises(tus.InputError, match="holds no runtime history"):
        history.redraw(tmp_path / "history.jsonl")


def test_the_branch_keeps_the_lines_of_runs_that_overlapped(tmp_path):
    trees.git(tmp_path, "init", "--bare", "origin")
    for clone, lines in {"one": "a\nb\n", "two": "a\nc\n", "again": "a\nc\n"}.items():
        trees.git(tmp_path, "clone", "origin", clone)
        (tmp_path / clone / "history.jsonl").write_text(lines)
        subprocess.run([ROOT / ".github/keep-history.sh", "."], cwd=tmp_path / clone, check=True)
    assert trees.git(tmp_path / "origin", "show", "runtime-history:history.jsonl") == "a\nb\nc"
