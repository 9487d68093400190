"""`exclude`: removes the items before the search."""

from typing import Any

import numpy as np

from ...model.origin import quoted
from ..core.problem import Question, Twins
from ._declaration import ITEMS, PatternConstraint, codes_of


def _narrow(question: Question, items: list[Any]) -> Question:
    db, (codes, _) = question.db, codes_of(question.db, "exclude", items)
    return question.naming(excluded=codes)._replace(db=db.keeping(~np.isin(db.entries["item"], list(codes))))


CONSTRAINT = PatternConstraint(
    value=ITEMS,
    meaning="Items that must not appear.",
    words=lambda items, _: f"It does not include {', '.join(map(quoted, items))}.",
    allows_twins=Twins.ANYWHERE,
    narrow=_narrow,
)
