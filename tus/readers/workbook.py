"""Reads a sheet of an Excel or OpenDocument workbook."""

import pandas as pd

from .formats import Table
from .header import SAMPLE_ROWS, columns_to_load, find_header
from .log_format import LogFormat
from .source import Source


def read(source: Source, log: LogFormat) -> Table:
    grid = pd.read_excel(source.path, log.sheet or 0, header=None, dtype=object, na_filter=False, engine="calamine")
    rows = [list(map(str, row)) for row in grid.head(SAMPLE_ROWS).to_numpy()]
    at = find_header(rows, log.columns)
    header = [name.strip() for name in rows[at]]
    places = columns_to_load(header, log.columns)
    frame = grid.iloc[at + 1 :, places].map(lambda cell: cell.strip() if isinstance(cell, str) else cell)
    frame = frame.set_axis([header[place] for place in places], axis="columns").set_axis(frame.index + 1)
    return Table(frame, log.but(from_text=True))
