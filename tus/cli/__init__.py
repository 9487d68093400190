"""The `tus` command. Exit codes: 0 done, 2 bad input, 3 stopped early with a partial result."""

import gc
import os
import sys
import warnings
from collections.abc import Sequence

from ..model.errors import InputError
from .parser import parse

DONE, BAD_INPUT, PARTIAL, INTERRUPTED = 0, 2, 3, 130


def main(argv: Sequence[str] | None = None) -> int:
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # nothing here uses BLAS, whose threads spin at start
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
    except (InputError, OSError, MemoryError) as error:
        from ..model.pattern import printable

        print(f"tus: error: {printable(str(error) or 'out of memory')}", file=sys.stderr)
        return BAD_INPUT


def run_process() -> int:
    """`main`, as the whole of a process. Collecting garbage during imports and at exit would slow a short run."""
    gc.set_threshold(100_000)
    code = main()
    gc.freeze()
    return code
