"""Columns of text that behave alike under pandas 2 and 3: held by Arrow, and searched with its regular expressions."""

from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute

from ..native import Array

# What pandas 3 calls "str". Before 2.3 it had another name.
TEXT = pd.StringDtype("pyarrow_numpy") if pd.__version__.startswith("2.2.") else pd.StringDtype("pyarrow", np.nan)


def as_text(values: Any) -> pd.Series:
    """A Series or an Index with no missing value, as it prints."""
    return pd.Series(values if values.dtype == TEXT else values.astype(str), dtype=TEXT)


def is_ascii(text: pd.Series) -> bool:
    return pyarrow.compute.all(pyarrow.compute.string_is_ascii(pa.array(text)), min_count=0).as_py()


def to_numbers(text: pd.Series, dtype: type) -> Array:
    return np.asarray(pa.array(text).cast(pa.from_numpy_dtype(dtype)))


def from_arrow(text: pa.Array | pa.ChunkedArray) -> pd.Series:
    return to_pandas(pa.table({"text": text}))["text"]


def to_pandas(table: pa.Table, **options: bool) -> pd.DataFrame:
    return table.to_pandas(types_mapper={pa.string(): TEXT, pa.large_string(): TEXT}.get, **options)
