"""A list's patterns as features of the sequences of any database."""

from collections.abc import Iterator
from itertools import pairwise
from typing import TYPE_CHECKING, Any

import numpy as np

from ..model.columns import EXCESS
from ..model.database import QDatabase
from ..model.errors import InputError
from ..model.extensions import NO_ITEM
from ..model.outcomes import before_outcome
from ..model.ranking import Ranking
from ..model.subsets import refuse_other_case
from ..native import Array
from ..search.constraints import Constraints
from ..search.matching.best_matches import MatchFinder, Shares
from ..writers.rows import spelled

if TYPE_CHECKING:
    import pandas as pd


def feature_table(ranking: Ranking, db: QDatabase, sparse: bool) -> "pd.DataFrame":
    import pandas as pd

    if not sparse:
        _check_room(len(db), len(ranking))
    if ((codes := db.codes_of(ranking.db.items)) == NO_ITEM).any():
        listed = [ranking.db.items[code] for code in ranking.patterns.used_items()]
        refuse_other_case(listed, ranking.db, db, "the new data")
    db = before_outcome(db, ranking.settings)
    finder = MatchFinder(db, Constraints(ranking.settings).limits_in(db))
    is_by_totals = ranking.ranked_by == EXCESS.name and not ranking.has_retired_test
    shares = (finder.of_occasions() if is_by_totals else finder).shares(ranking.patterns.recoded(codes))
    values: Array = shares.utilities / 10**db.decimals if db.decimals else shares.utilities
    rows = pd.Index(db.names_of(np.arange(len(db))), name="sequence", tupleize_cols=False)
    if sparse:
        frame = pd.DataFrame(dict(enumerate(_sparse_columns(shares, values, len(db)))), rows, copy=False)
        frame.columns = pd.Index(spelled(ranking))
        return frame
    table = np.zeros((len(ranking), len(db)), values.dtype)
    table[np.repeat(np.arange(len(ranking)), np.diff(shares.starts)), shares.sequences] = values
    return pd.DataFrame(table.T, rows, spelled(ranking), copy=False)


def _sparse_columns(shares: Shares, values: Array, rows: int) -> Iterator[Any]:
    import pandas as pd

    kind: Any = pd.arrays.SparseArray
    zero, index = values.dtype.type(0), type(kind(values[:0]).sp_index)
    for first, stop in pairwise(shares.starts.tolist()):
        cells, places = values[first:stop], shares.sequences[first:stop]
        if hasattr(kind, "from_indices"):  # from pandas 3.1 on
            yield kind.from_indices(cells, indices=places, length=rows, fill_value=zero)
        else:
            yield kind(cells, index(rows, places), zero)


def _check_room(sequences: int, patterns: int) -> None:
    import psutil

    needed, free = 8 * sequences * patterns, psutil.virtual_memory().available
    if needed > free:
        raise InputError(
            f"a table of {sequences:,} sequences by {patterns:,} patterns takes {needed / 1e9:,.1f} GB, and "
            f"{free / 1e9:,.1f} GB are free: give sparse=True, which holds only the cells that are not 0"
        )
