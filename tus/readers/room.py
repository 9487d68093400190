"""Refuses a log that cannot fit in memory, before it has filled it."""

import math

from ..model.errors import InputError
from ..model.limits import MAX_EVENTS
from .options import LogFormat

_ALWAYS_FIT = 10**7  # rows
_LEAST_BYTES, _LEAST_BYTES_FILTERED = 32, 12  # of a row: a log that needs more is left to try
_SHARD_BYTES = 400  # of a row of a shard that is read and searched, with room to spare
_SHARD_ROWS = 6 * 10**6  # larger shards are no quicker


def memory_limit() -> int:
    import psutil

    total = psutil.virtual_memory().total
    limit = psutil.Process().rlimit(psutil.RLIMIT_AS)[0] if hasattr(psutil, "RLIMIT_AS") else total
    return limit if 0 < limit < total else total


def check_room(read: int, expected: int | None, log: LogFormat) -> None:
    """`read` counts the rows so far."""
    if (rows := max(read, expected or 0)) <= _ALWAYS_FIT:
        return
    memory = memory_limit()
    if rows <= min(memory // (_LEAST_BYTES_FILTERED if log.where else _LEAST_BYTES), MAX_EVENTS):
        return
    size, cause = f"{'about' if expected else 'more than'} {rows:,} rows", "more than can be held in memory"
    if log.is_split:
        raise InputError(
            f"a shard has {size}, {cause}: give more shards or a smaller sample, or look for one huge sequence"
        )
    shard_rows = min(_SHARD_ROWS, max(memory // _SHARD_BYTES, 1))
    count = math.ceil(rows / shard_rows)
    remedy = f"{count} (shards={count})" if expected else f"with one for every {shard_rows:,} rows (shards=)"
    raise InputError(f"it has {size}, {cause}: give --shards {remedy}")
