"""The columns of an Arrow schema, in which a nested field is a column named as in `user.id`."""

from collections.abc import Iterable
from typing import Any, NamedTuple

import pyarrow as pa

from .text import is_list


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
    return pa.schema([(leaf.name, _without_views(leaf.type)) for leaf in leaves])


def _without_views(kind: pa.DataType) -> pa.DataType:
    """Polars holds text as views, which most of Arrow's functions do not take."""
    if is_list(kind) and _without_views(kind.value_type) != kind.value_type:
        return pa.large_list(_without_views(kind.value_type))
    if pa.types.is_dictionary(kind):
        return pa.dictionary(pa.int32(), _without_views(kind.value_type), kind.ordered)
    return pa.large_string() if kind == pa.string_view() else pa.large_binary() if kind == pa.binary_view() else kind
