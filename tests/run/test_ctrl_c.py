"""Ctrl-C during a search gives the best patterns so far, wherever it lands."""

import os
import shutil
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from cases import endless_database

import tus
from tus.experiments.regress import workloads
from tus.native.cache import kernel_folder
from tus.run.progress import Progress
from tus.search.core.run import Run

NEVER = 600  # seconds; a run that misses the Ctrl-C still ends


@pytest.fixture(scope="module")
def endless():
    return tus.Database.from_sequences(endless_database())


@pytest.fixture
def handler():
    """Installs a caller's own handler."""
    yield lambda function: signal.signal(signal.SIGINT, function)
    signal.signal(signal.SIGINT, signal.default_int_handler)


def ctrl_c(*_):
    signal.raise_signal(signal.SIGINT)


def mine(db, **options):
    """An escaped KeyboardInterrupt would end the whole test run."""
    try:
        return tus.mine(db, 5, **{"time_limit": NEVER, "progress": False, **options})
    except KeyboardInterrupt:
        pytest.fail("Ctrl-C escaped")


def test_while_the_search_thread_starts(endless, monkeypatch):
    start, started = threading.Thread.start, []

    def start_then_ctrl_c(thread):
        start(thread)
        if thread.name == "tus_0":  # and not one that compiles
            started.append(thread)
            ctrl_c()

    monkeypatch.setattr(threading.Thread, "start", start_then_ctrl_c)
    result = mine(endless)
    assert not result.complete and result.stats.seconds < NEVER
    assert started and not any(thread.is_alive() for thread in started)
    assert signal.getsignal(signal.SIGINT) is signal.default_int_handler


def test_a_second_one_raises(endless, monkeypatch):
    monkeypatch.setattr(Progress, "update", lambda *_: (ctrl_c(), ctrl_c()))
    with pytest.raises(KeyboardInterrupt):
        tus.mine(endless, 5, time_limit=NEVER)


def test_the_callers_handler_decides_and_is_kept(endless, monkeypatch, handler):
    presses = []

    def raise_at_the_third(*_):
        presses.append(None)
        if len(presses) == 3:
            raise KeyboardInterrupt

    handler(raise_at_the_third)
    monkeypatch.setattr(Progress, "update", ctrl_c)
    assert not mine(endless).complete and len(presses) == 3
    assert signal.getsignal(signal.SIGINT) is raise_at_the_third


def test_an_ignored_one_stays_ignored(endless, monkeypatch, handler):
    handler(signal.SIG_IGN)
    monkeypatch.setattr(Progress, "update", ctrl_c)
    assert mine(endless, time_limit=0.3).stats.seconds >= 0.3


def test_off_the_main_thread_no_handler_is_needed(endless):
    with ThreadPoolExecutor(1) as pool:
        assert pool.submit(mine, endless, max_length=1).result().complete


def test_a_diverse_list_stops_even_if_its_present_search_completes(endless, monkeypatch):
    finish, pressed = Run.finish, []

    def ctrl_c_when_finished(run):
        is_complete = finish(run)
        if not pressed:
            pressed.append(ctrl_c())
            run.stop.wait(NEVER)
        return is_complete

    monkeypatch.setattr(Run, "finish", ctrl_c_when_finished)
    result = mine(endless, diverse=True, max_length=2)
    assert pressed and not result.complete and len(result) == 1


@pytest.mark.skipif(sys.platform == "win32", reason="there SIGTERM ends a process at once")
def test_sigterm_saves_the_list_even_where_ctrl_c_is_ignored(endless, tmp_path):
    endless.write_spmf(tmp_path / "data.txt")
    script = """if True:
        import signal, sys
        from tus.cli import run_process
        from tus.run.progress import Progress
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        Progress.update = lambda *_: signal.raise_signal(signal.SIGTERM)
        sys.exit(run_process())"""
    command = [sys.executable, "-c", script, "mine", "data.txt", "-k", "5", "-o", "top.json"]
    assert subprocess.run(command, cwd=tmp_path, timeout=NEVER).returncode == 3
    assert not tus.load(tmp_path / "top.json").complete


@pytest.mark.slow
@pytest.mark.skipif(not hasattr(os, "killpg") or "TUS_PLAIN_NUMBA" in os.environ, reason="needs a compiler's process")
def test_a_terminal_sends_it_to_the_compiler_of_a_late_strategy_too(tmp_path):
    workloads.groceries().write_spmf(tmp_path / "data.txt")
    command = [sys.executable, "-m", "tus", "mine", str(tmp_path / "data.txt"), "-k", "5", "--max-length", "30"]
    subprocess.run([*command, "--time-limit", "2"], capture_output=True)
    shutil.copytree(kernel_folder(), tmp_path / "kernels", ignore=shutil.ignore_patterns("Growth.*"))
    environment = {**os.environ, "TUS_CACHE_DIR": str(tmp_path)}
    with subprocess.Popen(
        command, env=environment, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True, start_new_session=True
    ) as process:
        assert "compiling" in process.stderr.readline()
        time.sleep(0.5)
        os.killpg(process.pid, signal.SIGINT)
        output, errors = process.communicate()
    assert process.returncode == 3 and len(output.splitlines()) > 5 and "PARTIAL" in output + errors
