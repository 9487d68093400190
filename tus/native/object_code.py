"""Gets kernels as object code: from the cache, or else compiled now."""

import os
import pickle
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

from . import cache, loader
from .clock import clock_stopped
from .convention import Signature
from .features import HOOKS
from .language import KernelError


def load(signatures: list[Signature]) -> dict[Signature, int]:
    by_symbol = {cache.symbol_of(signature, loader.host()): signature for signature in signatures}
    codes = {symbol: code for symbol in by_symbol if (code := cache.read(symbol))}
    if missing := {symbol: signature for symbol, signature in by_symbol.items() if symbol not in codes}:
        cache.announce_compiling()
        with clock_stopped():
            compiled = _compile(missing)
        cache.write(compiled)
        codes |= compiled
    return dict(zip(map(by_symbol.__getitem__, codes), loader.load(codes), strict=True))


def _compile(signatures: dict[str, Signature]) -> dict[str, bytes]:
    """In other processes, so that a crash is survived and this process's own Numba stays as it is."""
    from concurrent.futures import ThreadPoolExecutor

    # The methods that answer hooks are about half of a search, and share little code with its other half.
    half = {symbol: each for symbol, each in signatures.items() if each.entry.__name__ in HOOKS}
    half = half or dict(list(signatures.items())[:1])
    batches = list(filter(None, (half, {symbol: each for symbol, each in signatures.items() if symbol not in half})))
    with ThreadPoolExecutor() as threads, ExitStack() as on_exit:
        compilers = [on_exit.enter_context(_compiler()) for _ in batches]
        return {symbol: code for codes in threads.map(_ask, compilers, batches) for symbol, code in codes.items()}


@contextmanager
def _compiler() -> Iterator[Any]:
    """Out of reach of Ctrl-C, so that a search which waits for it can still give its partial result."""
    import subprocess
    import tempfile

    # Numba would optimise each function again with each of its callers; `compiler` does it once.
    environment = {**os.environ, "NUMBA_OPT": "0", "PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))}
    try:
        process = subprocess.Popen(
            [sys.executable, "-P", "-m", f"{__package__}.compiler"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            env=environment,
            cwd=tempfile.gettempdir(),  # away from a project's .numba_config.yaml, which the cache's key lacks
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),  # the same, on Windows
        )
    except OSError as error:
        raise loader.UnavailableError(error) from error
    try:
        yield process
    finally:
        process.kill()


def _ask(compiler: Any, signatures: dict[str, Signature]) -> dict[str, bytes]:
    output, errors = compiler.communicate(pickle.dumps(signatures))
    if compiler.returncode:
        last_line = errors.decode(errors="replace").strip().rpartition("\n")[2]
        raise loader.UnavailableError(f"{last_line:.200}" or f"the compiler ended with code {compiler.returncode}")
    outcome = pickle.loads(output)
    if isinstance(outcome, str):
        raise KernelError(outcome)
    return dict(outcome)
