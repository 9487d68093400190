"""`tus.load`."""

import json
from decimal import Decimal
from fractions import Fraction
from os import PathLike
from typing import Any

import numpy as np

from .database import as_public
from .model.amounts import own_decimal_context
from .model.checks import path_of
from .model.database import QDatabase, assemble, check_database, empty_entries
from .model.errors import InputError
from .model.limits import MAX_DECIMALS
from .model.measure import Measure
from .model.ranking import Stats, listed_of
from .model.steps import make_step
from .readers.source import Source, blaming
from .result import Result
from .writers.json import FORMAT_VERSION


def load(path: str | PathLike[str], db: QDatabase | None = None) -> Result:
    """Read back a result that was written as JSON, by this or an earlier release.

    Args:
        path: The file.
        db: The data that was mined, which `summary` and `matches` need. It is checked against the file's checksum.

    Example:
        >>> import tus
        >>> tus.mine(tus.datasets.load("paper"), k=2, max_length=2).write("top.json")
        >>> result = tus.load("top.json")
        >>> str(result[0]), result[0].utility, result.settings["max_length"]
        ('c -> b', 87, 2)
    """
    if db is not None:
        check_database("load", db)
    source = Source(path_of(path))
    with blaming(source.name), own_decimal_context():
        try:
            return _result_of(_upgraded(json.loads(source.text, parse_float=Decimal)), db)
        except (KeyError, TypeError, AttributeError, json.JSONDecodeError) as error:
            raise InputError(f"it is not a JSON result of tus, or is damaged ({error!r:.80})") from error


def _upgraded(stored: dict[str, Any]) -> dict[str, Any]:
    """Release 0.1.0 wrote no version, and nothing of the settings or the data."""
    if "format_version" not in stored:
        amounts = [stored["tie"], stored["bound"], *(pattern["utility"] for pattern in stored["patterns"])]
        decimals = max(-int(Decimal(amount or 0).as_tuple().exponent) for amount in amounts)
        lacking: dict[str, Any] = {
            "ranked_by": "utility",
            "settings": {},
            "exact_up_to": None if stored["complete"] else 0,
        }
        return lacking | {"data": {"decimals": decimals}} | stored
    if stored["format_version"] > FORMAT_VERSION:
        raise InputError(f"its format version is {stored['format_version']}: it needs a later release of tus")
    return stored


def _result_of(stored: dict[str, Any], db: QDatabase | None) -> Result:
    facts, patterns = stored["data"], [_plain(pattern["itemsets"]) for pattern in stored["patterns"]]
    if db is not None and facts.get("sha256", db.checksum) != db.checksum:
        raise InputError(
            "the checksums differ: it was mined from other data, or from the same sequences in another order. "
            "For new data, use result.transform(db)"
        )
    if not 0 <= facts["decimals"] <= MAX_DECIMALS or not all(pattern and all(pattern) for pattern in patterns):
        raise InputError("it is damaged")
    if stored["complete"] != (stored["bound"] is None):
        raise InputError("it is damaged: only a partial result has a bound")
    items = list(dict.fromkeys(item for pattern in patterns for itemset in pattern for item in itemset))
    data = as_public(assemble(empty_entries(0), np.zeros(1), facts["decimals"], items)) if db is None else db
    codes = {item: data.code_of(item) for item in items}
    for item in (item for item in items if codes[item] is None):
        raise InputError(data.no_such_item(item))
    measure = Measure(data.decimals, stored["ranked_by"], stored.get("excess_denominator", 1))

    def units(amount: Any, per_unit: int = measure.per_unit) -> Any:
        return None if amount is None else round(Fraction(amount) * 10**data.decimals * per_unit)

    def steps_of(pattern: Any) -> Any:
        return np.array([make_step(codes[item], not place) for each in pattern for place, item in enumerate(each)])

    rows = [
        (steps_of(pattern), units(row[measure.name]), units(row["utility"], 1), row["support"])
        for pattern, row in zip(patterns, stored["patterns"], strict=True)
    ]
    stats = Stats(**{"threshold_rise": (), "candidates": 0} | _plain(stored["stats"]))
    marks = {"tie": units(stored["tie"]), "bound": units(stored["bound"]), "exact_up_to": stored["exact_up_to"]}
    settings = {
        name: list(value) if isinstance(value, tuple) else value for name, value in _plain(stored["settings"]).items()
    }
    return Result(data, listed_of(rows, stats)._replace(**marks), measure, settings, facts if db is None else None)


def _plain(value: Any) -> Any:
    """With floats for Decimals, and tuples for lists, since an item must be hashable."""
    if isinstance(value, list):
        return tuple(map(_plain, value))
    if isinstance(value, dict):
        return {name: _plain(each) for name, each in value.items()}
    return float(value) if isinstance(value, Decimal) else value
