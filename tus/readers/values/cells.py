"""A column of a log, reduced to its distinct values so that each is interpreted once."""

import shlex
from collections.abc import Collection, Hashable
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa

from ...model.agreement import ALONE, Agreement
from ...model.amounts import narrowed
from ...model.database import renumber
from ...model.errors import InputError, counted
from ...native import Array
from .text import TEXT, as_text, decoded, normalised_values

MISSING = -1
_CELLS_NAMED = 5
PART_AND_ROW = ["part", "row"]  # the levels of the rows of a folder


class LogColumn(NamedTuple):
    name: Hashable
    codes: Array  # for each row, its place in `values`, or MISSING. As narrow as can be
    values: pd.Index  # in order of first appearance
    rows: pd.Index  # their numbers in the file
    are_distinct: bool = True  # not so where they are lists, which have a value for each row
    agreed: Agreement = ALONE  # with the same column of other shards

    @classmethod
    def of(cls, cells: pd.Series) -> LogColumn:
        try:
            codes, values = pd.factorize(cells)
        except TypeError, pa.ArrowException:
            return cls(cells.name, np.arange(len(cells)), pd.Index(cells, tupleize_cols=False), cells.index, False)
        if isinstance(values, pd.CategoricalIndex) and not values.ordered:
            values = values.astype(values.categories.dtype)
        if values.dtype.kind == "f" and (is_nan := np.isnan(values.to_numpy(float))).any():
            return cls.of(cells.mask(is_nan[codes]))  # in Arrow's columns NaN is a value, beside the missing ones
        if values.dtype == object and values.inferred_type == "bytes":
            values = pd.Index(decoded(values), dtype=TEXT)
        return cls(cells.name, narrowed(codes), values, cells.index)

    def rows_with(self, marked: Any, or_missing: bool = False) -> Array:
        """Marks the rows that hold a value which is marked."""
        return np.append(np.asarray(marked, bool), or_missing)[self.codes]

    @property
    def is_blank(self) -> Array:
        return self.rows_with(_is_blank(pd.Series(self.values)), or_missing=True)

    @property
    def text(self) -> pd.Series:
        return as_text(self.values).str.strip()

    @property
    def normalised(self) -> pd.Series:
        return normalised_values(self.values, self.agreed)

    def head(self, count: int = 1) -> LogColumn:
        """With the first values alone."""
        return self._replace(values=self.values[:count])

    def without(self, spellings: Collection[str]) -> LogColumn:
        """With the cells that are spelled so as missing."""
        numbers = numbers_among(spellings)
        if self.values.dtype == object:
            marks = {*spellings, *numbers}
            found = np.array([(each.strip() if isinstance(each, str) else each) in marks for each in self.values], bool)
        elif self.values.dtype.kind in "iufbmM":
            found = self.values.isin(numbers if self.values.dtype.kind in "iuf" else [])
        else:
            found = self.text.isin(list(spellings)).to_numpy(bool)
        if not found.any():
            return self
        return self._recoded(np.where(found, MISSING, np.cumsum(~found) - 1), self.values[~found])

    def _recoded(self, new_codes: Array, values: pd.Index) -> LogColumn:
        return self._replace(codes=narrowed(np.append(new_codes, MISSING))[self.codes], values=values)

    def take(self, kept: Array) -> LogColumn:
        """The rows marked in `kept`."""
        return self if kept.all() else self.holding(self.codes[kept], self.rows[kept])

    def holding(self, codes: Array, rows: pd.Index) -> LogColumn:
        """Other rows, and only their values."""
        used = pd.unique(codes)
        used, new_codes = used[used != MISSING], np.zeros(len(self.values), np.int64)
        new_codes[used] = np.arange(len(used))
        return self._replace(codes=codes, rows=rows)._recoded(new_codes, self.values[used])

    def as_names(self, are_text: bool) -> LogColumn:
        """Values that look the same become the first."""
        if self.values.dtype.kind in ("iu" if are_text else "iufbmM"):
            return self
        normalised = self.normalised
        names = pd.Index(self.text) if are_text or self.values.inferred_type == "string" else self.values
        codes, distinct = pd.factorize(normalised)
        if len(distinct) == len(names):
            return self._replace(values=names)
        return self._recoded(codes, names[~normalised.duplicated().to_numpy()])

    def fault(self, faulty: Any, cause: str) -> InputError:
        """An error about the rows that hold a value marked in `faulty`."""
        marked = self.rows_with(faulty)
        place = int(np.argmax(marked))
        value = str(self.values[self.codes[place]])
        return row_fault(self.rows, marked, f"{value[:60]!r} in column {self.name!r} {cause}")

    def unreadable(self, rows: Array, cause: str) -> InputError:
        """An error about these rows, which says how to go on without them."""
        cells = self.text[pd.unique(self.codes[rows])].tolist()
        words = shlex.join(cells) if len(cells) <= _CELLS_NAMED else "with each such cell, and"
        remedy = f"To leave such rows out, give --missing-values {words:.200} --skip-missing"
        return row_fault(self.rows, rows, f"{cells[0][:60]!r} in column {self.name!r} {cause}. {remedy}")


def numbers_among(spellings: Collection[str]) -> list[float]:
    return [float(text) for text in spellings if text.lstrip("-").replace(".", "", 1).isdecimal()]


def row_fault(rows: pd.Index, marked: Array, cause: str) -> InputError:
    """It names the first of the rows, and counts them."""
    row = rows[marked.argmax()]
    row = f"{row[1]} of {row[0]}" if rows.names == PART_AND_ROW else row
    return InputError(f"row {row}: {cause} ({counted(rows[marked].nunique(), 'row')} affected)")


def places_in_log(rows: pd.Index) -> Array:
    """A number for each row, which rises through the parts of a folder too."""
    if rows.names != PART_AND_ROW:
        return rows.to_numpy(np.int64)
    return (rows.codes[0].astype(np.int64) << 40) + rows.get_level_values(1).to_numpy()


def stacked(columns: list[LogColumn], rows: pd.Index) -> LogColumn:
    """The rows of each, one column after another."""
    values = [pd.Series(each.values) for each in columns]
    if len({each.dtype for each in values if len(each)}) > 1:  # or a float would round the integers beside it
        as_printed = (each.astype(str).astype(float) if each.dtype == np.float32 else each for each in values)
        values = [each.astype(object) for each in as_printed]
    distinct = LogColumn.of(pd.concat([each for each in values if len(each)] or values, ignore_index=True))
    new_codes = np.split(distinct.codes, np.cumsum(list(map(len, values))))
    codes = [narrowed(np.append(new, MISSING))[each.codes] for new, each in zip(new_codes, columns, strict=False)]
    return distinct._replace(codes=np.concatenate(codes), rows=rows)


def combine(columns: list[LogColumn]) -> tuple[Array, Array]:
    """Each row's rank among the distinct mixes of the columns' codes, and a row that has each mix."""
    ranks = np.zeros(len(columns[0].codes), np.int64)
    for column in columns:
        mixes, ranks = renumber(ranks.astype(np.int64) * (len(column.values) + 1) + column.codes + 1)
    examples = np.empty(len(mixes), np.int32)
    examples[ranks] = np.arange(len(ranks), dtype=np.int32)
    return ranks, examples


def joined(columns: list[LogColumn]) -> LogColumn:
    """One column of text, with a space between the parts. They are quoted if two mixes would otherwise read alike."""
    if len(columns) == 1:
        return columns[0]
    ranks, examples = combine(columns)
    codes, order = pd.factorize(ranks)
    parts = [each.text.reindex(each.codes[examples[order]], fill_value="").reset_index(drop=True) for each in columns]
    text = parts[0].str.cat(parts[1:], sep=" ").str.strip()
    agreed = columns[0].agreed.about("joined")
    if agreed.anywhere("alike", text.duplicated().any()):
        quoted = ["'" + part.str.replace("'", "''") + "'" for part in parts]
        text = quoted[0].str.cat(quoted[1:], sep=" ")
    name = " ".join(str(each.name) for each in columns)
    return LogColumn(name, narrowed(codes), pd.Index(text, dtype=TEXT), columns[0].rows, agreed=agreed)


def _is_blank(cells: pd.Series) -> Array:
    blank = cells.isna().to_numpy(bool)
    if cells.dtype == object:  # a cell may hold an array, which == would compare element by element
        return blank | np.array([isinstance(cell, str) and not cell.strip() for cell in cells.to_numpy()], bool)
    if isinstance(cells.dtype, pd.CategoricalDtype) or pd.api.types.is_string_dtype(cells.dtype):
        return blank | (cells == "").to_numpy(bool, na_value=True)
    return blank
