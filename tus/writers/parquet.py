"""Parquet, with the columns and types of the DataFrames. A file with no rows has the types of a full one."""

from collections.abc import Hashable, Iterable, Mapping
from typing import Any

import pandas as pd
import pyarrow as pa

from ..model.ranking import Ranking
from ..model.sheet import Sheet
from .explanation import Explanation
from .frame import sheet_frame, to_frame

_TYPES = {int: pa.int64(), float: pa.float64(), str: pa.string()}


def ranking_bytes(ranking: Ranking) -> bytes:
    frame, spell = to_frame(ranking), _one_type_for(ranking.db.items)
    itemsets = [[list(map(spell, itemset)) for itemset in pattern] for pattern in frame["itemsets"]]
    frame.insert(0, "rank", pd.Series(ranking.ranks, dtype="int64"))
    return _bytes_of(
        frame.assign(itemsets=pd.Series(itemsets, dtype=object)), itemsets=pa.list_(pa.list_(_TYPES[spell]))
    )


def sheet_bytes(sheet: Sheet) -> bytes:
    return _bytes_of(sheet_frame(sheet))


def explanation_bytes(explanation: Explanation) -> bytes:
    events = [(sequence, *event) for sequence, _, events in explanation.matches for event in events]
    spells = {name: _one_type_for(cells) for name, cells in explanation.examples().items()}
    columns = {
        name: pd.Series([spell(event[place]) for event in events], dtype=spell)
        for place, (name, spell) in enumerate(spells.items())
    }
    return _bytes_of(pd.DataFrame(columns))


def figures_bytes(figures: Mapping[str, int | float]) -> bytes:
    return _bytes_of(pd.DataFrame([figures]))


def _one_type_for(names: Iterable[Hashable]) -> Any:
    kinds = {str if type(name) is int and abs(name) >= 2**63 else type(name) for name in names}
    return kinds.pop() if kinds in ({int}, {float}) else str


def _bytes_of(frame: pd.DataFrame, **types: pa.DataType) -> bytes:
    texts = {name: pa.string() for name in frame if frame[name].dtype.kind == "O"}
    schema = pa.schema(
        [
            each.with_type((texts | types).get(each.name, each.type))
            for each in pa.Schema.from_pandas(frame, preserve_index=False)
        ]
    )
    return bytes(frame.to_parquet(index=False, schema=schema))
