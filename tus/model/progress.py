"""Shows on a terminal how far a long pass over the data has come."""

import sys
from collections.abc import Callable, Iterable, Iterator

QUIET_SECONDS = 1.0


def with_progress[Part](
    parts: Iterable[Part], doing: str, size_of: Callable[[Part], int], total: int | None, unit: str = "rows"
) -> Iterator[Part]:
    if sys.stderr is None or not sys.stderr.isatty():
        yield from parts
        return
    from tqdm import tqdm

    with tqdm(
        desc=doing, total=total, unit=f" {unit}", unit_scale=unit == "rows", leave=False, delay=QUIET_SECONDS
    ) as bar:
        for part in parts:
            yield part
            bar.update(size_of(part))
