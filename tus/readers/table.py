"""What a reader of logs gives: the columns that are asked for."""

from collections.abc import Hashable
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import pandas as pd

from .header import columns_to_load
from .options import LogFormat
from .values.cells import LogColumn


class Table(NamedTuple):
    header: list[Hashable]
    columns: dict[int, LogColumn]  # by position
    log: LogFormat  # with what the file has shown of it
    is_unpriced: bool = False  # the reader has made each row worth 1

    @classmethod
    def of(cls, frame: pd.DataFrame, log: LogFormat) -> "Table":
        """The frame's index holds each row's number in the file."""
        places = columns_to_load(header := list(frame.columns), log)
        with ThreadPoolExecutor() as threads:  # finding a column's distinct texts releases the GIL
            columns = threads.map(LogColumn.of, [frame.iloc[:, place] for place in places])
            return cls(header, dict(zip(places, columns, strict=True)), log)
