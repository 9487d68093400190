"""Exact top-k high-utility sequential pattern mining."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from .model.errors import DatasetUnavailableError, InputError

if TYPE_CHECKING:
    from . import datasets
    from .analysis.explain import matches, steps, utility
    from .database import Database, ShardedDatabase, read
    from .loading import load
    from .mining import mine
    from .model.pattern import Pattern
    from .result import Result

__all__ = [
    "Database",
    "DatasetUnavailableError",
    "InputError",
    "Pattern",
    "Result",
    "ShardedDatabase",
    "datasets",
    "load",
    "matches",
    "mine",
    "read",
    "steps",
    "utility",
]

# Names load on first use, so that `tus --help` does not wait for numpy.
_HOMES = {
    "Database": "database",
    "Pattern": "model.pattern",
    "Result": "result",
    "ShardedDatabase": "database",
    "load": "loading",
    "matches": "analysis.explain",
    "mine": "mining",
    "read": "database",
    "steps": "analysis.explain",
    "utility": "analysis.explain",
}


def __getattr__(name: str) -> Any:
    if name == "datasets":
        return import_module(".datasets", __name__)
    if name in _HOMES:
        return getattr(import_module(f".{_HOMES[name]}", __name__), name)
    raise AttributeError(f"module 'tus' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
