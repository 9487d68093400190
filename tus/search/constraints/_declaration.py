"""What a constraint says of itself: its kind, its type of value, and its words."""

import warnings
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

from ...model.database import QDatabase
from ...model.durations import checked_duration, duration_text
from ...model.items import each_item
from ...model.limits import UNLIMITED, count_of, switch_of
from ...model.origin import Terms
from ..core.problem import Question, Twins
from ..state import MatchLimits


class ValueType(NamedTuple):
    metavar: str  # stands for a value in the command's help
    checked: Callable[[str, Any], Any]  # (keyword, value) -> the value to use, or None if it asks for nothing
    stored: Callable[[Any], Any] = lambda value: value  # in a form that JSON can hold
    with_items: Callable[[Any, Callable[[Any], Any]], Any] = lambda value, _: value  # with each item translated


def _count(keyword: str, value: Any) -> int:
    count_of(keyword, value)
    return int(value)


def _stored_duration(value: Any) -> Any:
    return value if isinstance(value, int | float) else duration_text(value)


COUNT = ValueType("N", _count)
SWITCH = ValueType("", lambda keyword, value: switch_of(keyword, value) or None)
DURATION = ValueType("TIME", checked_duration, _stored_duration)
ITEM = ValueType("ITEM", lambda _, item: item, with_items=lambda item, translate: translate(item))
ITEMS = ValueType(
    "ITEM",
    lambda _, items: list(each_item(items)) or None,
    with_items=lambda items, translate: [*map(translate, items)],
)


@dataclass(frozen=True, kw_only=True)
class Constraint:
    value: ValueType
    meaning: str  # of the keyword, for the reference and the command's help
    words: Callable[[Any, Terms], str]  # from the stored value: what every listed pattern meets, for a report
    allows_twins: Twins = Twins.NOWHERE  # dominance stays off unless this says otherwise


@dataclass(frozen=True, kw_only=True)
class MatchConstraint(Constraint):
    """Says which matches count. It so changes utilities, wherever they are computed."""

    limits: Callable[[QDatabase, Any], MatchLimits]
    reach: Callable[[Any, Terms], str] = lambda *_: "as the conditions allow"  # completes "A step follows ..."


@dataclass(frozen=True, kw_only=True)
class PatternConstraint(Constraint):
    """Says which patterns may be listed. It changes no utility."""

    narrow: Callable[[Question, Any], Question]


_CALLER_OF_MINE = 5  # frames up the stack


def codes_of(db: QDatabase, keyword: str, items: list[Any], depth: int = 0) -> tuple[set[int], bool]:
    """The codes of those that the database has, and whether it has all."""
    codes = [db.code_of(item) for item in items]
    for item, code in zip(items, codes, strict=True):
        if code is None:
            warnings.warn(f"{keyword}: {db.no_such_item(item)}", stacklevel=_CALLER_OF_MINE + depth)
    return {code for code in codes if code is not None}, None not in codes


def requiring(question: Question, keyword: str, items: list[Any]) -> tuple[Question, list[int]]:
    """The codes of items that a pattern must hold. If one is unknown, none, and a question with no answer."""
    codes, all_known = codes_of(question.db, keyword, items, depth=1)
    question = question.naming(required=codes)
    return (question, sorted(codes)) if all_known else (question.limited(min_support=UNLIMITED), [])
