"""A column of a log, reduced to its distinct values so that each is interpreted once."""

from collections.abc import Hashable
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ..model.errors import InputError
from ..native import Array
from .text import as_text, is_ascii


class Column(NamedTuple):
    name: Hashable
    codes: Array  # for each row, its place in `values`
    values: pd.Index  # in order of first appearance
    rows: pd.Index

    @classmethod
    def of(cls, cells: pd.Series) -> "Column":
        try:
            codes, values = pd.factorize(cells)
        except TypeError:
            raise InputError(f"column {cells.name!r} holds lists or the like: give each its own row") from None
        if isinstance(values, pd.CategoricalIndex) and not values.ordered:
            values = values.astype(values.categories.dtype)
        return cls(cells.name, codes, values, cells.index)

    @property
    def text(self) -> pd.Series:
        return as_text(self.values).str.strip()

    def head(self) -> "Column":
        """With the first row's value alone."""
        return self._replace(values=self.values[:1])

    def as_names(self) -> "Column":
        """The values as text. Those that look the same (7 and "7", kinds of space or accent) become the first."""
        text = looks = self.text
        if not is_ascii(text):
            looks = text.str.normalize("NFC").str.replace("[\u00a0\u202f]", " ", regex=True)
        groups, _ = pd.factorize(looks)
        return self._replace(codes=groups[self.codes], values=pd.Index(text[~looks.duplicated()]))

    def fault(self, faulty: Any, cause: str) -> InputError:
        """An error about the first row that holds a value marked in `faulty`."""
        place = int(np.argmax(np.asarray(faulty)[self.codes]))
        value = str(self.values[self.codes[place]])
        return InputError(f"row {self.rows[place]}: {value[:60]!r} in column {self.name!r} {cause}")


def is_blank(cells: pd.Series) -> Array:
    blank = cells.isna()
    if not pd.api.types.is_numeric_dtype(cells) and not pd.api.types.is_datetime64_any_dtype(cells):
        blank |= cells == ""
    return blank.to_numpy(bool)
