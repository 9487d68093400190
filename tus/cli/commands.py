"""What each command does. Each returns whether its output is complete."""

import json
import shutil
import sys
from argparse import Namespace
from collections.abc import Iterable
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import Any

from .. import datasets, mining
from ..model.database import Database
from ..model.errors import InputError
from ..readers.reader import read
from ..storage import write_text
from ..writers import formats as writers
from ..writers.display import align, as_table
from ..writers.spmf_database import database_text
from .arguments import LIMIT_FLAGS, LOG_FLAGS, flag

_MINING_KEYWORDS = (
    *("k", "min_utility", "algorithm", "ties", "threads", "time_limit", "closed", "include", "exclude"),
    *LIMIT_FLAGS,
)


def mine(arguments: Namespace) -> bool:
    format = _format(arguments)
    if arguments.plot:
        from ..writers.plot import picture_format

        picture_format(arguments.plot)
    db = _load(arguments)
    with _client(arguments.scheduler) as client:
        result = mining.mine(db, client=client, **{name: getattr(arguments, name) for name in _MINING_KEYWORDS})
    on_terminal = sys.stdout.isatty() and not arguments.output
    if format == "table" and on_terminal:
        _emit(arguments, [as_table(result, shutil.get_terminal_size().columns)])
    else:
        _emit(arguments, [writers.WRITERS[format](result)])
        for note in result.notes:
            print(note, file=sys.stderr)
    if arguments.plot:
        result.plot(arguments.plot)
    stats = result.stats
    print(
        f"{len(result):,} pattern{'s' * (len(result) != 1)}, threshold {result.exact('threshold') or 'none'}, "
        f"{stats.nodes:,} nodes, {stats.records:,} records, {stats.seconds:.3f} s",
        file=sys.stderr,
    )
    return result.complete


def explain(arguments: Namespace) -> bool:
    from ..writers.explanation import explanation

    format = _format(arguments)
    _emit(arguments, [explanation(_load(arguments), arguments.pattern, arguments.max_gap, format)])
    return True


def stats(arguments: Namespace) -> bool:
    format, figures = _format(arguments), _load(arguments).describe()
    if format == "json":
        _emit(arguments, [json.dumps(figures, indent=2), "\n"])
    elif format == "csv":
        _emit(arguments, [writers.csv_text([figures, figures.values()])])
    else:
        _emit(arguments, [align([(name.replace("_", " "), f"{value:,}") for name, value in figures.items()])])
    return True


def convert(arguments: Namespace) -> bool:
    db = _load(arguments)
    if arguments.output:
        db.write_spmf(arguments.output)
    else:
        _emit(arguments, database_text(db))
    return True


def _format(arguments: Namespace) -> str:
    return writers.format_for(arguments.output, arguments.format) if arguments.output else arguments.format or "table"


def _load(arguments: Namespace) -> Database:
    _check_outputs(arguments)
    log = {name: getattr(arguments, name) for name in LOG_FLAGS if getattr(arguments, name) is not None}
    if arguments.file is not None:
        if arguments.names:
            raise InputError("--names goes with --dataset")
        return read(arguments.file, **log)
    if log:
        raise InputError(f"{flag(next(iter(log)))} describes a FILE, and does not go with --dataset")
    return datasets.load(arguments.dataset, names=arguments.names)


def _check_outputs(arguments: Namespace) -> None:
    """Fail before a long run, and never write over the input."""
    inputs = [Path(name) for name in (arguments.file, arguments.price) if name and Path(name).is_file()]
    for output in map(Path, filter(None, (arguments.output, getattr(arguments, "plot", None)))):
        if output.is_dir() or not output.parent.is_dir():
            raise InputError(f"cannot write {output}: it is a folder, or its folder does not exist")
        if output.exists() and any(map(output.samefile, inputs)):
            raise InputError(f"{output} is an input: write to another file")


def _client(address: str | None) -> AbstractContextManager[Any]:
    if address is None:
        return nullcontext()
    try:
        from distributed import Client

        return Client(address, timeout=10)
    except ImportError:
        raise InputError("--scheduler needs Dask: pip install distributed") from None
    except ValueError as error:
        raise InputError(f"--scheduler {address}: {error}") from error


def _emit(arguments: Namespace, chunks: Iterable[str]) -> None:
    if arguments.output:
        write_text(arguments.output, "".join(chunks))
    else:
        sys.stdout.buffer.writelines(chunk.encode() for chunk in chunks)
        sys.stdout.flush()
