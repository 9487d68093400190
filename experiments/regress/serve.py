"""Runs in one tree, and answers each line `action benchmark` with a line of JSON: a figure, or an error's text."""

import gc
import json
import os
import signal
import sys
import time
from collections.abc import Callable

_PREPARE_SECONDS = 600  # it may have to compile the kernels
_RUN_SECONDS = 60
_prepared: dict[str, Callable[[], object]] = {}


def _prepare(name: str) -> float:
    # Not before a fork: a child's peak leaves out libraries that its parent loaded, and trees differ in those.
    from .suite import SETUPS

    signal.alarm(_PREPARE_SECONDS)
    _prepared[name] = SETUPS[name]()
    _prepared[name]()
    gc.freeze()  # or a collection that walks the imported libraries would land in some runs and not others
    return 0


def _time(name: str) -> float:
    signal.alarm(_RUN_SECONDS)
    gc.collect()
    started = time.perf_counter()
    _prepared[name]()
    return time.perf_counter() - started


def _weigh(name: str) -> float:
    """The peak bytes of a child that runs only this benchmark. Ask a process that has prepared nothing."""
    import numpy  # noqa: F401  # every child needs it

    child = os.fork()
    if child == 0:
        try:
            _prepare(name)
            os._exit(0)
        finally:
            print(repr(sys.exception()), file=sys.stderr, flush=True)
            os._exit(1)
    _, status, usage = os.wait4(child, 0)
    if status:
        raise ChildProcessError(f"the run ended with {os.waitstatus_to_exitcode(status)}")
    return usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)


def main() -> None:
    replies = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)  # what a tree prints must not pass for a reply
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    for line in sys.stdin:
        action, name = line.strip().split(" ", 1)
        reply: float | str
        try:
            reply = {"prepare": _prepare, "time": _time, "weigh": _weigh}[action](name)
        except Exception as error:
            reply = f"{type(error).__name__}: {error}"
        signal.alarm(0)
        print(json.dumps(reply), file=replies, flush=True)


if __name__ == "__main__":
    main()
