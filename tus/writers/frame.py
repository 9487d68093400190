"""A ranking as a DataFrame."""

import pandas as pd

from ..model.ranking import Ranking
from .rows import spelled


def to_frame(ranking: Ranking) -> pd.DataFrame:
    utilities, decimals, patterns = ranking.records["utility"], ranking.db.decimals, list(ranking)
    frame = pd.DataFrame(
        {
            "pattern": pd.Series(list(spelled(ranking)), dtype="str"),
            "utility": utilities / 10**decimals if decimals else utilities,
            "support": ranking.records["support"].astype(int),
            "length": ranking.records["length"].astype(int),
            "itemsets": pd.Series([pattern.itemsets for pattern in patterns], dtype=object),
        }
    )
    frame = frame.assign(**{name: [getattr(each, name) for each in patterns] for name in ranking.measure.extras})
    marks = {"bound": ranking.bound, "exact_up_to": ranking.exact_up_to}
    frame.attrs.update(complete=ranking.complete, **marks)
    return frame if ranking.complete else frame.assign(partial=True, **marks)
