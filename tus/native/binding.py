"""Chooses how kernels run: as cached object code, through plain Numba, or as Python."""

import os
import sys
from collections.abc import Callable, Sequence
from typing import Any

from . import object_code
from .language import Call, Kernel
from .loader import UnavailableError

_object_code_works = True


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
            return object_code.bind_all(calls)
        except UnavailableError as error:
            _object_code_works = False
            print(f"tus: running through plain Numba, which starts more slowly ({error})", file=sys.stderr)
    from . import plain_numba

    return [plain_numba.bind(call) for call in calls]


def _is_set(variable: str) -> bool:
    return os.environ.get(variable, "0") not in ("", "0")
