"""A command's input and output."""

import errno
import os
import re
import stat
import sys
from argparse import Namespace
from collections.abc import Iterable
from glob import glob
from pathlib import Path
from typing import Any

from .. import datasets
from ..database import Database, read
from ..model.baselines import BASELINES
from ..model.database import QDatabase
from ..model.errors import InputError, counted
from ..model.pattern import printable
from ..readers.source import STDIN
from ..storage import check_writable, write_bytes
from ..writers.formats import DEFAULT_FORMAT, as_bytes, format_for
from .arguments import LOG_FLAGS


def load(arguments: Namespace, client: Any = None) -> Database:
    _check_outputs(arguments)
    if arguments.dataset is None:
        if arguments.names:
            raise InputError("--names goes with --dataset")
        return read_noting(arguments.file, arguments, client)
    if (given := LOG_FLAGS.given(arguments)) and not baseline_file(arguments):
        raise InputError(f"{given[0]} describes a FILE, and does not go with --dataset")
    return datasets.load(arguments.dataset, names=arguments.names)


def baseline_file(arguments: Namespace) -> str | None:
    against = getattr(arguments, "against", None)
    if against is None or against in BASELINES:
        return None
    if against == arguments.file == STDIN:
        raise InputError("standard input can be read only once: give --against a file")
    if against != STDIN and not Path(against).expanduser().exists():
        raise InputError(f"--against takes baskets, order, items, rest or a file, and there is no file {against}")
    return against


def read_noting(file: str | None, arguments: Namespace, client: Any = None) -> Database:
    """With no file it reads the query."""
    options = LOG_FLAGS.values(arguments)
    options["sql"] = arguments.sql if file is None else None
    db = read(file, client=client, **options)
    note_counts(file or "the query", db)
    return db


def note_counts(name: str, db: QDatabase) -> None:
    if any(db.row_counts):
        print(f"{printable(name)}: {db.row_counts}", file=sys.stderr)
    if db.origin.is_undivided:
        cut = f", cut into {counted(len(db), 'session')}" if db.origin.session else ""
        print(f"{printable(name)}: with no --sequence, the log is one sequence{cut}", file=sys.stderr)


def _files_in(query: str) -> list[str]:
    """Any word or quoted text of it may name some."""
    words = [*re.findall(r"'([^']+)'", query), *re.findall(r'"([^"]+)"', query), *re.findall(r"[\w.]+", query)]
    return [file for word in words for file in glob(os.path.expanduser(word), recursive=True) if Path(file).is_file()]  # noqa: PTH111, PTH207


def _identity(file: str | int) -> tuple[int, int] | None:
    """Of an ordinary file, by its name or its descriptor."""
    try:
        facts = os.stat(file if isinstance(file, int) else Path(file).expanduser())  # noqa: PTH116
    except OSError, ValueError:
        return None
    return (facts.st_dev, facts.st_ino) if stat.S_ISREG(facts.st_mode) else None


def _check_outputs(arguments: Namespace) -> None:
    """Fail before a long run, and never write over the input."""
    named = (
        arguments.file,
        arguments.price,
        baseline_file(arguments),
        getattr(arguments, "outcome", None),
        *_files_in(arguments.sql or ""),
    )
    inputs = {_identity(0 if name == STDIN else name) for name in named if name} - {None}
    outputs = list(filter(None, (arguments.output, getattr(arguments, "plot", None))))
    if len({Path(output).resolve() for output in outputs}) < len(outputs):
        raise InputError("the plot and the output must be two files")
    for output in outputs:
        is_inside = any(Path(name).resolve() in Path(output).resolve().parents for name in named if name)
        if is_inside or _identity(output) in inputs:
            raise InputError(f"{output} is an input, or lies in one: write to another file")
        try:
            check_writable(output)
        except OSError as error:
            cause = "its folder does not exist" if error.errno == errno.ENOENT else error.strerror
            raise InputError(f"cannot write {output}: {cause}") from error
    if not arguments.output and (sys.stdout is None or _identity(1) in inputs):
        raise InputError("standard output is closed, or is an input: write to another file")


def output_format(arguments: Namespace) -> str:
    if arguments.format == "parquet" and not arguments.output and sys.stdout and sys.stdout.isatty():
        raise InputError("Parquet is not for a terminal: give -o FILE")
    return format_for(arguments.output, arguments.format) if arguments.output else arguments.format or DEFAULT_FORMAT


def _save(output: Path, content: bytes) -> None:
    """The output may have been opened or locked during a long search, whose answer must not be lost."""
    try:
        write_bytes(output, content)
    except PermissionError as error:
        spare = output.with_stem(f"{output.stem}-{os.urandom(3).hex()}")
        write_bytes(spare, content)
        raise InputError(f"cannot write {output}, which is open elsewhere or read-only: wrote {spare}") from error


def emit(arguments: Namespace, parts: Iterable[str | bytes]) -> None:
    chunks = map(as_bytes, parts)
    if arguments.output:
        _save(Path(arguments.output), b"".join(chunks))
        return
    try:
        # Python's own stream may be unbuffered, and then drops what a short write leaves over.
        with open(sys.stdout.fileno(), "wb", closefd=False) as stream:
            stream.writelines(chunks)
    except OSError as error:
        if sys.platform == "win32" and error.errno == errno.EINVAL:  # how Windows reports a closed pipe
            raise BrokenPipeError from error
        raise OSError(error.errno, error.strerror, "standard output") from error
