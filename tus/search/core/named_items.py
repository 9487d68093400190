"""Looks up the items that a constraint names."""

import warnings
from collections.abc import Hashable, Iterable
from typing import Any

from ...model.database import QDatabase

_CALLER_OF_MINE = 5  # frames up the stack


def each_item(items: Any) -> Iterable[Hashable]:
    """One item may stand for a list of it."""
    if items is None:
        return ()
    return items if isinstance(items, Iterable) and not isinstance(items, str) else [items]


def codes_of(db: QDatabase, keyword: str, items: Any) -> tuple[set[int], bool]:
    """The codes of those that the database has, and whether it has all."""
    codes = {item: db.code_of(item) for item in each_item(items)}
    for item, code in codes.items():
        if code is None:
            warnings.warn(f"{keyword}: {db.no_such_item(item)}", stacklevel=_CALLER_OF_MINE)
    return {code for code in codes.values() if code is not None}, None not in codes.values()
