"""Readies a table of DuckDB or Polars for Arrow, which misreads or refuses a few of their types. Those become text."""

import re
from typing import Any

_DUCKDB_TYPES = re.compile(r"\b(?:VARINT|BIGNUM|UHUGEINT|BIT|TIME WITH TIME ZONE)(?=[,)[]|$)")


def exportable(rows: Any) -> Any:
    library = type(rows).__module__.lstrip("_").partition(".")[0]
    if library == "duckdb" and any(_DUCKDB_TYPES.search(str(kind)) for kind in rows.types):
        kinds = (_DUCKDB_TYPES.sub("VARCHAR", str(kind)) for kind in rows.types)
        columns = enumerate(zip(kinds, rows.columns, strict=True), 1)
        return rows.project(", ".join(f"#{place}::{kind} AS {sql_quoted(name)}" for place, (kind, name) in columns))
    if library == "polars" and hasattr(rows, "schema"):
        import polars

        objects = [name for name, kind in rows.schema.items() if kind == polars.Object]  # Arrow would get addresses
        rows = rows.with_columns(
            polars.Series(name, [each if each is None else str(each) for each in rows[name]], polars.String)
            for name in objects
        )
        return rows.cast({name: _polars_type(kind) for name, kind in rows.schema.items() if "Int128" in str(kind)})
    return rows


def _polars_type(kind: Any) -> Any:
    import polars

    if isinstance(kind, polars.Struct):
        return polars.Struct({field.name: _polars_type(field.dtype) for field in kind.fields})
    if isinstance(kind, polars.List | polars.Array):
        return polars.List(_polars_type(kind.inner))
    return polars.String if str(kind).endswith("Int128") else kind


def sql_quoted(text: str, quote: str = '"') -> str:
    return quote + text.replace(quote, 2 * quote) + quote
