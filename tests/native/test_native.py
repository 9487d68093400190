"""The ways in which kernels run, their cache, and what a mistake in one looks like."""

import os
import shutil
import subprocess
import sys
import time
from collections import defaultdict
from pathlib import Path

import pytest

import tus
from tus.native import cache, object_code

KERNELS = """
from typing import NamedTuple
from callee import term
from tus.native import Features, hook, kernel

class Owner(NamedTuple):
    values: object
    features: Features

@hook(int)
def bonus(owner, index) -> int: ...

class Odd(NamedTuple):
    amount: int

    @kernel
    def bonus(self, owner, index):
        return self.amount * (owner.values[index - FAULT] & 1)

@kernel
def total(owner, first):
    result = 0
    for index in range(first, len(owner.values)):
        result += term(owner.values[index]) + bonus(owner, index)
    return result
"""
MAIN = """
import numpy as np
from kernels import Features, Odd, Owner, total
from tus.native import bind
print(bind(total, Owner(np.arange(4), Features([Odd(100), Odd(7)])))(0))
"""
CALLEE = "import numpy as np\nfrom tus.native import kernel\n@kernel\ndef term(value):\n    {}\n"
SETTINGS = ("NUMBA_BOUNDSCHECK", "NUMBA_DISABLE_JIT", "TUS_PLAIN_NUMBA")


@pytest.fixture
def run(tmp_path):
    """Runs the kernel in a new process. Returns its value, or None, and standard error."""

    def run(body="return 2 * value", fault=0, prelude="", **settings):
        (tmp_path / "kernels.py").write_text(KERNELS.replace("FAULT", str(fault)))
        (tmp_path / "callee.py").write_text(CALLEE.format(body))
        environment = {name: value for name, value in os.environ.items() if name not in SETTINGS}
        environment |= {name: str(tmp_path / "cache") for name in ("TUS_CACHE_DIR", "NUMBA_CACHE_DIR")} | settings
        environment["PYTHONDONTWRITEBYTECODE"] = "1"  # bytecode misses an edit of equal size within one second
        command = [sys.executable, "-c", prelude + MAIN]
        done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)
        return int(done.stdout) if done.stdout else None, done.stderr

    return run


def compiled(outcome):
    return outcome[0], "compiling" in outcome[1]


def test_code_is_reused_until_a_callee_or_a_setting_changes_or_the_cache_is_damaged(run, tmp_path):
    assert [compiled(run(NUMBA_OPT="0")), compiled(run())] == [(212, True), (212, False)]
    assert compiled(run(NUMBA_LOOP_VECTORIZE="0")) == (212, True)
    assert compiled(run("return 3 * value")) == (218, True)
    for file in (tmp_path / "cache").rglob("*.bin"):
        file.write_bytes(file.read_bytes()[:-50])
    assert [compiled(run()), compiled(run())] == [(212, True), (212, False)]
    assert compiled(run(TUS_CACHE_DIR=str(tmp_path / "callee.py" / "unwritable"))) == (212, True)


def test_the_key_covers_numbas_version_and_every_package_that_a_kernel_can_import(tmp_path):
    shutil.copytree(Path(tus.__file__).parent, tmp_path / "tus", ignore=shutil.ignore_patterns("__pycache__"))
    (tmp_path / "numba").mkdir()
    (tmp_path / "numba/__init__.py").touch()
    script = "from tus.native.cache import *; from tus.search.paper.sru import *"
    script += "; print(sources_digest(Blacklist.shrink_projection))"
    keys = set()
    edited = ["tus/model/extensions.py", "tus/search/structures/heap.py", "tus/native/language.py", "numba/_version.py"]
    for file in ["unrelated.py", *edited]:
        with (tmp_path / file).open("a") as source:
            source.write("# edited\n")
        keys.add(subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path))
    assert len(keys) == 1 + len(edited)


def test_plain_numba_keeps_its_code_in_the_cache_folder(run, tmp_path):
    assert run(TUS_PLAIN_NUMBA="1", NUMBA_CACHE_DIR=str(tmp_path / "other"))[0] == 212
    assert list((tmp_path / "cache").rglob("*.nbc")) and not list((tmp_path / "other").rglob("*.nbc"))


def test_plain_numba_checks_indexes_too(run):
    value, errors = run(fault=1, NUMBA_BOUNDSCHECK="1", TUS_PLAIN_NUMBA="1")
    assert value is None and "IndexError" in errors


@pytest.mark.parametrize("setting", ["NUMBA_BOUNDSCHECK", "NUMBA_DISABLE_JIT"])
def test_an_index_of_minus_one_is_caught(run, setting):
    assert run(**{setting: "1"})[0] == 212
    value, errors = run(fault=1, **{setting: "1"})
    assert value is None and "IndexError" in errors and "bonus" in errors


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("return value.missing", "missing"),
        ("return len(np.zeros(value))", "zeros"),
        ("raise ValueError", "cannot raise"),
    ],
)
def test_a_mistake_names_the_kernel_and_the_line(run, body, cause):
    value, errors = run(body)
    message = errors.partition("KernelError: ")[2]
    assert value is None and message.count("\n") == 1
    assert message.startswith("kernel term (") and "callee.py, line 5): " in message and cause in message


@pytest.mark.parametrize(
    "prelude",
    ["import sys; sys.executable = 'missing'", "import llvmlite.binding as b; del b.ObjectFileRef"],
    ids=["no compiler", "no loader"],
)
def test_without_object_code_plain_numba_runs_the_kernels_and_sees_edits(run, prelude):
    for factor, expected in ((2, 212), (3, 218)):
        value, errors = run(f"return {factor} * value", prelude=prelude)
        assert value == expected and errors.count("plain Numba") == 1


def test_the_command_works_with_the_jit_off(cli, tmp_path):
    tus.datasets.load("paper").write_spmf(tmp_path / "paper.txt")
    arguments = ["mine", str(tmp_path / "paper.txt"), "-k", "7"]
    environment = {**os.environ, "NUMBA_DISABLE_JIT": "1"}
    printed = subprocess.check_output([sys.executable, "-m", "tus", *arguments], env=environment, text=True)
    assert printed == cli(*arguments)[1]


@pytest.mark.skipif(any(map(os.environ.get, SETTINGS[1:])), reason="needs object code")
def test_compiling_does_not_count_against_the_time_limit(monkeypatch):
    tus.mine(db := tus.datasets.load("paper"), 7, algorithm="tus")
    hours, perf_counter, read = [], time.perf_counter, cache.read

    def compile_for_an_hour(signatures):
        hours.append(3600)
        return {symbol: read(symbol) for symbol in signatures}

    monkeypatch.setattr(time, "perf_counter", lambda: perf_counter() + sum(hours))
    monkeypatch.setattr("tus.native.binding._addresses", defaultdict(dict))
    monkeypatch.setattr(object_code, "_compile", compile_for_an_hour)
    monkeypatch.setattr(cache, "read", lambda *_: None)
    result = tus.mine(db, 7, algorithm="tus", time_limit=1800, threads=2)
    assert len(hours) > 1 and result.complete and result.stats.seconds < 1800
