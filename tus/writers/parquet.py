"""Parquet, with the columns and types of the DataFrames."""

from collections.abc import Hashable, Iterable, Mapping
from typing import Any

import pandas as pd

from ..model.ranking import Ranking
from ..model.sheet import Sheet
from .explanation import Explanation
from .frame import sheet_frame, to_frame


def ranking_bytes(ranking: Ranking) -> bytes:
    frame = to_frame(ranking)
    spell = _one_type_for(ranking.db.items)
    frame["itemsets"] = frame["itemsets"].map(lambda pattern: [list(map(spell, itemset)) for itemset in pattern])
    frame.insert(0, "rank", ranking.ranks)
    return _bytes_of(frame)


def sheet_bytes(sheet: Sheet) -> bytes:
    return _bytes_of(sheet_frame(sheet))


def explanation_bytes(explanation: Explanation) -> bytes:
    events = [(sequence, *event) for sequence, _, events in explanation.matches for event in events]
    columns = {name: [event[place] for event in events] for place, name in enumerate(("sequence", "time", "item"))}
    names = {name: list(map(_one_type_for(cells), cells)) for name, cells in columns.items()}
    return _bytes_of(names | {"utility": [(float if "." in event[-1] else int)(event[-1]) for event in events]})


def figures_bytes(figures: Mapping[str, int | float]) -> bytes:
    return _bytes_of([figures])


def _one_type_for(names: Iterable[Hashable]) -> Any:
    names = list(names)
    if all(type(name) is int and abs(name) < 2**63 for name in names):
        return int
    return float if all(type(name) is float for name in names) else str


def _bytes_of(table: Any) -> bytes:
    return bytes((table if isinstance(table, pd.DataFrame) else pd.DataFrame(table)).to_parquet(index=False))
