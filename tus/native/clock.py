"""A clock that stands still while kernels compile, so that time limits and timings leave that out."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

_lock = threading.Lock()
_stops = 0
_stopped_at = 0.0
_lost = 0.0


def clock() -> float:
    with _lock:
        return (_stopped_at if _stops else time.perf_counter()) - _lost


@contextmanager
def clock_stopped() -> Iterator[None]:
    global _stops, _stopped_at, _lost
    with _lock:
        _stopped_at = _stopped_at if _stops else time.perf_counter()
        _stops += 1
    try:
        yield
    finally:
        with _lock:
            _stops -= 1
            _lost += 0 if _stops else time.perf_counter() - _stopped_at
