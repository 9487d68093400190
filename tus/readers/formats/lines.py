"""Reads one sequence a line. Each word is an itemset of one item or, as baskets, all of them are one itemset."""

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
_CELL_SEPARATORS = (",", ";", "|", "\t")


def read(source: Source, log: LogFormat) -> Table:
    if log.amounts and (log.utility is None or number_in(log.utility) is None):
        raise InputError("a line of items has no columns: give a number or a price table, or read it with --path")
    _refuse_table(source.text[: source.text.rfind(b"\n", 0, _SAMPLE_BYTES) + 1].decode().splitlines(), log)
    words = _words_in(source.text, log.item_separator)
    numbers = np.asarray(pyarrow.compute.list_parent_indices(words)) + 1
    items = from_arrow(pyarrow.compute.utf8_trim_whitespace(pyarrow.compute.list_flatten(words)))
    frame = pd.DataFrame({"line": numbers, "item": items}).set_axis(numbers)[(items != "").to_numpy()]
    is_unpriced, is_basket = log.utility is None and log.price is None, log.input_format == "baskets"
    log = log.but(sequence=["line"], item=["item"], item_separator=None, no_header=False)
    log = log.but(in_file_order=not is_basket, is_one_itemset=is_basket)
    log = log.but(from_text=True, ids_are_rows=True, utility=1 if is_unpriced else log.utility)
    return Table.of(frame, log)._replace(is_unpriced=is_unpriced)


def _words_in(text: bytes, separator: str | None) -> pa.Array:
    lines = pa.array(text.splitlines(), pa.large_string())
    if separator is None:
        return pyarrow.compute.utf8_split_whitespace(lines)
    if separator in _CELL_SEPARATORS and b'"' in text:  # as a spreadsheet saves a name with the separator in it
        rows = [next(csv.reader([line], delimiter=separator, skipinitialspace=True), []) for line in lines.to_pylist()]
        if max(map(len, rows)) > 1:
            return pa.array(rows, pa.list_(pa.large_string()))
        lines = pa.array(["".join(row) for row in rows], pa.large_string())  # each line was one cell
    return pyarrow.compute.split_pattern(lines, separator)


def _refuse_table(lines: list[str], log: LogFormat) -> None:
    """Its cells would become parts of the items' names."""
    rows = [line for line in lines if line.strip()]
    is_unused = not any(log.item_separator in row for row in rows) if log.item_separator else True
    for separator in _CELL_SEPARATORS:
        if separator in (log.item_separator or "\t"):
            continue
        widths = [len(row) for row in csv.reader(rows, delimiter=separator)]
        if log.input_format == "baskets" and is_unused and max(widths, default=0) > 1:
            raise InputError(
                f"its lines hold {separator!r}: give --item-separator {separator!r}, or what else parts items"
            )
        if len(rows) > 1 and len(set(widths)) == 1 and widths[0] > 1:
            raise InputError(
                f"it is a table, with {widths[0]} cells in each line that {separator!r} sets apart: "
                f"name its column of items with --path or --item, in place of --input-format {log.input_format}"
            )
