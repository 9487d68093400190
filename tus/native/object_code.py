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
        _load([each for each in (*signatures, *(pair[1] for pair in packer.hook_rows)) if each not in _addresses])
    for row, signature in packer.hook_rows:
        row["code"] = _addresses[signature]
    return [
        partial(loader.caller(_addresses[signature], len(its_words) + integers_left(call), (call, packer)), *its_words)
        for call, signature, its_words in zip(calls, signatures, words, strict=True)
    ]


def _load(signatures: list[Signature]) -> None:
    codes = {signature: cache.read(signature, loader.host()) for signature in signatures}
    if missing := [signature for signature, code in codes.items() if code is None]:
        print(f"tus: compiling {_names(missing)} (once; later runs use the cache)", file=sys.stderr)
        with clock_stopped():
            codes |= zip(missing, _compile(missing), strict=True)
        cache.write({signature: codes[signature] or b"" for signature in missing}, loader.host())
    for signature, code in codes.items():
        _addresses[signature] = loader.load(code or b"")


def _names(signatures: list[Signature]) -> str:
    return ", ".join(dict.fromkeys(signature.entry.__module__.rpartition(".")[2] for signature in signatures))


def _compile(signatures: list[Signature]) -> list[bytes]:
    """In other processes, so that a crash is survived and this process's own Numba stays as it is."""
    from concurrent.futures import ThreadPoolExecutor

    # The first is the caller's main kernel, and about as much work as the others together.
    batches = [signatures[:1], signatures[1:]] if len(signatures) > 1 else [signatures]
    with ThreadPoolExecutor() as threads:
        return [code for codes in threads.map(_compile_elsewhere, batches) for code in codes]


def _compile_elsewhere(signatures: list[Signature]) -> list[bytes]:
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
    return list(outcome)
