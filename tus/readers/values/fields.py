"""The columns of an Arrow schema, in which a nested field is a column named as in `user.id`."""

import re
from collections.abc import Iterable
from typing import Any, NamedTuple

import pyarrow as pa

from ...model.errors import InputError
from .text import is_list

_TAKEN = {
    *("null", "bool", "float", "double", "decimal128", "decimal256"),
    *("string", "large_string", "binary", "large_binary", "fixed_size_binary"),
    *("date32", "date64", "time32", "time64", "timestamp", "duration"),
    *("arrow.uuid", "arrow.json", "pandas.period", "pandas.interval"),
}
# Most of Arrow's functions do not take these. Polars holds text as views.
_WIDENED = {"string_view": pa.large_string(), "binary_view": pa.large_binary(), "halffloat": pa.float32()}


class Leaf(NamedTuple):
    names: tuple[str, ...]  # from the outermost field inward
    places: tuple[int, ...]  # likewise
    type: pa.DataType

    @property
    def name(self) -> Any:
        return ".".join(self.names)

    def cells_in(self, batch: pa.RecordBatch) -> pa.Array:
        cells = batch.column(self.places[0])
        for place in self.places[1:]:
            cells = cells.flatten()[place]
        return cells


def leaves_of(fields: Iterable[pa.Field]) -> list[Leaf]:
    return [
        Leaf((field.name, *inner.names), (place, *inner.places), inner.type)
        for place, field in enumerate(fields)
        for inner in (leaves_of(field.type) if pa.types.is_struct(field.type) else [Leaf((), (), field.type)])
    ]


def schema_of(leaves: list[Leaf]) -> pa.Schema:
    """With the types in which they are read. It refuses a type that is not known to be read rightly."""
    return pa.schema([(leaf.name, _as_read(leaf.type, leaf.name)) for leaf in leaves])


def _as_read(kind: pa.DataType, name: str) -> pa.DataType:
    if is_list(kind) or pa.types.is_list_view(kind) or pa.types.is_large_list_view(kind):
        inner = _as_read(kind.value_type, name)
        return kind if is_list(kind) and inner == kind.value_type else pa.large_list(inner)
    if pa.types.is_dictionary(kind):
        return pa.dictionary(pa.int32(), _as_read(kind.value_type, name), kind.ordered)
    if pa.types.is_decimal(kind) and kind.bit_width < 128:
        return pa.decimal128(kind.precision, kind.scale)
    if (known_as := getattr(kind, "extension_name", None) or re.split(r"[\[(<]", str(kind))[0]) in _WIDENED:
        return _WIDENED[known_as]
    if known_as in _TAKEN or pa.types.is_integer(kind):
        return kind
    remedy = (
        f"Give each record its own row with --sql, as in SELECT *, unnest({name}, recursive := true) FROM 'FILE'"
        if pa.types.is_struct(kind)
        else "Cast it to text, a number or a date"
    )
    raise InputError(f"column {name!r} holds values of the type {kind!s:.80}, which tus does not read. {remedy}")
