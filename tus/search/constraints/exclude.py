"""`exclude`: removes the items before the search."""

from typing import Any

import numpy as np

from ..core.named_items import codes_of
from ..core.problem import Question


def constrain(question: Question, items: Any, _: Any) -> Question:
    db = question.db
    return question._replace(db=db.keeping(~np.isin(db.entries["item"], list(codes_of(db, "exclude", items)[0]))))
