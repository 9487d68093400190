"""Reads one sequence a line, each word an itemset of one item."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute

from ...model.errors import InputError
from ..options import LogFormat
from ..source import Source
from ..table import Table
from ..values.text import from_arrow


def read(source: Source, log: LogFormat) -> Table:
    if log.keys or log.quantity is not None or log.period:
        raise InputError("one sequence a line has no columns: leave out the options that name them")
    lines = pa.array(source.text.splitlines(), pa.large_string())
    if log.item_separator is None:
        words = pyarrow.compute.utf8_split_whitespace(lines)
    else:
        words = pyarrow.compute.split_pattern(lines, log.item_separator)
    numbers = np.asarray(pyarrow.compute.list_parent_indices(words)) + 1
    items = from_arrow(pyarrow.compute.utf8_trim_whitespace(pyarrow.compute.list_flatten(words)))
    frame = pd.DataFrame({"line": numbers, "item": items}).set_axis(numbers)[(items != "").to_numpy()]
    is_unpriced = log.utility is None and log.price is None
    log = log.but(sequence=["line"], item=["item"], in_file_order=True, item_separator=None, no_header=False)
    log = log.but(from_text=True, ids_are_rows=True, utility=1 if is_unpriced else log.utility)
    return Table.of(frame, log)._replace(is_unpriced=is_unpriced)
