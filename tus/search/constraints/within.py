"""`within`: a sequence gets a row for each window in which a match can start, and counts by its best row."""

from typing import Any

import numpy as np

from ...model.durations import earliest_itemsets
from ..core.problem import Question


def constrain(question: Question, duration: Any, _: Any) -> Question:
    earliest = earliest_itemsets(question.db, "within", duration)
    if (earliest == question.db.first_itemsets()).all():
        return question
    latest = np.searchsorted(earliest, np.arange(len(earliest)), "right") - 1
    return question._replace(rules=question.rules._replace(latest=latest.astype(np.int32)))
