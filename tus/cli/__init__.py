"""The `tus` command. Exit codes: 0 done, 2 bad input, 3 stopped early with a partial result."""

import atexit
import gc
import os
import sys
import warnings
from argparse import Action, ArgumentParser, Namespace
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from ..model.errors import InputError, is_lack_of_memory
from ..run.interrupts import take_sigterm_for_ctrl_c

DONE, BAD_INPUT, PARTIAL, INTERRUPTED = 0, 2, 3, 130


def main(argv: Sequence[str] | None = None) -> int:
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # nothing here uses BLAS, whose threads spin at start
    os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")  # Arrow's own keeps what a large read has freed
    try:
        arguments = parse(sys.argv[1:] if argv is None else argv)
        from . import commands

        with warnings.catch_warnings():
            warnings.showwarning = lambda message, *_, **__: print(f"tus: warning: {message}", file=sys.stderr)
            return DONE if getattr(commands, arguments.command)(arguments) else PARTIAL
    except BrokenPipeError:  # the reader, such as `head`, has seen enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return DONE
    except KeyboardInterrupt:
        return INTERRUPTED
    except Exception as error:
        if not (is_lack_of_memory(error) or isinstance(error, InputError | OSError)):
            raise
        from ..model.pattern import printable

        cause = "out of memory" if is_lack_of_memory(error) else printable(str(error))
        print(f"tus: error: {cause}", file=sys.stderr)
        return BAD_INPUT


def run_process() -> int:
    """`main`, as the whole of a process.

    Collecting garbage during imports, and freeing each module at exit, would add a fifth to a short run.
    """
    gc.set_threshold(100_000)
    take_sigterm_for_ctrl_c()
    codes: list[int] = []
    atexit.register(_leave_at_once, codes)  # first, so that it runs after the handlers of every library
    codes.append(main())
    return codes[0]


def _leave_at_once(codes: list[int]) -> None:
    with suppress(OSError, ValueError):
        for stream in filter(None, (sys.stdout, sys.stderr)):
            stream.flush()
        if codes:
            os._exit(codes[0])


_COMMANDS = {
    "mine": "find the patterns that earn most, or happen most",
    "explain": "show the sequences and events behind a pattern",
    "stats": "describe a database",
    "convert": "write a database in the SPMF format, with item names",
}


class _PrintVersion(Action):
    """argparse's own needs the text beforehand, and looking it up is too slow for every start."""

    def __call__(self, parser: ArgumentParser, *_: Any, **__: Any) -> None:
        from importlib.metadata import version

        print(f"tus {version('tus-mining')}")
        parser.exit()


def parse(argv: Sequence[str]) -> Namespace:
    parser = ArgumentParser(
        prog="tus",
        description="Exact top-k high-utility sequential pattern mining.",
        epilog="Try: tus mine --dataset paper -k 7",
    )
    parser.add_argument("--version", action=_PrintVersion, nargs=0, help="show the version and exit")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    chosen = next((word for word in argv if word in _COMMANDS), None)
    for name, summary in _COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=f"{summary[0].upper()}{summary[1:]}.")
        if name == chosen:
            from . import arguments

            getattr(arguments, name)(command)
    return parser.parse_args(argv)
