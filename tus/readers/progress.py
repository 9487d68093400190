"""Shows on a terminal how far the reading of a large log has come."""

import sys
from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

Part = TypeVar("Part")
_QUIET_SECONDS = 1.0


def with_progress(
    parts: Iterable[Part], doing: str, rows_in: Callable[[Part], int], total: int | None
) -> Iterator[Part]:
    if sys.stderr is None or not sys.stderr.isatty():
        yield from parts
        return
    from tqdm import tqdm

    with tqdm(desc=doing, total=total, unit=" rows", unit_scale=True, leave=False, delay=_QUIET_SECONDS) as bar:
        for part in parts:
            yield part
            bar.update(rows_in(part))
