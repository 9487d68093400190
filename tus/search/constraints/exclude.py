"""`exclude`: removes the items before the search."""

from dataclasses import replace
from typing import Any

import numpy as np

from ...model.database import starts_of
from ..core.named_items import codes_of
from ..core.problem import Question


def constrain(question: Question, items: Any, _: Any) -> Question:
    db = question.db
    entries = db.entries[~np.isin(db.entries["item"], list(codes_of(db, "exclude", items)[0]))]
    # An emptied itemset stays, since it still counts in gaps.
    itemset_start = starts_of(entries["itemset"], len(db.itemset_start) - 1)
    return question._replace(db=replace(db, entries=entries, itemset_start=itemset_start))
