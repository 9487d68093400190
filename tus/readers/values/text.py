"""Columns of text, held by Arrow and searched with its regular expressions."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute

from ...model.agreement import ALONE, Agreement
from ...model.items import normalised_names
from ...native import Array

# What pandas calls "str".
TEXT = pd.StringDtype("pyarrow", np.nan)


def as_text(values: Any) -> pd.Series:
    """A Series or an Index with no missing value, as it prints."""
    return pd.Series(values if values.dtype == TEXT else values.astype(str), dtype=TEXT)


def _is_ascii(text: pd.Series) -> bool:
    return pyarrow.compute.all(pyarrow.compute.string_is_ascii(pa.array(text)), min_count=0).as_py()


def normalised_values(values: Any, agreed: Agreement = ALONE) -> pd.Series:
    """`normalised_names` for a column's distinct values. Most are plain, and need no loop in Python."""
    text = as_text(values).str.strip()
    if values.dtype.kind == "f":
        return text.str.removesuffix(".0")
    is_plain = values.dtype != object and _is_ascii(text) and not text.str.endswith(".0").any()
    if agreed.everywhere("plain", is_plain):
        return text
    return pd.Series(normalised_names(values if values.dtype == object else text.tolist(), agreed), dtype=TEXT)


def decoded(values: Iterable[bytes]) -> list[str]:
    """Some programs store text as plain bytes. Bytes that are no text, such as UUIDs, are spelled in hexadecimal."""
    try:
        return [value.decode() for value in values]
    except UnicodeDecodeError:
        return [value.hex() for value in values]


def to_numbers(text: pd.Series, dtype: type) -> Array:
    return np.asarray(pa.array(text).cast(pa.from_numpy_dtype(dtype)))


def from_arrow(cells: pa.Array | pa.ChunkedArray) -> pd.Series:
    return to_pandas(pa.table({"cells": cells}))["cells"]


def to_pandas(table: pa.Table) -> pd.DataFrame:
    """Text and lists stay in Arrow's hands, and a gap leaves integers whole."""

    def dtype_for(kind: pa.DataType) -> Any:
        if pa.types.is_string(kind) or pa.types.is_large_string(kind):
            return TEXT
        return pd.ArrowDtype(kind) if is_list(kind) else None

    return table.to_pandas(types_mapper=dtype_for, ignore_metadata=True, integer_object_nulls=True)


def is_list(kind: pa.DataType) -> bool:
    return bool(pa.types.is_list(kind) or pa.types.is_large_list(kind) or pa.types.is_fixed_size_list(kind))
