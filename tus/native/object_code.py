"""Binds calls to object code, which is in memory already, in the cache, or else compiled now."""

import os
import pickle
import sys
import threading
from collections.abc import Callable, Sequence
from functools import partial

from . import cache, loader
from .clock import clock_stopped
from .convention import Packer, Signature
from .language import Call, KernelError, integers_left

_addresses: dict[Signature, int] = {}
_loading = threading.Lock()


def bind_all(calls: Sequence[Call]) -> list[Callable[..., int]]:
    packer, signatures, words = Packer(), [], [list[int]() for _ in calls]
    for call, its_words in zip(calls, words, strict=True):
        layouts = [packer.argument(argument, its_words) for argument in call[1]]
        signatures.append(Signature(call[0], (*layouts, *[int] * integers_left(call))))
    with _loading:
        needed = (*signatures, *(signature for _, signature in packer.hook_rows))
        if absent := [signature for signature in needed if signature not in _addresses]:
            _load(absent)
    for row, signature in packer.hook_rows:
        row["code"] = _addresses[signature]
    return [
        partial(loader.caller(_addresses[signature], len(its_words) + integers_left(call), (call, packer)), *its_words)
        for call, signature, its_words in zip(calls, signatures, words, strict=True)
    ]


def _load(signatures: list[Signature]) -> None:
    by_symbol = {cache.symbol_of(signature, loader.host()): signature for signature in signatures}
    codes = {symbol: code for symbol in by_symbol if (code := cache.read(symbol))}
    if missing := {symbol: signature for symbol, signature in by_symbol.items() if symbol not in codes}:
        files = dict.fromkeys(signature.entry.__module__.rpartition(".")[2] for signature in missing.values())
        print(f"tus: compiling {', '.join(files)} (once; later runs use the cache)", file=sys.stderr)
        with clock_stopped():
            compiled = _compile(missing)
        cache.write(compiled)
        codes |= compiled
    _addresses.update(zip(map(by_symbol.__getitem__, codes), loader.load(codes), strict=True))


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
