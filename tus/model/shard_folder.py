"""The temporary folder of a log's shards, which goes when they are no longer needed, however the process ends."""

import errno
import os
import shutil
import subprocess
import sys
import tempfile
import weakref
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any

from .errors import InputError

_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
# Its input closes when this process ends, even if that is killed and can do nothing more itself.
_REMOVER = "import shutil, sys; sys.stdin.read(); shutil.rmtree(sys.argv[1], True)"


class ShardFolder:
    def __init__(self, parent: Path | None) -> None:
        try:
            self.path = Path(tempfile.mkdtemp(prefix="tus-shards-", dir=parent)).absolute()
        except OSError as error:
            raise InputError(f"cannot keep shards in {parent or 'the temporary folder'}: {error.strerror}") from error
        remover = subprocess.Popen(
            [sys.executable, "-I", "-S", "-c", _REMOVER, self.path],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,  # out of reach of a signal to the process group
        )
        self.remove: Any = weakref.finalize(self, _remove, self.path, remover, os.getpid())

    def __getstate__(self) -> dict[str, Any]:
        """A copy in another process leaves the removal to this one."""
        return {"path": self.path, "remove": tuple}


def _remove(folder: Path, remover: subprocess.Popen[bytes], owner: int) -> None:
    if os.getpid() != owner:
        return
    with suppress(OSError):  # under another name, a task that is still running can add no file to it
        folder = folder.rename(folder.with_suffix(".old"))
    shutil.rmtree(folder, ignore_errors=True)
    remover.kill()
    remover.communicate()


@contextmanager
def shard_file(file: Path, mode: str) -> Iterator[IO[bytes]]:
    """A file that is written appears only once it is whole, so a task can be repeated."""
    opened = file.with_suffix(f".{os.urandom(4).hex()}") if mode == "wb" else file
    try:
        with opened.open(mode) as stream:
            yield stream
        if opened != file:
            opened.replace(file)
    except OSError as error:
        if not file.parent.is_dir():
            raise InputError(
                f"the shards' folder {file.parent} is gone, or is out of a worker's reach: read the log again, "
                "on a cluster with a --shard-dir (shard_dir) that all its machines share"
            ) from error
        if error.errno not in _NO_ROOM:
            raise
        raise InputError(
            f"no room for the shards in {file.parent.parent}: give --shard-dir (shard_dir) on a disk with more"
        ) from error
