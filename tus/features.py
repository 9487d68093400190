"""A list's patterns as features of the sequences of any database."""

from typing import TYPE_CHECKING

import numpy as np

from .model.database import QDatabase
from .model.ranking import Ranking
from .native import Array
from .search.request import matching_in
from .search.tracing import Tracer
from .writers.rows import spelled

if TYPE_CHECKING:
    import pandas as pd


def feature_table(ranking: Ranking, db: QDatabase) -> "pd.DataFrame":
    import pandas as pd

    tracer, table = Tracer(matching_in(db, ranking.settings)), np.zeros((len(ranking), len(db)), np.int64)
    for index in range(len(ranking)):
        found = tracer.of_itemsets(ranking.itemsets_at(index))
        table[index, found.sequences] = found.shares
    values: Array = table / 10**db.decimals if db.decimals else table
    rows = pd.Index(db.names_of(np.arange(len(db))), name="sequence", tupleize_cols=False)
    return pd.DataFrame(values.T, rows, list(spelled(ranking)), copy=False)
