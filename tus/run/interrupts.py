"""Holds Ctrl-C back from work that must not be lost."""

import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from types import FrameType
from typing import Any

# SIGTERM has a handler only where the program has set one, as `take_sigterm_for_ctrl_c` does.
_SIGNALS = (signal.SIGINT, signal.SIGTERM)


@contextmanager
def on_ctrl_c(stop: Callable[[], None]) -> Iterator[None]:
    """Call `stop` in place of the first KeyboardInterrupt, which could land in a thread's start or inside a lock."""
    is_main = threading.current_thread() is threading.main_thread()
    earlier = {number: handler for number in _SIGNALS if is_main and callable(handler := signal.getsignal(number))}

    # It must not refer to itself, or what `stop` holds would wait for the garbage collector.
    def handle(number: Any, frame: FrameType | None) -> None:
        try:
            earlier[number](number, frame)  # the caller's own handler may decide not to raise
        except KeyboardInterrupt:
            for each, handler in earlier.items():
                signal.signal(each, handler)
            stop()

    for number in earlier:
        signal.signal(number, handle)
    try:
        yield
    finally:
        for number, handler in earlier.items():
            if signal.getsignal(number) is handle:
                signal.signal(number, handler)


@contextmanager
def ctrl_c_held_back() -> Iterator[Callable[[], bool]]:
    """Gives a function that says whether one has come. A second one is raised."""
    pressed: list[None] = []
    with on_ctrl_c(partial(pressed.append, None)):
        yield lambda: bool(pressed)


def take_sigterm_for_ctrl_c() -> None:
    """For a whole process. A library must leave it alone, since its caller would go on running."""
    if signal.getsignal(signal.SIGTERM) == signal.SIG_DFL:
        signal.signal(signal.SIGTERM, signal.default_int_handler)
