"""The decisions of `make regress`, on made-up measurements."""

from pathlib import Path

import pytest

import tus
from tus.experiments import records
from tus.experiments.regress import counters, history, timing, trees

RUN = {"nodes": 100, "records": 1000, "answer": "a"}


@pytest.mark.parametrize(
    ("change", "fails"),
    [
        ({"nodes": 105}, False),
        ({"records": 10}, False),
        ({"nodes": 106}, True),
        ({"records": 1051}, True),
        ({"answer": "b"}, True),
    ],
)
def test_counters(change, fails):
    assert bool(counters.compare({"run": RUN | change}, {"run": RUN})) == fails


def test_a_run_without_a_baseline_fails():
    assert counters.compare({"new": RUN}, {})


@pytest.mark.parametrize(("head", "fails"), [([1.4], False), ([3, 2, 1, 2], False), ([2, 1.6, 1.7, 2], True)])
def test_only_a_confirmed_slowdown_fails(head, fails):
    times = iter(head)

    def measure(tree, _):
        return {"run": next(times) if tree.name == "head" else 1.0}

    assert timing.compare(measure, Path("head"), Path("base"))[2] == ["run"] * fails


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
    assert trees.find_base(repository, None) == first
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
        history.append(path, {"commit": commit, "figures": {"Mine.time_of('fast')": 0.5}})
        path.write_bytes(path.read_bytes() + b'{"cut sho')
    assert [entry["commit"] for entry in records.load(path)] == ["aaa", "bbb"]
    history.plot(records.load(path), tmp_path / "history.png")
    assert (tmp_path / "history.png").read_bytes().startswith(b"\x89PNG")
