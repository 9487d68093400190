"""How much of the data a list covers."""

from collections.abc import Iterator

import numpy as np

from .diverse import Remainder
from .model.amounts import to_number, to_text
from .model.findings import Summary
from .model.ranking import Ranking
from .search.request import matching_in
from .search.tracing import Matches, Tracer


def best_matches(ranking: Ranking, count: int, as_spent: bool = False) -> Iterator[Matches]:
    question = matching_in(ranking.db, ranking.settings)
    trace = Remainder(question).spend if as_spent else Tracer(question).of_steps
    return map(trace, map(ranking.steps_at, range(count)))


def summarise(ranking: Ranking, top: int) -> Summary:
    db, count = ranking.db, min(top, len(ranking))
    is_used, is_held = np.zeros(len(db.entries), bool), np.zeros(len(db), bool)
    for found in best_matches(ranking, count, as_spent=ranking.measure.name == "gain"):
        is_used[found.entries] = is_held[found.sequences] = True
    used = db.entries.compress(is_used)
    utility, whole, sequences = int(used["utility"].sum()), int(db.entries["utility"].clip(0).sum()), int(is_held.sum())
    by_sequence = np.bincount(db.first_itemsets()[used["itemset"]], used["utility"].clip(0), minlength=2)
    return Summary._of(
        "The list" if count == len(ranking) else f"The top {count:,} of the list",
        to_text(utility, db.decimals),
        (np.partition(by_sequence, -2)[:-3:-1] / max(by_sequence.sum(), 1)).tolist(),
        utility=to_number(utility, db.decimals),
        utility_share=utility / max(whole, 1),
        sequences=sequences,
        sequence_share=sequences / max(len(db), 1),
    )
