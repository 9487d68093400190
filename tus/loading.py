"""`tus.load`."""

import json
from collections.abc import Iterable
from decimal import Decimal
from functools import partial
from os import PathLike
from typing import Any

import numpy as np

from .analysis.rules import BASKET_CONFIDENCE, has_basket_rules
from .database import as_public
from .model.amounts import own_decimal_context
from .model.columns import (
    BASELINE,
    COLUMNS,
    EXCESS,
    EXPECTED_CASES,
    EXTRA_CASES,
    GAIN,
    LIFT,
    SUPPORT,
    UTILITY,
    Averages,
    Column,
    Exact,
)
from .model.database import QDatabase, check_database, empty_database
from .model.errors import InputError
from .model.extensions import NO_ITEM, PatternArray, extensions_of
from .model.limits import MAX_DECIMALS, path_of
from .model.outcomes import before_outcome
from .model.ranking import Stats, columns_of, facts_of
from .readers.source import Source, blaming
from .result import Result
from .search.constraints import Constraints
from .search.sums import summed_columns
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
    """Release 0.1.0 wrote no version, and nothing of the settings or the data. Release 0.2.0 named no extras.

    A file names the format of its scores only if they are not amounts.
    """
    if "format_version" not in stored:
        amounts = [stored["tie"], stored["bound"], *(pattern["utility"] for pattern in stored["patterns"])]
        decimals = max(-int(Decimal(amount or 0).as_tuple().exponent) for amount in amounts)
        lacking: dict[str, Any] = {
            "ranked_by": "utility",
            "extras": [],
            "settings": {},
            "exact_up_to": None if stored["complete"] else 0,
        }
        stored = lacking | {"data": {"decimals": decimals}} | stored
    elif stored["format_version"] > FORMAT_VERSION:
        raise InputError(f"its format version is {stored['format_version']}: it needs a later release of tus")
    extras = {"excess": ["baseline", "excess"], "gain": ["gain"]}.get(stored["ranked_by"], [])
    scale = {"decimals": stored["data"]["decimals"], "denominator": stored.get("excess_denominator", 1)}
    return {"extras": extras, "score_format": scale} | stored


def _result_of(stored: dict[str, Any], db: QDatabase | None) -> Result:
    plain = partial(_plain, {text: int(text) for text in stored.get("quoted_numbers", ())})
    facts, patterns = stored["data"], [plain(pattern["itemsets"]) for pattern in stored["patterns"]]
    # A part of a diverse list has the patterns up to its last rank too.
    above = plain(stored.get("whole_list", [])) if "ranks" in stored else patterns
    if db is not None and facts.get("sha256", db.checksum) != db.checksum:
        if (shards := facts.get("shards")) != facts_of(db).get("shards"):
            raise InputError(f"the checksums differ: read the data as when it was mined, with shards={shards}")
        raise InputError(
            "the checksums differ: it was mined from other data, or from the same sequences in another order. "
            "For new data, use result.transform(db)"
        )
    if not 0 <= facts["decimals"] <= MAX_DECIMALS or not all(pattern and all(pattern) for pattern in patterns):
        raise InputError("it is damaged")
    if stored["complete"] != (stored["bound"] is None):
        raise InputError("it is damaged: only a partial result has a bound")
    items = list(dict.fromkeys(item for pattern in (*patterns, *above) for itemset in pattern for item in itemset))
    data = as_public(empty_database(facts["decimals"], items)) if db is None else db
    settings: dict[str, Any] = {
        name: list(value) if isinstance(value, tuple) else value for name, value in plain(stored["settings"]).items()
    }
    if db is not None and "outcome" in settings:
        data = as_public(before_outcome(db, settings))
    data = data.with_items(items) if "mined_from" in settings else data
    codes = dict(zip(items, data.codes_of(items).tolist(), strict=True))
    if unknown := [item for item in items if codes[item] == NO_ITEM]:
        raise InputError(data.no_such_item(unknown[0]))

    def spelled(patterns: Iterable[Any]) -> PatternArray:
        return PatternArray.of(
            [extensions_of(map(codes.__getitem__, each) for each in pattern) for pattern in patterns]
        )

    listed = spelled(patterns)
    scale = stored["score_format"]
    scores = Averages(**scale) if "longest" in scale else Exact(**scale)

    def column(kind: Column) -> Column:
        format: Any = scores if kind.is_scaled else Exact(data.decimals) if kind.is_amount else kind.format
        return kind.holding([format.read(row[kind.name]) for row in stored["patterns"]], format)

    names = [SUPPORT.name, *stored["extras"], *([UTILITY.name] if stored.get("has_utility", True) else [])]
    tie, bound = (None if stored[mark] is None else scores.read(stored[mark]) for mark in ("tie", "bound"))
    kinds = {kind.name: kind for kind in (*COLUMNS, *((EXPECTED_CASES, EXTRA_CASES) if "outcome" in settings else ()))}
    columns = {name: column(kinds[name]) for name in names}
    if LIFT.name in columns and patterns:  # null stands for an infinite lift too
        is_infinite = (columns[BASELINE.name].values == 0) & (columns[EXCESS.name].values > 0)
        columns[LIFT.name].values[is_infinite] = np.inf
    result = Result(
        data,
        listed,
        columns_of(listed, *columns.values()),
        stored["ranked_by"],
        Stats(**{"threshold_rise": (), "candidates": 0} | plain(stored["stats"])),
        settings,
        tie,
        bound,
        stored["exact_up_to"],
        has_too_few_sequences=stored.get("too_few_sequences", False),
        source=db,
        whole_lift=plain(stored.get("whole_lift")),
        stored_facts=facts if db is None else None,
        part=_range_of(stored["ranks"]) if "ranks" in stored else None,
        whole_list=spelled(above) if above and stored["ranked_by"] == GAIN.name else None,
    )
    if BASKET_CONFIDENCE.name in columns and has_basket_rules(result):
        result.add_columns([column(BASKET_CONFIDENCE)])
    if db is not None and "ties" not in settings:
        _check_figures(result)
    return result


def _range_of(ranks: list[int]) -> range:
    step = ranks[1] - ranks[0] if len(ranks) > 1 else 1
    return range(ranks[0], ranks[-1] + step, step) if ranks else range(0)


def _check_figures(result: Result) -> None:
    """For a file that says neither which data was mined, nor under which limits on matches."""
    found = summed_columns(result.db, Constraints({}).limits_in, result.patterns, [UTILITY, SUPPORT])
    utilities, supports = (each.values for each in found)
    utility, support = result.columns[UTILITY.name], result.columns[SUPPORT.name]
    if (differs := (utilities != utility.values) | (supports != support.values)).any():
        place = int(differs.argmax())
        raise InputError(
            f"{result[place]!s:.80} is listed at {result[place].utility} with a support of {result[place].support}, "
            f"but this data gives {utility.format.text(utilities[place])} and {supports[place]}. "
            "It was mined from other data, or with a max_gap that release 0.1.0 did not store: "
            "load it without the data, or mine it again"
        )


def _plain(numbers: dict[str, int], value: Any) -> Any:
    """With floats for Decimals, numbers for those that were quoted, and tuples for lists, since an item is hashable."""
    if isinstance(value, list):
        return tuple(_plain(numbers, each) for each in value)
    if isinstance(value, dict):
        return {name: _plain(numbers, each) for name, each in value.items()}
    return float(value) if isinstance(value, Decimal) else numbers.get(value, value)
