"""The errors that tus raises on purpose, and the phrases that many messages share."""

from collections.abc import Hashable, Iterable
from pathlib import Path


class InputError(ValueError):
    """The data or the request cannot be used. The message names the cause."""


class DatasetUnavailableError(InputError):
    """A public data set is not at hand. The message says what to put where."""


def is_lack_of_memory(error: BaseException) -> bool:
    """Under a limit on address space a thread's stack may not fit, and Python may fail a call without saying why."""
    signs = ("without exception set", "without setting an exception", "start new thread", "launch worker thread")
    return isinstance(error, MemoryError) or (
        not isinstance(error, InputError) and any(each in str(error) for each in signs)
    )


def counted(count: float, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def nearest(name: Hashable, known: Iterable[Hashable]) -> str:
    """A clause that names the likeliest thing meant, or nothing."""
    from difflib import get_close_matches

    by_text = {str(each).casefold()[:200]: each for each in known}
    found = get_close_matches(str(name).casefold()[:200], by_text, 1, 0.5)
    return f" (the nearest is {by_text[found[0]]!r})" if found else ""


def described(error: BaseException) -> str:
    """An error in the user's own code, on one line."""
    from traceback import extract_tb

    frame = extract_tb(error.__traceback__)[-1]
    place = "" if isinstance(error, SyntaxError) else f" ({Path(frame.filename).name}, line {frame.lineno})"
    return f"{type(error).__name__}: {error}{place}"
