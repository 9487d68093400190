"""How many threads a run gets.

joblib and Dask can read a CPU quota, but either takes longer to import than a small run takes.
"""

import math
import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from ..model.limits import count_of

MAX_THREADS = 1024
_MEMBERSHIPS = Path("/proc/self/cgroup")
_CGROUPS = Path("/sys/fs/cgroup")
_V1_FILES, _V2_FILES = ("cpu.cfs_quota_us", "cpu.cfs_period_us"), ("cpu.max",)


def threads_of(threads: int | None, use_all_cores: bool) -> int:
    if threads is None:
        return _usable_cores() if use_all_cores else 1
    return min(count_of("threads", threads), MAX_THREADS)


def _usable_cores() -> int:
    cores = os.process_cpu_count() or 1
    for folder, files in _cpu_groups():
        with suppress(OSError, ValueError):  # no quota is "max" in cgroup v2, and -1 in v1
            quota, period = map(int, " ".join((folder / file).read_text() for file in files).split())
            if quota > 0:
                cores = min(cores, math.ceil(quota / period))
    return cores


def _cpu_groups() -> Iterator[tuple[Path, tuple[str, ...]]]:
    """Our control groups and those above them, each with its quota's files. A container may see only the topmost."""
    with suppress(OSError, ValueError):
        for line in _MEMBERSHIPS.read_text().splitlines():
            _, controllers, path = line.split(":", 2)
            group = Path(path.lstrip("/"))
            for level in (group, *group.parents):
                if not controllers:
                    yield _CGROUPS / level, _V2_FILES
                elif "cpu" in controllers.split(","):
                    yield _CGROUPS / "cpu" / level, _V1_FILES
