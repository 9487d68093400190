"""A ranking as a DataFrame."""

from datetime import timedelta

import pandas as pd

from ..model.columns import Column
from ..model.ranking import Ranking
from ..model.sheet import Sheet
from .rows import spelled


def to_frame(ranking: Ranking) -> pd.DataFrame:
    frame = pd.DataFrame(
        {
            "pattern": pd.Series(spelled(ranking), dtype="str"),
            **{column.name: _series(column) for column in ranking.usual_columns},
            "itemsets": pd.Series(list(map(ranking.itemsets_at, range(len(ranking)))), dtype=object),
            **{column.name: _series(column) for column in ranking.extras},
        }
    )
    marks = {"bound": ranking.bound, "exact_up_to": ranking.exact_up_to}
    frame.attrs.update(complete=ranking.complete, **marks)
    return frame if ranking.complete else frame.assign(partial=True, **marks)


def _series(column: Column) -> pd.Series:
    kind = type(column.format.number(0.0 if column.values.dtype.kind == "f" else 0))  # an empty one has its type too
    return pd.Series(column.numbers(), dtype="timedelta64[us]" if kind is timedelta else kind)


def sheet_frame(sheet: Sheet) -> pd.DataFrame:
    labels = {name: pd.Series(texts, dtype="str") for name, texts in sheet.labels.items()}
    marks = sheet.marks and sheet.marks | {"bound": float(sheet.marks["bound"])}
    return pd.DataFrame(labels | {column.name: _series(column) for column in sheet.figures}).assign(**marks)
