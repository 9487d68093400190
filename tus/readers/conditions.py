"""The conditions of `where`, as users write them."""

import re
from collections.abc import Hashable, Mapping
from typing import Any, NamedTuple

from ..model.errors import InputError
from ..model.items import each_item

# The first = decides, so that `income=>50K` and `age>65=yes` are equalities.
_SPELLINGS = (re.compile(r"([^=]*?)([!<>]?=)(.*)", re.DOTALL), re.compile(r"(.*?)([<>])(.*)", re.DOTALL))
_WORDS = {"=": "=", "!=": "other than", "<": "<", "<=": "\u2264", ">": ">", ">=": "\u2265"}


class Condition(NamedTuple):
    column: Hashable
    sign: str
    values: tuple[Any, ...]  # alternatives; None or "" stands for a blank

    @property
    def is_equality(self) -> bool:
        return self.sign in ("=", "!=")

    def __str__(self) -> str:
        values = " or ".join("a blank" if value in (None, "") else str(value) for value in self.values)
        return f"{self.column} {_WORDS[self.sign]} {values}"


def conditions_of(where: Any) -> list[Condition]:
    """Of a text such as `day>=2024-01`, a dict of values, or a list of those."""
    conditions: list[Condition] = []
    for given in [where] if isinstance(where, Mapping) else each_item(where):
        conditions += _equalities(given) if isinstance(given, Mapping) else [_parsed(given)]
    merged: dict[Hashable, Condition] = {}
    for place, each in enumerate(conditions):
        key = (each.column, each.sign) if each.is_equality else place
        merged[key] = each._replace(values=merged[key].values + each.values) if key in merged else each
    return list(merged.values())


def _equalities(values_by_column: Mapping[Hashable, Any]) -> list[Condition]:
    return [
        Condition(column, "=", (None,) if values is None else tuple(each_item(values)))
        for column, values in values_by_column.items()
    ]


def _parsed(text: Any) -> Condition:
    for spelling in _SPELLINGS:
        if isinstance(text, str) and (parts := spelling.fullmatch(text)):
            return Condition(parts[1].strip(), parts[2], (parts[3].strip(),))
    raise InputError(
        f"where takes COLUMN=VALUE, or one of != < <= > >= in place of =, not {text!r:.60}. "
        "In a shell, put quotes round a condition with < or >"
    )


def in_words(conditions: list[Condition]) -> str:
    return ", and ".join(map(str, conditions))
