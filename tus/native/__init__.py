"""Runs kernels: plain functions, which Numba compiles once and later processes load without importing it.

`language` says what a kernel may do, `features` how kernels plug into each other, and `binding` how Python calls one.
"""

from .binding import bind, bind_all
from .clock import clock, clock_stopped
from .features import HUGE, Answers, Features, check_features, entry_points_of, hook, hooks_of
from .language import Array, KernelError, Struct, address_of, entry_point, kernel, prefetch, struct

__all__ = [
    "HUGE",
    "Answers",
    "Array",
    "Features",
    "KernelError",
    "Struct",
    "address_of",
    "bind",
    "bind_all",
    "check_features",
    "clock",
    "clock_stopped",
    "entry_point",
    "entry_points_of",
    "hook",
    "hooks_of",
    "kernel",
    "prefetch",
    "struct",
]
