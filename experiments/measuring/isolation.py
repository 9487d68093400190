"""Runs a command under a time and a memory limit, and measures it.

The measuring is done by this file as a small process of its own, because the peak memory that Linux
reports for a child starts from the size of its parent.
"""

import json
import os
import signal
import subprocess
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

import psutil

LOG_FILE = "output.log"
_POLL_SECONDS = 0.1


class EndedProcess(NamedTuple):
    status: str  # ok, timeout, memory or failed
    seconds: float
    peak_mb: float
    output: str

    @property
    def failure(self) -> str:
        """The last line of a failed run, which is where most programs say why."""
        return (self.output.strip().rpartition("\n")[2] or "it ended with an error") if self.status == "failed" else ""


def peak_mb_of(usage: Any) -> float:
    return float(usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6)


def run_isolated(command: list[str], seconds: float, megabytes: float, folder: Path) -> EndedProcess:
    log = folder / LOG_FILE
    log.touch()  # here, a full disk is an ordinary error; in the supervisor it would be a traceback
    supervisor = [sys.executable, "-P", __file__, str(seconds), str(megabytes), str(log), *command]
    status, elapsed, peak = json.loads(subprocess.run(supervisor, stdout=subprocess.PIPE, check=True).stdout)
    return EndedProcess(status, elapsed, peak, log.read_text(errors="replace"))


def _supervise(seconds: float, megabytes: float, log: Path, command: list[str]) -> tuple[str, float, float]:
    harness, breaches = os.getppid(), list[str]()
    with log.open("w") as output:
        started = time.perf_counter()
        try:
            child = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=output, stderr=output)
        except OSError as error:
            output.write(str(error))
            return "failed", 0, 0

    def family() -> list[psutil.Process]:
        return psutil.Process().children(recursive=True)

    def kill(*_: object) -> None:
        for process in family():
            with suppress(psutil.Error):
                process.kill()

    def watch() -> None:
        while not breaches and os.getppid() == harness:
            time.sleep(_POLL_SECONDS)
            if time.perf_counter() - started > seconds:
                breaches.append("timeout")
            with suppress(psutil.Error):
                if sum(process.memory_info().rss for process in family()) > megabytes * 1e6:
                    breaches.append("memory")
        kill()

    for ending in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(ending, kill)
    threading.Thread(target=watch, daemon=True).start()
    _, code, usage = os.wait4(child.pid, 0)
    elapsed, peak = (time.perf_counter() - started, peak_mb_of(usage))
    if os.waitstatus_to_exitcode(code) == -signal.SIGALRM:  # a Python miner's own timer, which leaves out loading
        breaches.append("timeout")
    status = breaches[0] if breaches else "failed" if code else "memory" if peak > megabytes else "ok"
    return status, elapsed, peak


if __name__ == "__main__":
    print(json.dumps(_supervise(float(sys.argv[1]), float(sys.argv[2]), Path(sys.argv[3]), sys.argv[4:])))
