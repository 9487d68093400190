"""Stops the tasks of a run, on whichever machines they are, by removing a file from the shards' folder."""

import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ...model.shard_folder import shard_file
from ...model.shards import ShardedData
from ...native import clock
from ..interrupts import on_ctrl_c

_POLL_SECONDS = 0.05


class StoppedError(Exception):
    pass


class Stop:
    def __init__(self, file: Path) -> None:
        self._file, self.is_interrupted = file, False

    def is_set(self) -> bool:
        return not self._file.exists() and self._file.parent.exists()  # a lost folder is an error, which comes later

    def check(self) -> None:
        if self.is_set():
            raise StoppedError

    def set(self) -> None:
        self._file.unlink(missing_ok=True)

    def interrupt(self) -> None:
        self.is_interrupted = True
        self.set()


@contextmanager
def stop_for(db: ShardedData, seconds: float) -> Iterator[Stop]:
    """It is set after so many seconds, on Ctrl-C, and at the end."""
    assert db.folder is not None
    with shard_file(file := db.folder.path / f"run-{os.urandom(8).hex()}", "wb"):
        stop, deadline, done = Stop(file), clock() + seconds, threading.Event()

    def wait() -> None:
        while clock() < deadline and not done.wait(min(_POLL_SECONDS, deadline - clock())):
            pass
        stop.set()

    (timer := threading.Thread(target=wait, daemon=True)).start()
    try:
        with on_ctrl_c(stop.interrupt):
            yield stop
    finally:
        done.set()
        timer.join()
