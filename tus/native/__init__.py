"""Runs kernels: plain functions, which Numba compiles once and later processes load without importing it.

`language` says what a kernel may do, and `binding` how Python calls one.
"""

from .binding import bind, bind_all
from .clock import clock, clock_stopped
from .language import Array, Features, KernelError, Record, address_of, hook, is_kernel, kernel, prefetch, record

__all__ = [
    "Array",
    "Features",
    "KernelError",
    "Record",
    "address_of",
    "bind",
    "bind_all",
    "clock",
    "clock_stopped",
    "hook",
    "is_kernel",
    "kernel",
    "prefetch",
    "record",
]
