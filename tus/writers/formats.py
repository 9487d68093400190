"""A result as CSV, JSON, SPMF or a DataFrame."""

import csv
import io
import json
from collections.abc import Callable, Hashable, Iterable
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..model.amounts import to_text
from ..model.errors import InputError
from ..model.pattern import TEXT, Notation, printable
from ..storage import write_text
from .display import as_table, table_rows
from .spmf_database import name_lines

if TYPE_CHECKING:
    import pandas as pd

    from ..result import Result


def json_item(item: Hashable) -> str:
    return printable(json.dumps(item.item() if hasattr(item, "item") else item, ensure_ascii=False, default=str))


def spreadsheet_text(text: str) -> str:
    """A spreadsheet would run a cell that starts like a formula; an apostrophe makes it text."""
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text


def csv_text(rows: Iterable[Iterable[Any]]) -> str:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(rows)
    return text.getvalue()


def as_csv(result: "Result") -> str:
    header, marks = ([], []) if result.complete else (["partial", "bound"], ["true", result.exact("bound")])
    rows = (
        [rank, spreadsheet_text(pattern), utility, support, length, *marks]
        for rank, utility, support, length, pattern in table_rows(result)
    )
    return csv_text([["rank", "pattern", "utility", "support", "length", *header]]) + csv_text(rows)


def as_json(result: "Result") -> str:
    """Written as text, since the `json` module would pass utilities through floats."""
    notation = Notation(json_item, ", ", ", ", ("[", "]"), brackets_one_item=True)
    patterns = ",".join(
        f'\n    {{"itemsets": [{itemsets}], "utility": {utility}, "support": {support}}}'
        for _, utility, support, _, itemsets in table_rows(result, notation)
    )
    stats = {name: getattr(result.stats, name) for name in ("seconds", "nodes", "records", "threads")}
    fields = {
        "complete": json.dumps(result.complete),
        **{mark: result.exact(mark) or "null" for mark in ("threshold", "tie", "bound")},
        "stats": json.dumps(stats),
        "patterns": f"[{patterns}\n  ]",
    }
    return "{\n" + ",\n".join(f'  "{name}": {value}' for name, value in fields.items()) + "\n}\n"


def as_spmf(result: "Result") -> str:
    db, used = result.db, set()

    def number(item: Hashable) -> str:
        used.add(code := db.code_of(item) or 0)
        return str(db.spmf_ids[code])

    patterns = result.spelled(Notation(number, " ", " -1 "))
    lines = [
        f"{pattern} -1 #UTIL: {to_text(utility, db.decimals)}\n"
        for pattern, utility in zip(patterns, result.records["utility"].tolist(), strict=True)
    ]
    partial = "" if result.complete else f"# {result.notes[0]}\n"
    return partial + name_lines(db, sorted(used)) + "".join(lines)


def to_frame(result: "Result") -> "pd.DataFrame":
    import pandas as pd

    utilities, decimals = result.records["utility"], result.db.decimals
    frame = pd.DataFrame(
        {
            "pattern": pd.Series(list(result.spelled(TEXT)), dtype="str"),
            "utility": utilities / 10**decimals if decimals else utilities,
            "support": result.records["support"].astype(int),
            "length": result.records["length"].astype(int),
            "itemsets": pd.Series([pattern.itemsets for pattern in result], dtype=object),
        }
    )
    frame.attrs.update(complete=result.complete, bound=result.bound)
    return frame if result.complete else frame.assign(partial=True, bound=result.bound)


WRITERS: dict[str, Callable[["Result"], str]] = {"table": as_table, "csv": as_csv, "json": as_json, "spmf": as_spmf}
_BY_ENDING = {".csv": "csv", ".json": "json", ".spmf": "spmf", ".txt": "spmf"}


def format_for(path: str | PathLike[str], format: str | None) -> str:
    format = format or _BY_ENDING.get(Path(path).suffix.lower())
    if format not in WRITERS:
        raise InputError(f"cannot tell how to write {path}: end it in {', '.join(_BY_ENDING)}, or give a format")
    return str(format)


def write(result: "Result", path: str | PathLike[str], format: str | None) -> None:
    write_text(path, WRITERS[format_for(path, format)](result))
