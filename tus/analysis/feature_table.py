"""A list's patterns as features of the sequences of any database."""

from typing import TYPE_CHECKING

import numpy as np

from ..model.database import QDatabase
from ..model.ranking import Ranking
from ..native import Array
from ..search.constraints import Constraints
from ..search.matching.best_matches import MatchFinder
from ..writers.rows import spelled

if TYPE_CHECKING:
    import pandas as pd


def feature_table(ranking: Ranking, db: QDatabase) -> "pd.DataFrame":
    import pandas as pd

    finder = MatchFinder(db, Constraints(ranking.settings).limits_in(db))
    shares = finder.shares(ranking.patterns.recoded(db.codes_of(ranking.db.items)))
    table = np.zeros((len(ranking), len(db)), np.int64)
    table[np.repeat(np.arange(len(ranking)), shares.supports), shares.sequences] = shares.utilities
    values: Array = table / 10**db.decimals if db.decimals else table
    rows = pd.Index(db.names_of(np.arange(len(db))), name="sequence", tupleize_cols=False)
    return pd.DataFrame(values.T, rows, list(spelled(ranking)), copy=False)
