"""All that the harness and the generator use of the library beyond its public names. It is not for users.

A timed process imports this, so what is slow to import waits until it is called.
"""

from dataclasses import replace
from itertools import count
from os import PathLike
from types import ModuleType
from typing import Any

import numpy as np

from .cli.flags import flag
from .database import Database, as_public, read
from .model.amounts import (
    Amounts,
    as_amount,
    check_total,
    is_finite_number,
    is_share,
    to_number,
    to_text,
    units_reaching,
)
from .model.baselines import BASELINES, REST
from .model.database import QDatabase, assemble, make_entries, renumber
from .model.errors import InputError, counted, described, nearest
from .model.extensions import NO_ITEM, PatternArray
from .model.items import each_item
from .model.limits import check_ties, count_of, seconds_of, switch_of
from .model.outcomes import Outcomes
from .model.pattern import printable
from .model.signatures import options_of
from .model.subsets import rest_of
from .native import Array, KernelError
from .native.cache import check_kernel_cache
from .readers.formats.spmf import parse_database
from .run.cores import threads_of
from .run.interrupts import take_sigterm_for_ctrl_c
from .search.constraints import CONSTRAINTS, DURATIONS, Constraints
from .search.matching.best_matches import MatchFinder
from .search.measures import RANK_BY, measure_of
from .search.request import ALGORITHMS, STRATEGIES, is_file_name, label_of, left_without
from .search.state import MatchLimits
from .storage import atomic_path, write_text
from .writers.csv import spreadsheet_text
from .writers.display import align
from .writers.pictures import save_figure
from .writers.spmf import ranking_text
from .writers.spmf_database import database_text

__all__ = [
    "ALGORITHMS",
    "BASELINES",
    "CONSTRAINTS",
    "DURATIONS",
    "RANK_BY",
    "READ_OPTIONS",
    "REST",
    "STRATEGIES",
    "Constraints",
    "KernelError",
    "align",
    "as_amount",
    "atomic_path",
    "baseline_for",
    "check_kernel_cache",
    "check_ties",
    "count_of",
    "counted",
    "database_in",
    "database_of_items",
    "database_text",
    "described",
    "each_item",
    "figures_of",
    "flag",
    "holders_of",
    "is_file_name",
    "is_finite_number",
    "is_share",
    "label_of",
    "left_without",
    "measure_of",
    "module_in",
    "nearest",
    "outcomes_of",
    "printable",
    "ranking_text",
    "rest_of",
    "save_figure",
    "seconds_of",
    "spreadsheet_text",
    "take_sigterm_for_ctrl_c",
    "threads_of",
    "to_number",
    "to_text",
    "units_reaching",
    "write_text",
]

READ_OPTIONS = {name: option.default for name, option in options_of(read).items()}


def database_in(spmf_text: bytes) -> Database:
    return as_public(parse_database(spmf_text))


def database_of_items(numbers: Array, widths: Array, lengths: Array) -> Database:
    """From each event's item, each itemset's count of events, and each sequence's of itemsets. All are worth 0."""
    items, codes = renumber(numbers)
    itemset_of = np.repeat(np.arange(len(widths), dtype=np.int32), widths)
    entries = make_entries(itemset_of, codes, Amounts(np.zeros(1, np.int64), 0))
    return as_public(assemble(entries, np.cumsum(np.append(0, lengths)), 0, items.tolist()))


def baseline_for(db: Database, other: QDatabase, paired: bool | None) -> tuple[Database, bool]:
    """In the data's SPMF numbers and units, and in its order if the two are paired; and whether they are."""
    from .search.findings.comparison import aligned

    baseline, is_paired = aligned(db, other, switch_of("paired", paired))
    if baseline.decimals > db.decimals:
        raise InputError("against: the baseline has finer decimals than the data set, in whose units miners count")
    unused = count(max(db.spmf_ids, default=0) + 1)
    numbers = [next(unused) if code == NO_ITEM else db.spmf_ids[code] for code in db.codes_of(baseline.items)]
    entries, factor = baseline.entries.copy(), 10 ** (db.decimals - baseline.decimals)
    check_total(entries["utility"] * float(factor), db.decimals)
    entries["utility"] *= factor
    return as_public(replace(baseline, entries=entries, items=numbers, item_ids=None)), is_paired


def outcomes_of(db: Database, outcome: Any) -> Outcomes:
    from . import findings

    return findings.outcomes_of(db, outcome)


def figures_of(db: Database, pattern: Any, keywords: dict[str, Any]) -> dict[str, int]:
    """Its utility in units, its support and its occasions, under the limits on matches among the keywords."""
    from .analysis.explain import find_events, find_occasions

    constraints = Constraints(keywords)
    (_, shares), (occasions, _) = find_events(db, pattern, constraints), find_occasions(db, pattern, constraints)
    return {"utility": int(shares.sum()), "support": len(shares), "occasions": occasions}


def holders_of(db: Any, patterns: PatternArray) -> Array:
    """The sequences that hold each, one pattern after another."""
    return MatchFinder(db, MatchLimits()).shares(patterns).sequences


def module_in(file: str | PathLike[str]) -> ModuleType:
    from .search import outside

    return outside.module_in(file)
