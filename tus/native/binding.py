"""Chooses how kernels run: as cached object code, through plain Numba, or as Python."""

import os
import sys
import threading
from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from . import loader, object_code
from .convention import Packer, Signature
from .language import Call, Kernel, integers_left

Load = Callable[[list[Signature]], dict[Signature, int]]  # gives the address of each kernel's code

_object_code_works = True
_addresses: dict[Load, dict[Signature, int]] = defaultdict(dict)
_loading = threading.Lock()


def bind(entry: Kernel, *arguments: Any) -> Callable[..., int]:
    """Prepare a call of a kernel, which releases the GIL. The call takes any further arguments, all integers."""
    return bind_all([(entry, arguments)])[0]


def bind_all(calls: Sequence[Call]) -> list[Callable[..., int]]:
    """`bind` for several calls, which are compiled together."""
    global _object_code_works
    if _is_set("NUMBA_DISABLE_JIT"):
        from . import interpreted

        return [interpreted.bind(call) for call in calls]
    if _object_code_works and not _is_set("TUS_PLAIN_NUMBA"):
        try:
            return _bind_compiled(calls, object_code.load, loader.caller)
        except loader.UnavailableError as error:
            _object_code_works = False
            print(f"tus: running through plain Numba, which starts more slowly ({error})", file=sys.stderr)
    from . import plain_numba

    return _bind_compiled(calls, plain_numba.load, plain_numba.caller)


def _bind_compiled(calls: Sequence[Call], load: Load, caller: Callable[..., Any]) -> list[Callable[..., int]]:
    packer, signatures, words = Packer(), [], [list[int]() for _ in calls]
    for call, its_words in zip(calls, words, strict=True):
        layouts = [packer.argument(argument, its_words) for argument in call[1]]
        signatures.append(Signature(call[0], (*layouts, *[int] * integers_left(call))))
    with _loading:
        addresses, needed = _addresses[load], (*signatures, *(signature for _, signature in packer.hook_rows))
        if absent := [signature for signature in needed if signature not in addresses]:
            addresses |= load(absent)
    for row, signature in packer.hook_rows:
        row["code"] = addresses[signature]
    return [
        partial(caller(addresses[signature], len(its_words) + integers_left(call), (call, packer)), *its_words)
        for call, signature, its_words in zip(calls, signatures, words, strict=True)
    ]


def _is_set(variable: str) -> bool:
    return os.environ.get(variable, "0") not in ("", "0")
