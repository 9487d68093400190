"""What a pattern is worth. Each file has the name of the column that it ranks by, and declares its `MEASURE`."""

from importlib import import_module
from typing import Any

from ...model.errors import InputError
from ._declaration import Measure

__all__ = ["RANK_BY", "Measure", "declared", "measure_of"]

RANK_BY = ("utility", "support", "occasions", "average")  # `diverse` and `against` bring measures of their own


def declared(name: str) -> Measure:
    return import_module(f".{name}", __name__).MEASURE


def measure_of(rank_by: Any) -> Measure:
    """One of ours, or that in a file of the user's own."""
    if isinstance(rank_by, str) and rank_by in RANK_BY:
        return declared(rank_by)
    if not str(rank_by).endswith(".py"):
        raise InputError(f"rank_by must be {', '.join(RANK_BY)} or a .py file, not {rank_by!r}")
    from ..outside import module_in

    if not isinstance(measure := getattr(module_in(rank_by), "MEASURE", None), Measure):
        raise InputError(f"{rank_by} declares no MEASURE")
    return measure
