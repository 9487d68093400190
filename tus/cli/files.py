"""A command's input and output."""

import errno
import sys
from argparse import Namespace
from collections.abc import Iterable
from pathlib import Path

from .. import datasets
from ..database import Database, read
from ..model.errors import InputError
from ..storage import write_text
from ..writers.formats import DEFAULT_FORMAT, format_for
from .arguments import LOG_FLAGS


def load(arguments: Namespace) -> Database:
    _check_outputs(arguments)
    if arguments.file is not None:
        if arguments.names:
            raise InputError("--names goes with --dataset")
        return read(arguments.file, **LOG_FLAGS.values(arguments))
    if given := LOG_FLAGS.given(arguments):
        raise InputError(f"{given[0]} describes a FILE, and does not go with --dataset")
    return datasets.load(arguments.dataset, names=arguments.names)


def _check_outputs(arguments: Namespace) -> None:
    """Fail before a long run, and never write over the input."""
    inputs = [Path(name) for name in (arguments.file, arguments.price) if name and Path(name).is_file()]
    for output in map(Path, filter(None, (arguments.output, getattr(arguments, "plot", None)))):
        if output.is_dir() or not output.parent.is_dir():
            raise InputError(f"cannot write {output}: it is a folder, or its folder does not exist")
        if output.exists() and any(map(output.samefile, inputs)):
            raise InputError(f"{output} is an input: write to another file")


def output_format(arguments: Namespace) -> str:
    return format_for(arguments.output, arguments.format) if arguments.output else arguments.format or DEFAULT_FORMAT


def emit(arguments: Namespace, chunks: Iterable[str]) -> None:
    if arguments.output:
        write_text(arguments.output, "".join(chunks))
        return
    try:
        sys.stdout.buffer.writelines(chunk.encode() for chunk in chunks)
        sys.stdout.flush()
    except OSError as error:
        if sys.platform == "win32" and error.errno == errno.EINVAL:  # how Windows reports a closed pipe
            raise BrokenPipeError from error
        raise
