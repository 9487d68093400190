"""What each of a list's patterns earns in each sequence of any database."""

from collections.abc import Iterator
from functools import partial
from itertools import pairwise
from typing import TYPE_CHECKING, Any

import numpy as np

from ..model.columns import EXCESS
from ..model.database import QDatabase
from ..model.errors import InputError
from ..model.extensions import NO_ITEM, PatternArray
from ..model.outcomes import before_outcome
from ..model.ranking import Ranking
from ..model.shards import concatenated
from ..model.subsets import refuse_other_case
from ..native import Array
from ..search.constraints import Constraints
from ..search.matching.best_matches import MatchFinder, Shares
from ..writers.rows import spelled

if TYPE_CHECKING:
    import pandas as pd


def utility_table(ranking: Ranking, db: QDatabase, sparse: bool) -> pd.DataFrame:
    import pandas as pd

    if not sparse:
        _check_room(len(db), len(ranking))
    if ((codes := db.codes_of(ranking.db.items)) == NO_ITEM).any():
        listed = [ranking.db.items[code] for code in ranking.patterns.used_items()]
        refuse_other_case(listed, ranking.db, db, "the new data")
    is_by_totals = ranking.ranked_by == EXCESS.name and not ranking.has_retired_test
    work = partial(_shares_in, ranking.patterns.recoded(codes), ranking.settings, is_by_totals)
    shares, names = _joined(list(db.over_shards(work)))
    values: Array = shares.utilities / 10**db.decimals if db.decimals else shares.utilities
    rows = pd.Index(names, name="sequence", tupleize_cols=False)
    if sparse:
        frame = pd.DataFrame(dict(enumerate(_sparse_columns(shares, values, len(rows)))), rows, copy=False)
        frame.columns = pd.Index(spelled(ranking))
        return frame
    table = np.zeros((len(ranking), len(rows)), values.dtype)
    table[np.repeat(np.arange(len(ranking)), np.diff(shares.starts)), shares.sequences] = values
    return pd.DataFrame(table.T, rows, spelled(ranking), copy=False)


def _shares_in(
    patterns: PatternArray, settings: dict[str, Any], is_by_totals: bool, db: QDatabase
) -> tuple[Shares, Any, Array]:
    """With the sequences' names, and their places in the log."""
    db = before_outcome(db, settings)
    finder, sequences = MatchFinder(db, Constraints(settings).limits_in(db)), np.arange(len(db))
    return (
        (finder.of_occasions() if is_by_totals else finder).shares(patterns),
        db.names_of(sequences),
        db.places_of(sequences),
    )


def _joined(parts: list[tuple[Shares, Any, Array]]) -> tuple[Shares, Any]:
    """Those of all shards, with the sequences in the order of the log."""
    shares, names, places = zip(*parts, strict=True)
    if len(parts) == 1:
        return shares[0], names[0]
    order, firsts = np.argsort(np.concatenate(places), kind="stable"), np.cumsum([0, *map(len, places)])
    row_of, sequences, utilities = np.argsort(order).astype(np.int32), [np.empty(0, np.int32)], [np.empty(0, np.int64)]
    for pattern in range(len(shares[0].starts) - 1):
        cells = [slice(*each.starts[pattern : pattern + 2]) for each in shares]
        rows = row_of[
            np.concatenate([each.sequences[at] + first for each, at, first in zip(shares, cells, firsts, strict=False)])
        ]
        rising = np.argsort(rows, kind="stable")
        sequences.append(rows[rising])
        utilities.append(np.concatenate([each.utilities[at] for each, at in zip(shares, cells, strict=True)])[rising])
    starts = np.cumsum(list(map(len, sequences)))
    return Shares(starts, np.concatenate(sequences), np.concatenate(utilities)), concatenated(names)[order]


def _sparse_columns(shares: Shares, values: Array, rows: int) -> Iterator[Any]:
    import pandas as pd

    zero = values.dtype.type(0)
    for first, stop in pairwise(shares.starts.tolist()):
        cells, places = values[first:stop], shares.sequences[first:stop]
        yield pd.arrays.SparseArray.from_indices(cells, indices=places, length=rows, fill_value=zero)


def _check_room(sequences: int, patterns: int) -> None:
    import psutil

    needed, free = 8 * sequences * patterns, psutil.virtual_memory().available
    if needed > free:
        raise InputError(
            f"a table of {sequences:,} sequences by {patterns:,} patterns takes {needed / 1e9:,.1f} GB, and "
            f"{free / 1e9:,.1f} GB are free: give sparse=True, which holds only the cells that are not 0"
        )
