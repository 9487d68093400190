"""What a list's patterns use of the data: in all, one by one, and in each sequence."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from .diverse import Remainder
from .model.amounts import to_number, to_text
from .model.database import QDatabase
from .model.durations import kind_of_times, ticks_of
from .model.findings import Profile, Summary
from .model.ranking import Ranking
from .model.wording import counted
from .native import Array
from .search.request import matching_in
from .search.tracing import Matches, Tracer
from .writers.rows import spelled

if TYPE_CHECKING:
    import pandas as pd

_MAIN_SEQUENCES = 5
_TIME_UNITS = (("day", 86400), ("hour", 3600), ("minute", 60), ("second", 1))


def _best_matches(ranking: Ranking, count: int, as_spent: bool = False) -> Iterator[Matches]:
    question = matching_in(ranking.db, ranking.settings)
    trace = Remainder(question).spend if as_spent else Tracer(question).of_steps
    return map(trace, map(ranking.steps_at, range(count)))


def summarise(ranking: Ranking, top: int) -> Summary:
    db, count = ranking.db, min(top, len(ranking))
    is_used, is_held = np.zeros(len(db.entries), bool), np.zeros(len(db), bool)
    for found in _best_matches(ranking, count, as_spent=ranking.measure.name == "gain"):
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


def profiles(ranking: Ranking, top: int) -> Iterator[Profile]:
    db, kind = ranking.db, kind_of_times(ranking.db)
    is_timed = kind in ("dates", "numbers") and len(ranking) > 0
    ticks, per_unit = ticks_of(db) if is_timed else (np.arange(len(db.itemset_start)), 1)
    for found in _best_matches(ranking, min(top, len(ranking))):
        main = Matches(*(column[:_MAIN_SEQUENCES] for column in found.largest_first()))
        itemsets = db.entries["itemset"][found.entries]
        opens = np.diff(itemsets[:1].ravel(), prepend=-1) != 0
        waits = np.median(np.diff(ticks[itemsets[:, opens]]), axis=0) / float(per_unit) if len(itemsets) else []
        names = db.names_of(main.sequences).tolist()
        yield Profile(list(zip(names, main.shares.tolist(), strict=True)), [_wait_text(wait, kind) for wait in waits])


def _wait_text(wait: float, kind: str) -> str:
    if kind == "numbers":
        return f"{wait:.12g}"
    noun, size = next((unit for unit in _TIME_UNITS if wait >= unit[1]), _TIME_UNITS[-1])
    noun, amount = (noun, round(wait / size, 1 if wait >= 1 else 3)) if kind == "dates" else ("step", wait)
    return counted(int(amount) if amount % 1 == 0 else amount, noun)


def feature_table(ranking: Ranking, db: QDatabase) -> "pd.DataFrame":
    import pandas as pd

    tracer, table = Tracer(matching_in(db, ranking.settings)), np.zeros((len(ranking), len(db)), np.int64)
    for index in range(len(ranking)):
        found = tracer.of_itemsets(ranking.itemsets_at(index))
        table[index, found.sequences] = found.shares
    values: Array = table / 10**db.decimals if db.decimals else table
    rows = pd.Index(db.names_of(np.arange(len(db))), name="sequence", tupleize_cols=False)
    return pd.DataFrame(values.T, rows, list(spelled(ranking)), copy=False)
