"""A ranking as a DataFrame."""

import pandas as pd

from ..model.columns import Column
from ..model.ranking import Ranking
from .rows import spelled


def to_frame(ranking: Ranking) -> pd.DataFrame:
    usual = {name: _series(ranking.columns[name]) for name in ("utility", "support", "length")}
    frame = pd.DataFrame(
        {
            "pattern": pd.Series(list(spelled(ranking)), dtype="str"),
            **usual,
            "itemsets": pd.Series(list(map(ranking.itemsets_at, range(len(ranking)))), dtype=object),
            **{column.name: _series(column) for column in ranking.extras},
        }
    )
    marks = {"bound": ranking.bound, "exact_up_to": ranking.exact_up_to}
    frame.attrs.update(complete=ranking.complete, **marks)
    return frame if ranking.complete else frame.assign(partial=True, **marks)


def _series(column: Column) -> pd.Series:
    return pd.Series(column.numbers(), dtype=type(column.format.number(0)))  # so that an empty one has its type too
