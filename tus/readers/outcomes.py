"""Reads what `outcome` is given: an item, a yes or no for each sequence, or a file of those."""

from collections.abc import Hashable, Iterable
from itertools import compress
from os import PathLike
from pathlib import Path
from typing import Any

from ..model.database import QDatabase
from ..model.errors import InputError
from ..model.items import places_among
from ..model.limits import path_of
from ..model.outcomes import Outcomes, answer_in, outcomes_by_name, outcomes_of_item
from .options import LogFormat
from .recognition import reader_for
from .source import Source, blaming


def names_a_file(db: QDatabase, outcome: Any) -> bool:
    """An item comes before a file of the same name."""
    if isinstance(outcome, str):
        return db.code_of(outcome) is None and Path(outcome).expanduser().is_file()
    return isinstance(outcome, PathLike)


def outcomes_in(db: QDatabase, outcome: Any, options: Iterable[str]) -> Outcomes:
    """`options` names those of a log, none of which applies to such a file."""
    if names_a_file(db, outcome):
        return _read_outcomes(db, path_of(outcome), LogFormat.of_lookup_table(options))
    if hasattr(outcome, "columns") or not (hasattr(outcome, "items") or isinstance(outcome, Hashable)):
        raise InputError(
            f"outcome is an item, a dict or a Series by the sequences' names, or a file, not {type(outcome).__name__}"
        )
    if hasattr(outcome, "items"):
        return outcomes_by_name(
            db, list(outcome.items()), None if (name := getattr(outcome, "name", None)) is None else str(name)
        )
    if isinstance(outcome, str) and Path(outcome).suffix and db.code_of(outcome) is None:
        raise InputError(f"outcome: there is no such file, and {db.no_such_item(outcome)}")
    return outcomes_of_item(db, outcome)


def _read_outcomes(db: QDatabase, path: Path, format: LogFormat) -> Outcomes:
    """Each row has a sequence's name and its yes or no. A header may come first."""
    import pandas as pd

    from .header import find_column, list_columns
    from .table import whole

    with blaming(str(path)):
        table = whole(reader_for(source := Source.of(path, format), format).table(source, format))
        filled = [at for at, name in enumerate(table.header) if name != "" or not table.columns[at].is_blank.all()]
        if filled != [0, 1]:
            raise InputError(f"it needs two columns: the sequence, and a yes or no. {list_columns(table.header)}")
        columns = table.columns[0], table.columns[1]
        rows = [pd.Series(each.values, dtype=object).reindex(each.codes).tolist() for each in columns]
        is_answer = [all(answer_in(value) is not None for value in each.values) for each in columns]
        first = int(find_column(table.header, db.origin.sequence or "") == 1 or is_answer == [True, False])
        is_named, label = ~table.columns[first].is_blank, table.header[1 - first]
        pairs = list(compress(zip(rows[first], rows[1 - first], strict=True), is_named))
        has_header = answer_in(label) is None or places_among(db.distinct_names, [table.header[first]])[0] < 0
        pairs = list(dict.fromkeys(pairs if has_header else [(table.header[first], label), *pairs]))
        return outcomes_by_name(db, pairs, str(label) if has_header else None)
