"""Each listed pattern's main sequences and typical waits, for the report."""

from collections.abc import Iterator

import numpy as np

from .coverage import best_matches
from .model.durations import kind_of_times, ticks_of, wait_words
from .model.findings import Profile
from .model.ranking import Ranking
from .search.tracing import Matches

_MAIN_SEQUENCES = 5


def profiles_of(ranking: Ranking, top: int) -> Iterator[Profile]:
    db, kind = ranking.db, kind_of_times(ranking.db)
    is_timed = kind in ("dates", "numbers") and len(ranking) > 0
    ticks, per_unit = ticks_of(db) if is_timed else (np.arange(len(db.itemset_start)), 1)
    for found in best_matches(ranking, min(top, len(ranking))):
        main = Matches(*(column[:_MAIN_SEQUENCES] for column in found.largest_first()))
        itemsets = db.entries["itemset"][found.entries]
        opens = np.diff(itemsets[:1].ravel(), prepend=-1) != 0
        waits = np.median(np.diff(ticks[itemsets[:, opens]]), axis=0) / float(per_unit) if len(itemsets) else []
        names = db.names_of(main.sequences).tolist()
        yield Profile(list(zip(names, main.shares.tolist(), strict=True)), [wait_words(wait, kind) for wait in waits])
