"""Gets kernels as object code: from the cache, or else compiled now."""

import os
import pickle
import sys

from . import cache, loader
from .clock import clock_stopped
from .convention import Signature
from .language import KernelError


def load(signatures: list[Signature]) -> dict[Signature, int]:
    by_symbol = {cache.symbol_of(signature, loader.host()): signature for signature in signatures}
    codes = {symbol: code for symbol in by_symbol if (code := cache.read(symbol))}
    if missing := {symbol: signature for symbol, signature in by_symbol.items() if symbol not in codes}:
        cache.announce_compiling(missing.values())
        with clock_stopped():
            compiled = _compile(missing)
        cache.write(compiled)
        codes |= compiled
    return dict(zip(map(by_symbol.__getitem__, codes), loader.load(codes), strict=True))


def _compile(signatures: dict[str, Signature]) -> dict[str, bytes]:
    """In other processes, so that a crash is survived and this process's own Numba stays as it is."""
    from concurrent.futures import ThreadPoolExecutor

    # The first is the caller's main kernel, and about as much work as the others together.
    first, *others = signatures.items()
    with ThreadPoolExecutor() as threads:
        batches = threads.map(_compile_elsewhere, filter(None, (dict([first]), dict(others))))
        return {symbol: code for codes in batches for symbol, code in codes.items()}


def _compile_elsewhere(signatures: dict[str, Signature]) -> dict[str, bytes]:
    import signal
    import subprocess
    import tempfile

    # Numba would optimise each function again with each of its callers; `compiler` does it once.
    environment = {**os.environ, "NUMBA_OPT": "0", "PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))}
    try:
        done = subprocess.run(
            [sys.executable, "-P", "-m", f"{__package__}.compiler"],
            input=pickle.dumps(signatures),
            capture_output=True,
            env=environment,
            cwd=tempfile.gettempdir(),  # away from a project's .numba_config.yaml, which the cache's key lacks
        )
    except OSError as error:
        raise loader.UnavailableError(error) from error
    if done.returncode == -signal.SIGINT:
        raise KeyboardInterrupt
    if done.returncode:
        last_line = done.stderr.decode(errors="replace").strip().rpartition("\n")[2]
        raise loader.UnavailableError(f"{last_line:.200}" or f"the compiler ended with code {done.returncode}")
    outcome = pickle.loads(done.stdout)
    if isinstance(outcome, str):
        raise KernelError(outcome)
    return dict(outcome)
