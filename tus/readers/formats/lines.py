"""Reads one sequence a line, each word an itemset of one item."""

import csv

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute

from ...model.amounts import number_in
from ...model.errors import InputError
from ..options import LogFormat
from ..source import Source
from ..table import Table
from ..values.text import from_arrow

_SAMPLE_BYTES = 1 << 16


def read(source: Source, log: LogFormat) -> Table:
    if log.amounts and (log.utility is None or number_in(log.utility) is None):
        raise InputError("one sequence a line has no columns: give a number or a price table, or read it with --path")
    _refuse_table(source.text[: source.text.rfind(b"\n", 0, _SAMPLE_BYTES) + 1].decode().splitlines(), log)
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


def _refuse_table(lines: list[str], log: LogFormat) -> None:
    """Its cells would become parts of the items' names."""
    rows = [line for line in lines if line.strip()]
    for separator in ",;|\t":
        if len(rows) > 1 and separator not in (log.item_separator or "\t"):
            widths = {len(row) for row in csv.reader(rows, delimiter=separator)}
            if len(widths) == 1 and min(widths) > 1:
                raise InputError(
                    f"it is a table, with {min(widths)} cells in each line that {separator!r} sets apart: "
                    "name the column of paths with --path, in place of --input-format lines"
                )
