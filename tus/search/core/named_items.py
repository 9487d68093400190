"""Looks up the items that a constraint names."""

import warnings
from collections.abc import Hashable, Iterable
from typing import Any

from ...model.database import QDatabase
from ...model.errors import InputError
from ...model.limits import UNLIMITED
from .problem import Question

_CALLER_OF_MINE = 5  # frames up the stack


def each_item(items: Any) -> Iterable[Hashable]:
    """One item may stand for a list of it."""
    if items is None:
        return ()
    return items if isinstance(items, Iterable) and not isinstance(items, str) else [items]


def codes_of(db: QDatabase, keyword: str, items: Any, depth: int = 0) -> tuple[set[int], bool]:
    """The codes of those that the database has, and whether it has all."""
    codes = {item: db.code_of(item) for item in each_item(items)}
    for item, code in codes.items():
        if code is None:
            warnings.warn(f"{keyword}: {db.no_such_item(item)}", stacklevel=_CALLER_OF_MINE + depth)
    return {code for code in codes.values() if code is not None}, None not in codes.values()


def requiring(question: Question, keyword: str, items: Any, keywords: dict[str, Any]) -> tuple[Question, list[int]]:
    """The codes of items that a pattern must hold. If one is unknown, none, and a question with no answer."""
    db = question.db
    codes, all_known = codes_of(db, keyword, items, depth=1)
    for code in codes.intersection(map(db.code_of, each_item(keywords["exclude"]))):
        raise InputError(f"item {db.items[code]!r} is both included and excluded")
    return (question, sorted(codes)) if all_known else (question.limited(min_support=UNLIMITED), [])
