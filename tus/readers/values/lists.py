"""Reads lists that were saved as text, as pandas, NumPy and JSON write them: ['tea', 'jam'] or [1 2]."""

import re
from ast import literal_eval
from contextlib import suppress
from json import loads
from typing import Any

import numpy as np
import pandas as pd

from .cells import LogColumn
from .text import is_list

_QUOTED = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
_LITERAL = rf"{_QUOTED}|-?\d[\d.]*(?:e[+-]?\d+)?|None|nan|null"
_ELEMENT = rf"(?:np\.\w+\((?:{_LITERAL})\)|{_LITERAL})"  # as NumPy 2 prints its scalars
_ELEMENTS = rf"\s*(?:{_ELEMENT}(?:[,\s]+{_ELEMENT})*,?\s*)?"
_LIST = rf"\[{_ELEMENTS}\]|\{{{_ELEMENTS}\}}|\({_ELEMENTS}\)"
_INNER = rf"(?:(?:array\()?(?:{_LIST})(?:,\s*dtype=[^()]+\)|\))?|{_ELEMENT})"  # pandas prints an inner list as an array
_NESTED_LIST = rf"\[\s*{_INNER}(?:[,\s]+{_INNER})*,?\s*\]"
_UNQUOTED_NESTED_LIST = r"[\[{]\s*(?:[\[{][^][{}]*[]}][,\s]*)*[]}]"  # as Spark and databases print one
_FIND_ELEMENTS = re.compile(rf"np\.\w+\(|array\(|dtype=[^()]+|({_LIST}|{_LITERAL})").findall
LISTS = (list, set, frozenset, tuple, np.ndarray)
_KINDS = {"[": list, "{": set, "(": tuple}


def with_lists_read(column: LogColumn, separator: str | None) -> pd.Series:
    """The column's values. Brackets make a list where they hold quoted names, or where every cell has them."""
    cells, anywhere = pd.Series(column.values), column.agreed.anywhere
    if column.values.inferred_type != "string":
        return cells
    if not anywhere("brackets", (text := column.text).str.startswith(tuple(_KINDS)).any()):
        return cells
    parses, is_bracketed = text.str.fullmatch(f"{_LIST}|{_NESTED_LIST}"), text.str.fullmatch(r"(?s)\[.*\]|\{.*\}")
    are_all_bracketed = not anywhere("no brackets", (~is_bracketed & (text != "")).any())
    if (
        are_all_bracketed
        and anywhere("no list", (~parses & (text != "")).any())
        and not anywhere("quotes", text.str.contains(r"""^.\s*['"]| \.\.\. """).any())
    ):
        inner = text.str.slice(1, -1)
        if separator is None and (several := inner.str.contains(",")).any():
            raise column.fault(several, "may be one name or a list: for a list, give --item-separator ,")
        if separator and not anywhere("flat", (~text.str.fullmatch(_UNQUOTED_NESTED_LIST) & (text != "")).any()):
            lists = (re.findall(r"[\[{](.*?)[]}]", cell) for cell in inner.tolist())
            return pd.Series([[each.split(separator) for each in cell] for cell in lists], dtype=object)
        return cells if separator is None else inner
    if anywhere("intervals", text.str.fullmatch(r"\(.*,.*\]|\[.*,.*\)").any()):  # such as (10, 20]
        return cells
    if not are_all_bracketed and not anywhere("lists", (parses & text.str.contains(r"""['"]|^\[.*\d,? +-?\d""")).any()):
        return cells
    if (broken := text.str.startswith("[") & ~parses & text.str.contains(r"""^\[\s*[\d'"]""")).any():
        raise column.fault(broken, "starts as a list, but is cut short or nested too deeply")
    read = [_parsed(cell) if fits else cell for cell, fits in zip(text.tolist(), parses.tolist(), strict=True)]
    read = [list(cell) if separator and isinstance(cell, tuple) else cell for cell in read]
    return pd.Series(read, dtype=object) if anywhere("read", holds_lists(pd.Series(read, dtype=object))) else cells


def _parsed(cell: str) -> Any:
    return _KINDS[cell[0]](_value_of(literal) for literal in _FIND_ELEMENTS(cell[1:-1]) if literal)


def _value_of(literal: str) -> Any:
    if literal in ("None", "nan", "null"):
        return None
    if literal[0] in _KINDS:
        return _parsed(literal) if literal[0] == "{" else list(_parsed(literal))
    if literal[0] in "'\"" and "\\" not in literal:
        return literal[1:-1]
    with suppress(ValueError):
        return loads(literal)
    with suppress(ValueError, SyntaxError):
        return literal_eval(literal)
    return literal


def holds_lists(cells: pd.Series | pd.Index) -> bool:
    if isinstance(cells.dtype, pd.ArrowDtype):
        return is_list(cells.dtype.pyarrow_dtype)
    kinds = set(map(type, cells.to_numpy())) if cells.dtype == object else set()
    if tuple in kinds and len({len(cell) for cell in cells if type(cell) is tuple}) > 1:
        return True  # tuples of one length are names
    return any(issubclass(kind, LISTS) and not issubclass(kind, tuple) for kind in kinds)
